"""One notebook for the class, from `mlr assign` to the gradebook."""

import nbformat
import pytest

from tests.support.notebooks import (
    get_cell,
    get_output_text,
    read_notebook,
    run_cli,
    write_notebook,
)


def assign_class_handout(directory, *options):
    assert run_cli("assign", "01", "--out", directory, "--seed", "spring", *options) == 0
    (path,) = directory.iterdir()
    assert b"spring" not in path.read_bytes()
    nbformat.validate(notebook := read_notebook(path))
    return notebook


def type_id(notebook, literal):
    cell = get_cell(notebook, "setup")
    assert cell.source.splitlines().count('student_id = ""') == 1
    cell.source = cell.source.replace('student_id = ""', f"student_id = {literal}")
    return notebook


def get_variant(notebook):
    return get_cell(notebook, "setup").outputs[0].metadata.mlr.variant


@pytest.mark.parametrize("options", [[], ["--no-feedback"]])
def test_worked_class_handout_earns_full_marks(options, classroom, execute_notebook, tmp_path):
    handout = assign_class_handout(tmp_path / "out", "--solutions", *options)
    notebook = execute_notebook(type_id(handout, '" BO2"'), with_images=False)
    assert ("Right." in get_output_text(*notebook.cells)) == (not options)
    assert list(classroom.grade({"a.ipynb": notebook}).values()) == ["missing", "15", "missing"]


def test_empty_id_displays_instructions_and_no_data(execute_notebook, tmp_path):
    notebook = execute_notebook(assign_class_handout(tmp_path / "out"), allow_errors=True)
    assert get_output_text(get_cell(notebook, "setup")).startswith("Type your student id")
    assert "Type your student id" in get_cell(notebook, "cell-4").outputs[0].evalue


def test_existing_class_handout_is_never_replaced(tmp_path):
    notebook = assign_class_handout(tmp_path)
    assert run_cli("assign", "01", "--out", tmp_path, "--seed", "autumn") == 1
    assert assign_class_handout(tmp_path) == notebook


def test_variant_depends_on_id_but_not_on_its_typing(classroom):
    typed_ids = ["zoë42", "ZOË42", " zoe\u0308 42\t", "zoë４２", "\u200bzoë42"]
    assert len({get_variant(classroom.answer(text, {})) for text in typed_ids}) == 1
    assert get_variant(classroom.answer(42, {})) == get_variant(classroom.answer("42", {}))
    others = [classroom.answer("zoë42", {}, seed="autumn"), classroom.answer("zoë43", {})]
    assert len(set(map(get_variant, [*others, classroom.answer("zoë42", {})]))) == 3


@pytest.mark.parametrize("typed_id", ["00132", "123", "0O123"])
def test_mistyped_id_is_reported_and_settled_by_alias(typed_id, classroom, capsys):
    files = {"a.ipynb": classroom.answer(typed_id)}
    assert classroom.grade(files)["00123"] == "missing"
    assert f"give --alias {typed_id} 00123." in capsys.readouterr().out
    assert classroom.run_grade(files, "--alias", typed_id, "nobody") == 1
    assert classroom.grade(files, "--alias", typed_id, "00123")["00123"] == "15"
    assert classroom.grade(files)["00123"] == "15"


def test_classmate_id_is_flagged_until_settled_by_path(classroom):
    files = {
        "bo2.ipynb": classroom.answer("bo2"),
        "cy3.ipynb": classroom.answer("bo2", {"sums": True}, time=2e9),
    }
    assert list(classroom.grade(files).values()) == ["missing", "15", "flagged"]
    assert classroom.run_grade(files, "--alias", "bo2", "cy3") == 1  # it would take bo2's own file
    scores = classroom.grade(files, "--alias", "cy3.ipynb", "cy3")
    assert list(scores.values()) == ["missing", "15", "2"]


def test_retyping_id_in_classmate_notebook_earns_nothing(classroom):
    copied = classroom.answer("bo2")
    get_cell(copied, "setup").update(get_cell(classroom.answer("cy3", {}), "setup"))
    assert classroom.grade({"cy3.ipynb": copied})["cy3"] == "flagged"


def test_notebook_without_outputs_is_matched_by_typed_id(classroom, tmp_path):
    notebook = type_id(assign_class_handout(tmp_path / "out"), "'bo2'  # me")
    assert classroom.grade({"a.ipynb": notebook})["bo2"] == "not run"


