"""`mlr grade` on realistic submissions, which are assigned and then executed in a kernel."""

import json
from copy import deepcopy
from functools import partial

import nbformat
import pytest
from bs4 import BeautifulSoup

from mlr_helpers.cli import progress
from mlr_helpers.teach.exercises.bank import hints
from mlr_helpers.teach.grading import submissions
from tests.support.notebooks import (
    get_cell,
    get_output_text,
    read_gradebook,
    read_notebook,
    run_cli,
    write_notebook,
    write_roster,
)

ANN, BO, CY = IDS = ["00123", "00456", "zoë"]
FULL_MARKS = ("ok", "15")
MISSING = ("missing", "")


def assign_notebooks(directory, *options, ids=IDS):
    roster = write_roster(directory / "assigned.csv", ids)
    assert run_cli("assign", "01", "--roster", roster, "--out", directory / "out", *options) == 0
    return {
        notebook.metadata.mlr.student_id: notebook
        for notebook in map(read_notebook, (directory / "out").iterdir())
    }


@pytest.fixture(scope="module")
def execute_notebook(execute_notebook):
    return partial(execute_notebook, with_images=False)


@pytest.fixture(scope="module")
def unexecuted(tmp_path_factory):
    return assign_notebooks(tmp_path_factory.mktemp("worked"), "--solutions")


@pytest.fixture(scope="module")
def executed_originals(unexecuted, execute_notebook):
    return {student_id: execute_notebook(notebook) for student_id, notebook in unexecuted.items()}


@pytest.fixture
def executed(executed_originals):
    """The executed solution notebook of each student, safe to mutate."""
    return deepcopy(executed_originals)


@pytest.fixture
def grade(tmp_path):
    """A function that submits files, grades them, and returns (status, score) by student id."""

    def grade_files(files, *options, ids=IDS, lesson="01"):
        directory = tmp_path / "submitted files"
        directory.mkdir(exist_ok=True)
        for name, content in files.items():
            (directory / name).parent.mkdir(parents=True, exist_ok=True)
            is_bytes = isinstance(content, bytes)
            (directory / name).write_bytes(content if is_bytes else to_bytes(content))
        roster, out = write_roster(tmp_path / "roster.csv", ids), tmp_path / "grades.csv"
        if run_cli("grade", lesson, directory, "--roster", roster, "--out", out, *options) != 0:
            return None
        return {key: (row["status"], row["score"]) for key, row in read_gradebook(out).items()}

    return grade_files


def to_bytes(notebook):
    return json.dumps(notebook, ensure_ascii=False, indent=1).encode()


def replace_text(notebook, old, new):
    return to_bytes(notebook).replace(old.encode(), new.encode())


def get_record(notebook, cell_id):
    return get_cell(notebook, cell_id).outputs[-1].metadata.mlr


def read_page(tmp_path, name):
    html = (tmp_path / "grades_report" / name).read_text(encoding="utf-8")
    return BeautifulSoup(html, "html.parser")


def get_sections(soup):
    return [" ".join(section.text.split()) for section in soup("section")]


def test_grade_writes_gradebook_feedback_and_summary(
    executed, unexecuted, execute_notebook, grade, tmp_path
):
    incomplete = deepcopy(unexecuted[BO])
    get_cell(incomplete, "function").source = 'sheet.check("function", lambda a, b: a @ b)'
    get_cell(incomplete, "separate").source = 'sheet.check("separate", ...)'
    grade({"a.ipynb": executed[ANN], "b.ipynb": execute_notebook(incomplete)})
    assert (tmp_path / "grades.csv").read_text(encoding="utf-8").splitlines() == [
        "student_id,score,max_score,status,"
        "q1_sums,q2_slopes,q3_intercept,q4_slip,q5_function,q6_meaning,q7_plot,q8_separate",
        "00123,15,15,ok,2,2,2,2,2,1,1,3",
        "00456,10,15,ok,2,2,2,2,0,1,1,0",
        "zoë,,15,missing,,,,,,,,",
    ]
    feedback = read_page(tmp_path, "feedback/01_by_hand_00456.html")
    assert "10 of 15 marks" in feedback.text
    assert hints.RAW_SUMS in get_sections(feedback)[4]
    assert "Not marked: missing" in read_page(tmp_path, "feedback/01_by_hand_zoë.html").text
    summary = get_sections(read_page(tmp_path, "01_by_hand_summary.html"))
    assert "1 right, 0 partly right, 1 wrong, 0 not answered" in summary[4]
    assert hints.RAW_SUMS in summary[4]
    assert "1 right, 0 partly right, 0 wrong, 1 not answered" in summary[7]


