"""`mlr assign --format html`: the papers and their key."""

import re
from base64 import b64decode
from functools import cache

import numpy as np
import pytest
from bs4 import BeautifulSoup

from mlr_helpers.errors import FileFormatError
from mlr_helpers.teach import processes
from mlr_helpers.teach.exercises import Numbers, Sheet
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_assignment
from mlr_helpers.teach.exercises.variants import derive_variant_id
from mlr_helpers.teach.writers import content
from mlr_helpers.teach.writers.content import Renderer, format_accepted_values
from mlr_helpers.teach.writers.paper import PaperWriter
from tests.support.notebooks import run_cli, write_roster

NOTEBOOK_PHRASES = re.compile(
    r"sheet\.|mlr\.|np\.|numpy|\bcells?\b|in quotes|kernel|notebook|solution|check:|\$"
    r"|practice [sn]|(?:is|are) left out\.|needs? a computer",
    re.IGNORECASE,
)
KEY_NAME = "INSTRUCTOR_KEY_01_by_hand.html"
# The printable area of Letter is the shorter, and that of A4 the narrower, in CSS pixels.
PAGE_WIDTH, PAGE_HEIGHT = int((210 - 32) / 25.4 * 96), int((279.4 - 32) / 25.4 * 96)


@cache
def render_paper(lesson_id):
    writer = PaperWriter(load_assignment(lesson_id).select_medium("paper")[0], True, False)
    return writer.render_paper(*writer.build_papers({"007": "spring"})).decode()


