"""`mlr assign --format moodle` and `canvas`, read back by the rules of each system's importer."""

import io
import re
from base64 import b64decode
from html import unescape
from itertools import permutations, product
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from mlr_helpers.errors import LimitError
from mlr_helpers.teach.exercises import Choice, Numbers, Order, questions
from mlr_helpers.teach.exercises.assignment import list_lesson_ids, load_assignment
from mlr_helpers.teach.writers import canvas
from mlr_helpers.teach.writers.canvas import render_canvas_zip
from mlr_helpers.teach.writers.moodle import render_moodle_xml
from mlr_helpers.teach.writers.quiz import build_quiz, list_accepted_texts
from tests.support.notebooks import run_cli

# In Moodle, a gap ends at its first brace, and a # starts the feedback unless it follows an &.
GAP = re.compile(r"\{(\d+):([A-Z_]+):(.*?)\}", re.DOTALL)
ALTERNATIVE = re.compile(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?", re.DOTALL)


def read_text(html):
    return BeautifulSoup(html, "html.parser").get_text()


def read_gaps(element):
    """Return the weight, the type and the (is right, answer, feedback) triples of each gap."""
    gaps = []
    for weight, kind, source in GAP.findall(element.findtext("questiontext/text")):
        triples = [ALTERNATIVE.fullmatch(text).groups("") for text in source.split("~")]
        decoded = [(credit == "=", *map(unescape, texts)) for credit, *texts in triples]
        gaps.append((int(weight), kind, decoded))
    return gaps


def grade_gap(gap, value):
    """Return whether `value` is right, and its feedback."""
    for is_right, answer, feedback in gap[2]:
        center, _, tolerance = answer.partition(":")
        if answer == "*" or abs(value - float(center)) <= float(tolerance):
            return is_right, read_text(feedback)
    raise AssertionError(value)


def read_moodle(quiz):
    """Return each rendered question of `quiz`, with its element."""
    elements = ElementTree.fromstring(render_moodle_xml(quiz))
    elements = [element for element in elements if element.get("type") != "category"]
    return list(zip([*group for group in quiz.groups], elements, strict=True))


def read_canvas(quiz):
    """Return the archive, and each rendered question of `quiz` with its item."""
    archive = ZipFile(io.BytesIO(render_canvas_zip(quiz)))
    manifest = ElementTree.fromstring(archive.read("imsmanifest.xml"))
    paths = [element.get("href") for element in manifest.iterfind(".//{*}file")]
    assert sorted([*paths, "imsmanifest.xml"]) == sorted(archive.namelist())
    groups = ElementTree.fromstring(archive.read(paths[0])).findall(".//{*}section/{*}section")
    assert [group.findtext(".//{*}points_per_item") for group in groups] == [
        str(question.marks) for question in quiz.assignment.questions
    ]
    items = [*group.findall("{*}item") for group in groups]
    return archive, list(zip([*group for group in quiz.groups], items, strict=True))


def read_bounds(item):
    [low], [high] = item.findall(".//{*}vargte"), item.findall(".//{*}varlte")
    return float(low.text), float(high.text)


@pytest.fixture(scope="module", params=list_lesson_ids())
def lesson_quiz(request):
    return build_quiz(load_assignment(request.param).select_medium("quiz")[0], "s", 1, True)


@pytest.fixture(scope="module")
def own_quiz(own_assignment_path):
    return build_quiz(load_assignment(own_assignment_path), "s", 1, True)


def test_moodle_marks_each_value_as_the_notebook_does(lesson_quiz):
    for item, element in read_moodle(lesson_quiz):
        question, gaps = item.question, read_gaps(element)
        assert not re.search(r"[{}$]", GAP.sub("", element.findtext("questiontext/text")))
        for field in element.iterfind("*[@format]"):
            names = re.findall(r'@@PLUGINFILE@@/([^"]+)', field.findtext("text"))
            assert set(names) == {file.get("name") for file in field.iterfind("file")}
        if isinstance(question, Choice):
            [(weight, _, options)] = gaps
            expected = [text == question.right for text in question.order]
            assert (weight, [option[0] for option in options]) == (question.marks, expected)
        if isinstance(question, Numbers):
            expected = question.get_expected_answer()
            counts = question.get_decimal_counts(len(expected))
            for gap, value, decimals in zip(gaps, expected, counts, strict=True):
                steps = np.array([-1.1, -0.7, -0.3, 0, 0.3, 0.7, 1.1]) * 10**-decimals
                for typed in map(float, [*(value + steps), *(round(value, decimals) + steps)]):
                    is_right = questions.is_equal_rounded(typed, value, decimals)
                    assert grade_gap(gap, typed)[0] == is_right, (question.name, typed)


def test_canvas_has_one_range_for_a_number_and_every_file(lesson_quiz):
    archive, pairs = read_canvas(lesson_quiz)
    for item, element in pairs:
        page = BeautifulSoup(element.findtext(".//{*}mattext"), "html.parser")
        for tag in page.select("img, a[href]"):
            assert archive.read(f"web_resources/{tag.get('src') or tag['href']}")
        if isinstance(item.question, Numbers):
            factor = re.search(r"multiplied by (\d+), to", page.text.replace("\n", " "))
            typed = float(list(item.values.values())[-1].split()[0]) * int(
                factor[1] if factor else 1
            )
            low, high = read_bounds(element)
            assert low <= round(typed, 4) <= high


def test_moodle_syntax_in_the_text_stays_text(own_quiz):
    (half, numeric), _, (pick, choice), *_ = read_moodle(own_quiz)
    syntax = half.question.mistakes[0][0]
    first, second = read_gaps(numeric)
    text = numeric.findtext("questiontext/text")
    assert "{1:NUMERICAL:=7}" in read_text(text) and "x {1:NM:=1} =" in read_text(text)
    assert "(y)" not in text  # an emoticon
    a = 2 * half.question.get_expected_answer()[0]
    assert grade_gap(first, a / 2) == (True, "") and grade_gap(second, a * 3) == (False, syntax)
    assert grade_gap(second, a / 8) == (False, questions.SIGN_HINT)
    assert grade_gap(first, 1e6) == (False, questions.DEFAULT_HINT)
    [(_, _, options)] = read_gaps(choice)
    assert [read_text(option[1]) for option in options] == list(pick.question.order)
    assert {read_text(option[2]) for option in options} == {"", syntax, "No."}


def test_moodle_question_has_its_own_data_and_category(own_quiz):
    _, (small, element), (_, choice), *_, (_, essay) = read_moodle(own_quiz)
    page = BeautifulSoup(element.findtext("questiontext/text"), "html.parser")
    assert "Halve" in page.text and "answer to question 1" in page.text
    assert float(page.td.text) / 3e5 == small.question.get_expected_answer()[0]
    table = pd.read_csv(io.BytesIO(b64decode(choice.findtext("questiontext/file"))))
    assert table.shape == (40, 2)
    assert (essay.get("type"), essay.findtext("defaultgrade")) == ("essay", "3")
    assert "each reason" in essay.findtext("graderinfo/text")
    assert "xylophone" not in essay.findtext("questiontext/text")
    path = ElementTree.fromstring(render_moodle_xml(own_quiz)).findtext(".//category/text")
    assert path == '$course$/top/Test 1//2 <i> & "more"/Q01 A half // a <b> (2 marks)'


def test_both_systems_accept_exactly_the_right_letter_sequences(own_quiz):
    moodle_pairs, (_, canvas_pairs) = read_moodle(own_quiz), read_canvas(own_quiz)
    for index, candidates in [(3, permutations("ABCD", 3)), (4, product("ABC", repeat=2))]:
        (item, element), (_, canvas_item) = moodle_pairs[index], canvas_pairs[index]
        expected = {t for t in map("".join, candidates) if item.question.grade_answer(t).marks}
        texts = [option[1] for option in read_gaps(element)[0][2]]
        assert len(expected) == 2 and {re.sub(r"\W", "", text) for text in texts} == expected
        assert [tag.text for tag in canvas_item.iterfind(".//{*}varequal")] == texts


def test_canvas_rescales_a_value_with_over_four_decimals(own_quiz):
    item, element = read_canvas(own_quiz)[1][1]
    assert "p, multiplied by 100" in read_text(element.findtext(".//{*}mattext"))
    low, high = read_bounds(element)
    assert low < 100 * item.question.get_expected_answer()[0] < high < low + 2e-4


def test_canvas_does_not_ask_for_a_value_that_hardly_varies():
    quiz = build_quiz(load_assignment("12").select(["pagan"]), "s", 10, has_feedback=False)
    for item, element in read_canvas(quiz)[1]:
        *_, statistic, _ = item.question.get_expected_answer()  # the last is a critical value
        low, high = read_bounds(element)
        assert low < statistic < high


def test_canvas_syntax_in_the_text_stays_text(own_quiz):
    item, element = read_canvas(own_quiz)[1][2]
    labels = {tag.get("ident"): tag for tag in element.iterfind(".//{*}response_label")}
    texts = {ident: read_text(tag.findtext(".//{*}mattext")) for ident, tag in labels.items()}
    assert list(texts.values()) == list(item.question.order)
    right_ident = element.findtext(".//{*}respcondition[@continue='No']//{*}varequal")
    assert texts[right_ident] == item.question.right


def test_question_past_a_limit_is_refused_by_name(own_quiz, monkeypatch):
    steps = {str(number): [] for number in range(12)}
    with pytest.raises(LimitError, match="'free' has over 200"):
        list_accepted_texts(Order("free", "", 1, steps, order=list(steps)))
    monkeypatch.setattr(canvas, "MAX_TEXT_LENGTH", 100)
    with pytest.raises(LimitError, match="kinds/half"):
        render_canvas_zip(own_quiz)


@pytest.mark.parametrize(("name", "suffix"), [("moodle", "xml"), ("canvas", "zip")])
def test_command_writes_one_file_and_replaces_none(tmp_path, capsys, name, suffix):
    def assign(*options):
        return run_cli(
            "assign", "10", "--out", tmp_path, "--format", name, "--versions", 2, *options
        )

    assert assign() == 0
    [path] = tmp_path.iterdir()
    assert path.name == f"10_anova_{name}.{suffix}"
    assert "Left out, because it does not suit a quiz: function" in capsys.readouterr().out
    content = path.read_bytes()
    assert (assign(), assign("--seed", "other"), path.read_bytes()) == (0, 1, content)


def test_quiz_without_feedback_has_no_hint_or_solution(own_assignment_path):
    quiz = build_quiz(load_assignment(own_assignment_path), "s", 1, has_feedback=False)
    assert not re.search(rb"Half of|No\.|usual mistakes", render_moodle_xml(quiz))
    assert not any(item.findall("{*}itemfeedback") for _, item in read_canvas(quiz)[1])