def test_seed_and_no_feedback_round_trip_to_gradebook(execute_notebook, grade, tmp_path):
    notebook = execute_notebook(
        assign_notebooks(tmp_path, "--solutions", "--no-feedback", "--seed", "été")[ANN]
    )
    assert "Right" not in get_output_text(*notebook.cells)
    assert grade({"a.ipynb": notebook})[ANN] == ("wrong seed", "")
    assert grade({}, "--seed", "été")[ANN] == FULL_MARKS
    assert grade({})[ANN] == FULL_MARKS


def test_class_wide_seed_mismatch_preserves_gradebook(executed, grade, tmp_path, capsys):
    grade({f"{student_id}.ipynb": executed[student_id] for student_id in IDS})
    before = (tmp_path / "grades.csv").read_bytes()
    assert grade({}, "--seed", "another") is None
    message = capsys.readouterr().err
    assert "another seed" in message
    assert "give --seed SEED" in message
    assert (tmp_path / "grades.csv").read_bytes() == before


@pytest.mark.parametrize(
    "name",
    [
        "Untitled (3).ipynb",
        "Ann Lee_4471_assignsubmission_file_/week 1/final.IPYNB",
        "leeann_LATE_88_1021_01_by_hand_00123-1.ipynb",
        "homework.ipynb.txt",
        "homework",
    ],
)
def test_renamed_file_earns_full_marks(name, executed, grade):
    assert grade({name: executed[ANN]}) == {ANN: FULL_MARKS, BO: MISSING, CY: MISSING}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reencoded_file_earns_full_marks(encoding, executed, grade):
    content = to_bytes(executed[CY]).decode().replace("\n", "\r\n").encode(encoding)
    assert grade({"work.ipynb": content})[CY] == FULL_MARKS


def test_system_files_and_attachments_are_ignored(executed, unexecuted, grade, capsys):
    files = {
        f"{ANN}/work.ipynb": executed[ANN],
        f"{ANN}/.ipynb_checkpoints/work-checkpoint.ipynb": unexecuted[ANN],
        f"{ANN}/pencil work.jpg": b"\xff\xd8",
        f"__MACOSX/{BO}/._work.ipynb": b"\0\5",
    }
    assert grade(files) == {ANN: FULL_MARKS, BO: MISSING, CY: MISSING}
    assert "not marked" not in capsys.readouterr().out


def test_notebook_without_outputs_is_not_run(executed, unexecuted, grade):
    for cell in executed[BO].cells:
        cell.update({"outputs": []} if cell.cell_type == "code" else {})
    grades = grade({"a.ipynb": unexecuted[ANN], "b.ipynb": executed[BO], "c.ipynb": executed[CY]})
    assert grades == {ANN: ("not run", ""), BO: ("not run", ""), CY: FULL_MARKS}


@pytest.mark.parametrize(
    "content",
    [b"", b"%PDF-1.7\xff\xfe", b"[]", b"null", b'{"cells": 3}', b"[" * 10**5, b"9" * 10**4],
    ids=lambda content: repr(content[:12]),
)
def test_invalid_content_is_unreadable(content, executed, grade):
    grades = grade(
        {f"work_{ANN}.ipynb": content, f"{BO}/work.pdf": content, "c.ipynb": executed[CY]}
    )
    assert grades == {ANN: ("unreadable", ""), BO: ("unreadable", ""), CY: FULL_MARKS}


def test_truncated_file_is_matched_by_embedded_id(executed, grade):
    assert grade({"work.ipynb": to_bytes(executed[CY])[:9000]})[CY] == ("unreadable", "")


