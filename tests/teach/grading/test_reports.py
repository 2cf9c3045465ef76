"""The feedback and summary pages."""

import os

import numpy as np
import pytest
from bs4 import BeautifulSoup

from tests.support.browser import find_browser, launch_browser
from tests.support.notebooks import write_roster

LESSON = "02_normal_equation"


def get_matrices(page):
    return [[[td.text for td in tr("td")] for tr in table("tr")] for table in page("table")]


def test_feedback_has_title_matrices_and_verdicts(classroom):
    answers = {"products": [[1, 2], [3, 4]], "theta": True}
    notebook = classroom.answer("bo2", answers, lesson_name=LESSON)
    records = (output.metadata.mlr for cell in notebook.cells for output in cell.get("outputs", []))
    next(record for record in records if record.get("question") == "theta").answer[0] += 1
    classroom.grade({"a.ipynb": notebook}, lesson="02")
    page = classroom.read_page("bo2", LESSON)
    assert page.h1.text.startswith("Lesson 2: ")
    actual, expected = get_matrices(page)
    assert actual == [["1", "2"], ["3", "4"]]
    assert [len(row) for row in expected] == [3, 3, 3]
    verdicts = [" ".join(section.b.text.split()[1:]) for section in page("section")]
    assert verdicts[:3] == ["Wrong.", "Partly right.", "Not answered."]


def test_pages_fit_a_phone(classroom):
    if not (executable := find_browser()):
        assert not os.environ.get("MLR_REQUIRE_BROWSER")
        pytest.skip("No browser is installed.")
    write_roster(classroom.roster, ["x" * 70, "y" * 70])
    notebook = classroom.answer("x" * 70, {"products": [1e9] * 49}, lesson_name=LESSON)
    classroom.grade({f"{'z' * 150}.ipynb": notebook}, lesson="02")
    with launch_browser(executable) as browser:
        page = browser.new_page(viewport={"width": 390, "height": 800})
        for path in classroom.directory.rglob("*.html"):
            page.goto(path.as_uri())
            assert page.evaluate("document.documentElement.scrollWidth") <= 390, path.name


def test_followed_through_error_counts_once_in_the_summary(classroom, capsys):
    notebook = classroom.answer("bo2", dict.fromkeys(["sums", "slopes"], True))
    outputs = (output for cell in notebook.cells for output in cell.get("outputs", []))
    records = {output.metadata.mlr.get("question"): output.metadata.mlr for output in outputs}
    records["sums"].answer[0] += 1
    s11, s22, s12, s1y, s2y = records["sums"].answer
    records["slopes"].answer = np.linalg.solve([[s11, s12], [s12, s22]], [s1y, s2y]).tolist()
    assert classroom.grade({"a.ipynb": notebook})["bo2"] == "3"  # 4 of 5 sums earn 1 of 2 marks
    assert "1 followed through" in capsys.readouterr().out
    html = (classroom.directory / "grades_report/01_by_hand_summary.html").read_text("utf-8")
    sections = BeautifulSoup(html, "html.parser")("section")
    assert [len(section("li")) for section in sections[:2]] == [1, 0]
    slopes = classroom.read_page("bo2")("section")[1].text
    assert all(text in slopes for text in ("Followed through", "2 of 2", "The answer is"))