def test_corrected_alias_moves_score(classroom, capsys):
    files = {"a.ipynb": classroom.answer("by2")}
    assert classroom.grade(files, "--alias", "by2", "cy3")["cy3"] == "15"
    assert classroom.run_grade(files, "--alias", "by2", "bo2") == 1
    assert "give --remove-alias by2" in capsys.readouterr().err
    scores = classroom.grade(files, "--remove-alias", "by2", "--alias", "by2", "bo2")
    assert list(scores.values()) == ["missing", "15", "missing"]
    assert "Score changed: cy3 (A Student), from 15 to none" in capsys.readouterr().out
    assert "Not marked" in classroom.read_page("cy3").text


def test_alias_for_reused_path_keeps_earlier_score(classroom):
    classroom.grade({"a.ipynb": classroom.answer("bo2")})
    scores = classroom.grade({"a.ipynb": classroom.answer("cy4")}, "--alias", "a.ipynb", "cy3")
    assert list(scores.values()) == ["missing", "15", "15"]


@pytest.mark.parametrize("first_id", ["bo2", "cy4"])
def test_id_changed_partway_counts_own_answers_and_says_so(first_id, classroom, capsys):
    notebook = classroom.answer(first_id, {"sums": True, "slopes": True})
    own_names = ["plot"] if first_id == "bo2" else ["plot", "meaning"]
    rerun = classroom.answer("cy3", dict.fromkeys(own_names, True), time=2e9)
    for cell, rerun_cell in zip(notebook.cells, rerun.cells, strict=True):
        cell.update(rerun_cell if rerun_cell.get("outputs") else {})
    scores = classroom.grade({"cy3.ipynb": notebook})
    assert list(scores.values()) == ["missing", "missing", str(len(own_names))]
    assert "checked under another id" in classroom.read_page("cy3").text
    assert '--alias "cy3.ipynb" cy3' in capsys.readouterr().out
    scores = classroom.grade({"cy3.ipynb": notebook}, "--alias", "cy3.ipynb", "cy3")
    assert scores["cy3"] == str(len(own_names) + 4)


def test_email_column_of_plain_roster_identifies_student(classroom):
    classroom.roster.write_text("student_id,E-mail\njlee,a@example.org\njlee2,\n")
    scores = classroom.grade({"a.ipynb": classroom.answer("A@example.org")})
    assert scores == {"jlee": "15", "jlee2": "missing"}


def test_single_notebook_is_graded_and_worked_copy_is_reported(classroom, tmp_path, capsys):
    notebook = classroom.answer("bo2")
    notebook.metadata.mlr.worked = True
    assert classroom.grade(write_notebook(notebook, tmp_path / "late.ipynb"))["bo2"] == "15"
    assert "it was handed out with the solutions" in capsys.readouterr().out


def test_page_hides_a_file_name_with_a_classmate_name(classroom):
    classroom.roster.write_text('Student,ID,Section\n"Ames, Ann",501,S\n"Bell, Bo",502,S\n')
    scores = classroom.grade({"bellbo_502_9002_Ann Ames.ipynb": classroom.answer("501")})
    assert scores == {"501": "missing", "502": "flagged"}
    assert "Ames" not in classroom.read_page("502").text


def test_plain_roster_identifies_uploaders_by_name_and_typed_id(classroom):
    classroom.roster.write_text("student_id,name\na1,Ann Ames\nb2,Bo Bell\nc3,Cy Cruz\n")
    files = {
        "Ann Ames_11_assignsubmission_file/a.ipynb": classroom.answer("a1", {"sums": True}),
        "Ann Ames_21_assignsubmission_file/a.ipynb": classroom.answer("a1", {"separate": True}),
        "Bo Bell_12_assignsubmission_file/a.ipynb": classroom.answer("typo"),
        "Cyrus Cruz_13_assignsubmission_file/a.ipynb": classroom.answer("c3"),
        "Other Section_14_assignsubmission_file/a.ipynb": classroom.answer("a1"),
    }
    assert classroom.grade(files) == {"a1": "3", "b2": "15", "c3": "15"}


def test_removing_an_alias_that_was_never_recorded_is_refused(classroom, capsys):
    assert classroom.run_grade({}, "--remove-alias", "by2") == 1
    assert "has no alias" in capsys.readouterr().err