def test_oversized_or_newer_format_file_is_unreadable(executed, grade, monkeypatch, capsys):
    assert (
        grade({"a.ipynb": replace_text(executed[ANN], '"format": 3', '"format": 99')})[ANN][1] == ""
    )
    assert "needs a newer mlr-helpers" in capsys.readouterr().out
    monkeypatch.setattr(submissions, "MAX_FILE_BYTES", 1000)
    assert grade({f"{BO}.ipynb": executed[BO]})[BO] == ("unreadable", "")


def test_other_notebook_is_wrong_lesson(executed, grade):
    other = replace_text(executed[ANN], '"lesson": "01"', '"lesson": "02"')
    unassigned = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell("1 + 1")])
    grades = grade({"a.ipynb": other, f"{BO}.ipynb": unassigned})
    assert grades[ANN] == grades[BO] == ("wrong lesson", "")
    assert grade({"the right one.ipynb": executed[ANN]})[ANN] == FULL_MARKS


def test_unmatched_files_are_reported(executed, grade, tmp_path, capsys):
    files = {"a.ipynb": executed[ANN], "b.ipynb": executed[BO], "who.ipynb": b"?", "all.zip": b"PK"}
    assert grade(files, ids=["123", BO]) == {"123": MISSING, BO: FULL_MARKS}
    for text in (capsys.readouterr().out, read_page(tmp_path, "01_by_hand_summary.html").text):
        assert "a.ipynb is from '00123', who is not on the roster. The roster has '123'" in text
        assert "who.ipynb names no student" in text
        assert "all.zip names no student" in text


def test_identical_files_count_once_and_mismatched_id_is_flagged(executed, grade, capsys):
    files = dict.fromkeys([f"{ANN}.ipynb", f"{ANN} (1).ipynb", f"{BO}/mine.ipynb"], executed[ANN])
    assert grade(files) == {ANN: FULL_MARKS, BO: ("flagged", ""), CY: MISSING}
    assert f"{BO}/mine.ipynb has answers with the id '{ANN}'" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("better_path", "newer_path", "expected"),
    [
        (f"{ANN}/work.ipynb", f"{BO}/work.ipynb", ("ok", "15")),
        (f"{BO}/work.ipynb", f"{ANN}/work.ipynb", ("ok", "13")),
        (f"{ANN}.ipynb", "final.ipynb", ("duplicate", "15")),
        ("second.ipynb", "first.ipynb", ("duplicate", "15")),
    ],
)
def test_best_file_counts_unless_classmate_submitted_it(
    better_path, newer_path, expected, executed, grade, tmp_path, capsys
):
    newer = deepcopy(executed[ANN])
    get_record(newer, "sums").answer = [0] * 5
    get_record(newer, "sums").time += 3600
    assert grade({better_path: executed[ANN], newer_path: newer})[ANN] == expected
    counted_path = better_path if expected[1] == "15" else newer_path
    assert read_page(tmp_path, f"feedback/01_by_hand_{ANN}.html").code.text == counted_path
    stdout = capsys.readouterr().out
    assert better_path in stdout
    assert newer_path in stdout


@pytest.mark.parametrize("blank_path", [f"01_by_hand_{ANN}.ipynb", "a.ipynb", "z.ipynb"])
@pytest.mark.parametrize("is_executed", [False, True])
def test_blank_handout_never_competes(
    blank_path, is_executed, executed, execute_notebook, grade, tmp_path
):
    blank = assign_notebooks(tmp_path)[ANN]
    blank = execute_notebook(blank) if is_executed else blank
    assert grade({blank_path: blank})[ANN] == ("not run", "")
    assert "The answer is" not in read_page(tmp_path, f"feedback/01_by_hand_{ANN}.html").text
    assert grade({"final.ipynb": executed[ANN]})[ANN] == FULL_MARKS