def read_page(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def read_numbers(table):
    return np.array([[float(td.text) for td in tr("td")] for tr in table.select("tbody tr")])


def read_key(path):
    """Return the bold values of each answer, by student id and question number."""
    return {
        section.h2.text: {
            int(row.th.text.split(".")[0]): [item.text for item in row("strong")]
            for row in section.select(".key > tbody > tr")
        }
        for section in read_page(path)("section")
    }


@pytest.fixture
def assign(tmp_path):
    def run_assign(*options, ids=("007", "7"), lesson="01"):
        roster = write_roster(tmp_path / "roster.csv", ids)
        arguments = ["--roster", roster, "--out", tmp_path / "out", "--format", "html"]
        return run_cli("assign", lesson, *arguments, *options)

    return run_assign


@pytest.mark.parametrize("lesson_id", list_lesson_ids())
def test_paper_has_consecutive_numbers_its_total_and_no_notebook_text(lesson_id):
    page = BeautifulSoup(render_paper(lesson_id), "html.parser")
    assert not NOTEBOOK_PHRASES.findall(page.body.text)
    headings = [re.match(r"Question (\d+):.*\((\d+) marks?\)", h3.text) for h3 in page("h3")]
    assert f"of {sum(int(heading[2]) for heading in headings)} mark" in page.header.text
    assert [int(heading[1]) for heading in headings] == list(range(1, len(headings) + 1))
    assert not any(field.text.strip() for field in page.select(".blank, .matrix-space"))
    assert all(item["src"].startswith("data:") for item in page.select("[src]"))
    assert not page.select("script, [href]")


def test_each_question_fits_one_page_with_its_data(browser):
    page = browser.new_page(viewport={"width": PAGE_WIDTH, "height": PAGE_HEIGHT}, offline=True)
    page.emulate_media(media="print")
    for lesson_name in list_lesson_ids():
        page.set_content(render_paper(lesson_name))
        first, *others = [item.bounding_box() for item in page.locator("section").all()]
        heights = [first["y"] + first["height"], *(box["height"] for box in others)]
        assert max(heights) < PAGE_HEIGHT, lesson_name
        assert page.evaluate("document.documentElement.scrollWidth") <= PAGE_WIDTH, lesson_name
    page.close()


def test_key_follows_from_the_printed_tables_and_figure(assign, tmp_path):
    assert assign("--seed", "spring") == 0
    key = read_key(tmp_path / "out" / KEY_NAME)
    assert list(key) == ["007", "7"]
    assert key["007"] != key["7"]
    for student_id, answers in key.items():
        page = read_page(tmp_path / "out" / f"01_by_hand_{student_id}.html")
        kiosk = read_numbers(page.select_one(".data"))
        design = np.column_stack([np.ones(len(kiosk)), kiosk[:, 1:]])
        slopes = np.linalg.lstsq(design, kiosk[:, 0])[0][1:]
        assert [float(text.split()[0]) for text in answers[2]] == pytest.approx(slopes, abs=51e-5)
        variant = derive_variant_id("spring", "01", student_id)
        assert (kiosk == Sheet("01", variant).table("kiosk")).all(axis=None)
        assert variant not in str(page)
        # The last 12 numeric labels of the figure are the days. The highest has the least y.
        svg = b64decode(page.img["src"].split(",")[1]).decode()
        labels = re.findall(r'<text [^>]*\by="([\d.]+)"[^>]*>(\d+)</text>', svg)[-12:]
        _, day = min(labels, key=lambda label: float(label[0]))
        options = [item.text for item in page.select(".option-list")[-1]("p")]
        assert f"{answers[6][0]}. Day {day}." in options


def test_rerun_adds_late_student_and_overwrites_nothing(assign, tmp_path, capsys):
    def read_files():
        return {path.name: path.read_bytes() for path in (tmp_path / "out").iterdir()}

    assert assign(ids=["a"]) == assign("--no-feedback", ids=["a"]) == 0
    assert len(before := read_files()) == 2
    assert assign("--seed", "other", ids=["late", "a"]) == 1
    assert "another seed" in capsys.readouterr().err
    assert read_files() == before
    assert assign(ids=["late", "a"]) == 0
    assert read_files().items() > before.items()
    assert list(read_key(tmp_path / "out" / "INSTRUCTOR_KEY_01_by_hand_2.html")) == ["late", "a"]


def test_solutions_option_fills_in_separately_named_copies(assign, tmp_path):
    assert assign("--solutions", ids=["a"]) == 0
    page = read_page(tmp_path / "out" / "ANSWERS_01_by_hand_a.html")
    expected = [text for row in read_key(tmp_path / "out" / KEY_NAME)["a"].values() for text in row]
    assert [field.text for field in page.select(".right-answer strong")] == expected
    assert page.select(".solution math") and not page.select(".solution pre")


def test_student_id_stays_text(assign, tmp_path):
    student_id = '</style><i>"Zoë" $x$ \\'
    assert assign(ids=[student_id], lesson="10") == 0
    for page in map(read_page, (tmp_path / "out").iterdir()):
        assert page.select_one(".student-id").text == student_id
        assert not page("i")


def test_versions_need_no_roster_and_share_one_key(tmp_path, capsys):
    listing = 'title = "Midterm"\nquestions = ["01/function", "01/sums", "01/slopes", "06/error"]'
    (tmp_path / "exam.toml").write_text(listing)
    arguments = ["assign", tmp_path / "exam.toml", "--out", tmp_path / "out", "--format", "html"]
    assert run_cli(*arguments, "--versions", 2, "--roster", tmp_path / "exam.toml") == 1
    assert run_cli(*arguments, "--versions", 2) == 0
    assert "does not suit a paper: 01/function" in capsys.readouterr().out
    key_path, *paths = sorted((tmp_path / "out").iterdir())
    assert [path.name for path in paths] == ["exam_version_1.html", "exam_version_2.html"]
    key = read_key(key_path)
    assert list(key["Version 1"]) == [1, 2, 3] and key["Version 1"] != key["Version 2"]
    page = read_page(paths[1])
    assert page.h1.text == "Midterm" and "of 6 marks" in page.header.text
    assert "Version 2" in page.header.text and "computer" not in page.body.text


def test_paper_has_each_kind_of_question_and_its_critical_values(own_assignment_path, tmp_path):
    assert run_cli("assign", own_assignment_path, "--out", tmp_path, "--format", "html") == 0
    key, page = map(read_page, sorted(tmp_path.iterdir()))
    assert page.h1.text == 'Test 1/2 <i> & "more"' and len(page("h3")) == 6
    t_table, f_table = page.select("section > .critical-values table")[:2]
    assert [cell.text for cell in t_table.thead("th")] == ["df", *map(str, range(13, 19))]
    # From the tables in the NIST/SEMATECH e-Handbook, sections 1.3.6.7.2 and 1.3.6.7.3.
    assert read_numbers(t_table)[0, [0, -1]] == pytest.approx([2.160, 2.101], abs=5e-4)
    assert read_numbers(f_table)[1, [0, -1]] == pytest.approx([3.806, 3.555], abs=5e-4)
    assert len(page.select("[data-name=big] tbody")[0]("tr")) == 40
    assert "xylophone" in key.text and "each reason" in key.text and "xylophone" not in page.text


def test_worker_processes_render_the_same_questions(monkeypatch):
    monkeypatch.setattr(content, "MIN_FIGURES_PER_PROCESS", 1)
    monkeypatch.setattr(processes, "process_cpu_count", lambda: 2)
    monkeypatch.setattr(processes, "can_fork", lambda: False)  # as on Windows and macOS
    assignment = load_assignment("01").select(["plot"])
    _, [second], [third] = Renderer(assignment, "paper").render_variants(["a", "b", "c"])
    assert (
        second.prompt != third.prompt == Renderer(assignment, "paper").render_variant("c")[0].prompt
    )


def test_failing_cell_is_named(own_assignment_path, tmp_path):
    source = own_assignment_path.with_name("kinds.py").read_text(encoding="utf-8")
    (path := tmp_path / "broken.py").write_text(source.replace("big.head()", "typo"), "utf-8")
    with pytest.raises(FileFormatError, match=r"(?s)broken\.py.*NameError.*typo"):
        Renderer(load_assignment(path), "paper").render_variant("a")


def test_key_gives_both_roundings_of_a_tie():
    question = Numbers("q", "", 1, {"tie": 0.125, "near": 0.1249, "zero": -0.001}, decimals=2)
    assert format_accepted_values(question) == {
        "tie": "0.12 or 0.13",
        "near": "0.12",
        "zero": "0.00",
    }