def test_grading_tolerates_moved_pasted_and_deleted_cells(executed, grade):
    executed[ANN].cells = executed[ANN].cells[::-1] * 2
    executed[BO].cells += [get_cell(executed[CY], "setup"), get_cell(executed[CY], "slopes")]
    executed[CY].cells.remove(get_cell(executed[CY], "separate"))
    grades = grade({f"{student_id}.ipynb": executed[student_id] for student_id in IDS})
    assert grades == {ANN: FULL_MARKS, BO: FULL_MARKS, CY: ("ok", "12")}


def test_cells_moved_to_new_notebook_earn_full_marks(executed, grade):
    assert (
        grade({"new.ipynb": nbformat.v4.new_notebook(cells=executed[ANN].cells)})[ANN] == FULL_MARKS
    )


@pytest.mark.parametrize(("answer", "score"), [("[9, 9]", "13"), ("[..., ...]", "15")])
def test_latest_answer_counts_regardless_of_cell_order(
    answer, score, unexecuted, execute_notebook, grade
):
    notebook = deepcopy(unexecuted[ANN])
    notebook.cells.append(nbformat.v4.new_code_cell(f'sheet.check("slopes", {answer})'))
    notebook = execute_notebook(notebook)
    notebook.cells.insert(0, notebook.cells.pop())
    assert grade({"a.ipynb": notebook})[ANN] == ("ok", score)


def test_answer_from_later_kernel_session_counts(unexecuted, executed, execute_notebook, grade):
    first_attempt = nbformat.v4.new_code_cell('sheet.check("sums", [1, 2, 3, 4, 5])')
    sums_index = unexecuted[ANN].cells.index(get_cell(unexecuted[ANN], "sums"))
    cells = unexecuted[ANN].cells[:sums_index]
    earlier = execute_notebook(nbformat.v4.new_notebook(cells=[*cells, first_attempt])).cells[-1]
    later = execute_notebook(
        nbformat.v4.new_notebook(cells=[*cells, get_cell(unexecuted[ANN], "sums")])
    ).cells[-1]
    earlier.execution_count, later.execution_count = 50, 3
    executed[ANN].cells += [later, earlier]
    assert grade({"a.ipynb": executed[ANN]})[ANN] == FULL_MARKS


def test_cell_error_affects_one_question_and_adds_note(
    unexecuted, execute_notebook, grade, tmp_path, capsys
):
    notebook = deepcopy(unexecuted[ANN])
    get_cell(notebook, "slip").source = "1 / 0"
    assert grade({"a.ipynb": execute_notebook(notebook, allow_errors=True)})[ANN] == ("ok", "13")
    assert "stopped with an error" in capsys.readouterr().out
    assert "ZeroDivisionError" in read_page(tmp_path, f"feedback/01_by_hand_{ANN}.html").text


def test_student_code_is_never_executed(executed, grade, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w')"
    get_cell(executed[ANN], "sums").source = code
    get_record(executed[ANN], "slopes").answer = code
    assert grade({"a.ipynb": executed[ANN]})[ANN] == ("ok", "13")
    assert not (tmp_path / "ran").exists()


def test_recorded_marks_and_variant_are_not_trusted(executed, grade):
    get_record(executed[ANN], "slopes").update(answer=[9, 9], marks=2, verdict="right")
    assert "Right" in get_output_text(get_cell(executed[ANN], "slopes"))
    with_other_id = replace_text(executed[ANN], ANN, BO)
    variants = [executed[student_id].metadata.mlr.variant for student_id in (ANN, CY)]
    with_other_variant = replace_text(json.loads(replace_text(executed[ANN], ANN, CY)), *variants)
    grades = grade(
        {"a.ipynb": executed[ANN], "b.ipynb": with_other_id, "c.ipynb": with_other_variant}
    )
    assert (grades[ANN], grades[BO]) == (("ok", "13"), ("wrong seed", ""))
    assert int(grades[CY][1]) <= 3


def test_corrupt_record_field_affects_at_most_one_question(executed, grade, tmp_path):
    files, invalid_values = {}, [None, 10**400, float("nan"), "\ud800", [[]], {"a": 1}]
    for field in get_record(executed[ANN], "slopes"):
        for value in invalid_values:
            student_id, notebook = f"s{len(files)}", deepcopy(executed[ANN])
            notebook.cells += [None, {"outputs": [3, {"metadata": {"mlr": value}}]}]
            get_record(notebook, "slopes")[field] = value
            files[f"{student_id}.ipynb"] = json.dumps(notebook).encode()
    for name, content in files.items():
        assert grade({"a.ipynb": content})[ANN] in (FULL_MARKS, ("ok", "13")), name
        for suffix in ("ledger.jsonl", "term.csv"):  # or the best attempt would hide a loss
            (tmp_path / f"grades_{suffix}").unlink()
        (tmp_path / "grades.csv").unlink()


def test_untrusted_text_is_escaped_in_csv_html_and_paths(execute_notebook, grade, tmp_path):
    tag = "<img src=x onerror=alert(1)>"
    ids = ["=1+1", "+44", "-2", "@a", "a;=1+1", "../../up", tag]
    notebook = execute_notebook(assign_notebooks(tmp_path, "--solutions", ids=ids)[tag])
    get_record(notebook, "meaning").answer = tag
    unenrolled = replace_text(notebook, tag, "<script>")
    grades = grade({"a.ipynb": notebook, "b &amp; c.ipynb": unenrolled}, ids=ids)
    assert list(grades) == ["'=1+1", "'+44", "'-2", "'@a", *ids[4:]]
    assert grades[tag] == ("ok", "14")
    assert '\n"a;=1+1",' in (tmp_path / "grades.csv").read_text(encoding="utf-8")
    pages = list(tmp_path.rglob("*.html"))
    assert len(pages) == len(ids) + 1
    assert all(not read_page(tmp_path, path)(["img", "script"]) for path in pages)
    assert (
        "b &amp; c.ipynb is from '<script>'" in read_page(tmp_path, "01_by_hand_summary.html").text
    )


def test_rerun_updates_generated_files_and_preserves_edited_files(
    executed, grade, tmp_path, capsys
):
    grade({"a.ipynb": executed[ANN]})
    assert grade({"b.ipynb": executed[BO]})[BO] == FULL_MARKS
    assert capsys.readouterr().err == ""
    edited = [tmp_path / "grades.csv", tmp_path / "grades_report/feedback/01_by_hand_zoë.html"]
    for path in edited:
        path.write_bytes(path.read_bytes().replace(b"missing", b"excused"))
    assert grade({"c.ipynb": executed[CY]})[CY] == ("excused", "")
    assert b"excused" in edited[1].read_bytes()
    assert read_gradebook(tmp_path / "grades.new.csv")[CY]["score"] == "15"
    assert "grades.new.csv" in capsys.readouterr().err
    assert (tmp_path / "submitted files" / "a.ipynb").read_bytes() == to_bytes(executed[ANN])


def test_reports_in_submissions_directory_are_ignored(executed, tmp_path):
    write_notebook(executed[ANN], tmp_path / "a.ipynb")
    roster, out = write_roster(tmp_path / "roster.csv", IDS), tmp_path / "grades.csv"
    for _ in range(2):
        assert run_cli("grade", "01", tmp_path, "--roster", roster, "--out", out) == 0
        assert [row["status"] for row in read_gradebook(out).values()] == ["ok", *["missing"] * 2]


@pytest.mark.parametrize(
    ("directory", "out", "expected"),
    [
        ("absent", "grades.csv", "is not a directory"),
        (".", "roster.csv", "or the roster"),
        (".", ".", "is a directory"),
        (".", "grades.xlsx", "is a CSV file"),
    ],
)
def test_invalid_paths_are_rejected(directory, out, expected, tmp_path, capsys):
    roster = write_roster(tmp_path / "roster.csv", IDS)
    assert (
        run_cli("grade", "01", tmp_path / directory, "--roster", roster, "--out", tmp_path / out)
        == 1
    )
    assert expected in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [roster]


def test_long_run_displays_progress(executed, grade, monkeypatch, capsys):
    monkeypatch.setattr(progress, "DELAY_SECONDS", 0)
    grade({"a.ipynb": executed[ANN]})
    assert "Marking" in capsys.readouterr().err
