"""The ledger's guarantees, case by case and under random sequences of runs."""

import json
import random
import shutil
from itertools import count
from pathlib import Path

import pytest

from tests.support.notebooks import answer_handout, read_gradebook, write_roster
from tests.teach.conftest import Classroom

# Lesson 1's marks, as its notebook states them.
MARKS = {"sums": 2, "slopes": 2, "intercept": 2, "slip": 2, "function": 2}
MARKS |= {"meaning": 1, "plot": 1, "separate": 3}
DRAFT = {"sums": True}
IDS = ["00123", "123", "bo2", "zoë", "d@example.org"]
NAMES = ["ames", "bell", "cruz", "dunn", "east"]
SECTIONS = [IDS[:3], IDS[2:]]


def write_export(classroom, student_ids):
    lines = [f"{NAMES[IDS.index(id_)]} x,{501 + IDS.index(id_)},{id_},S" for id_ in student_ids]
    classroom.roster.write_text("\n".join(["Student,ID,SIS User ID,Section", *lines]), "utf-8")


def test_best_attempt_counts_and_every_file_is_listed(classroom):
    classroom.grade({"final.ipynb": classroom.answer("bo2")})
    files = {"empty.ipynb": classroom.answer("bo2", DRAFT, 2e9), "bo2.pdf": b"%PDF"}
    assert classroom.grade(files)["bo2"] == "15"
    assert [item.text for item in classroom.read_page("bo2")("li")] == [
        "final.ipynb scores 15, and counts.",
        "empty.ipynb scores 2, and does not count: another file scores as much or more.",
        "bo2.pdf does not count: it is not a notebook file.",
    ]
    summary = (classroom.directory / "grades_report/01_by_hand_summary.html").read_text()
    assert all(text in summary for text in ("bo2 (A Student)", "empty.ipynb</code> scores 2"))


def test_on_time_attempt_wins_a_tie_and_a_better_late_one_counts(classroom):
    write_export(classroom, IDS[:1])
    classroom.grade({"ames_501_9001_a.ipynb": classroom.answer("00123", DRAFT)})
    for answers, expected in [(DRAFT, ("2", "")), (None, ("15", "yes"))]:
        classroom.grade({"ames_LATE_501_9002_a.ipynb": classroom.answer("00123", answers, 2e9)})
        row = read_gradebook(classroom.out)["00123"]
        assert (row["score"], row["late"]) == expected


def test_later_copy_of_mistyped_work_is_flagged_and_lowers_nothing(classroom, capsys):
    write_export(classroom, IDS[2:4])
    assert classroom.grade({"cruz_503_9001_a.ipynb": classroom.answer("ob2")})["bo2"] == "15"
    for files in ({"dunn_504_9002_a.ipynb": classroom.answer("ob2")}, {}):
        assert classroom.grade(files) == {"bo2": "15", "zoë": "flagged"}
        assert "which is also used by bo2 (cruz x)" in capsys.readouterr().out


def test_roster_of_another_section_flags_counted_work_and_lowers_nothing(classroom, capsys):
    write_export(classroom, ["bo2"])
    classroom.grade({"cruz_503_9001_a.ipynb": classroom.answer("zoë")})
    write_export(classroom, ["zoë"])
    assert classroom.grade({}) == {"zoë": "missing", "bo2": "15"}
    assert "They counted in an earlier run, and still do" in capsys.readouterr().out


def test_one_out_serves_a_term(classroom):
    classroom.grade({"a.ipynb": classroom.answer("00123"), "b.ipynb": classroom.answer("bo2")})
    write_roster(classroom.roster, ["bo2", "=new"])
    notebook = classroom.answer("bo2", {"theta": True}, lesson_name="02_normal_equation")
    assert classroom.grade({"b.ipynb": notebook}, lesson="02") == {"bo2": "2", "'=new": "missing"}
    assert (classroom.directory / "grades_term.csv").read_text().splitlines() == [
        "student_id,name,01_by_hand,02_normal_equation,total",
        "bo2,A Student,15,2,17",
        "'=new,A Student,,,0",
        "00123,A Student,15,,15",
        "cy3,A Student,,,0",
    ]
    assert classroom.read_scores("grades_report/01_by_hand_grades.csv")["00123"] == "15"


def test_wrong_roster_leaves_no_row_and_another_section_keeps_its_rows(classroom):
    files = {"a.ipynb": classroom.answer("bo2"), "b.ipynb": classroom.answer("d4", DRAFT)}
    for ids in (["x1", "bo2", "x2"], ["d4", "e5"], ["bo2", "cy3"]):
        write_roster(classroom.roster, ids)
        scores = classroom.grade(files)
    assert scores == {"bo2": "15", "cy3": "missing", "d4": "2", "e5": "missing"}
    assert read_gradebook(classroom.directory / "grades_term.csv").keys() == scores.keys()
    pages = classroom.directory.glob("grades_report/feedback/*")
    assert {path.stem.removeprefix("01_by_hand_") for path in pages} == scores.keys()


def test_wrong_lesson_is_refused_and_not_recorded(classroom, capsys):
    files = {f"{id_}.ipynb": classroom.answer(id_, DRAFT) for id_ in ("bo2", "cy3")}
    assert classroom.run_grade(files, lesson="02") == 1
    assert "'bo2.ipynb': it is for '01'. Nothing was written" in capsys.readouterr().err
    assert not list(classroom.directory.glob("grades*"))


def test_deleted_report_is_rebuilt_for_the_whole_term(classroom):
    classroom.grade({"a.ipynb": classroom.answer("bo2")})
    shutil.rmtree(classroom.directory / "grades_report")
    notebook = classroom.answer("cy3", {"theta": True}, lesson_name="02_normal_equation")
    assert classroom.grade({"b.ipynb": notebook}, lesson="02")["cy3"] == "2"
    assert "15 of 15" in classroom.read_page("bo2").text
    assert not list(classroom.directory.glob("*.new*"))


def test_outputs_among_the_submissions_get_no_note(classroom, capsys):
    (classroom.directory / "a.ipynb").write_text(json.dumps(classroom.answer("bo2", DRAFT)))
    for _ in range(2):
        assert classroom.grade(classroom.directory)["bo2"] == "2"
    assert "names no student" not in capsys.readouterr().out


def test_repeated_run_adds_nothing(classroom):
    files = {"a.ipynb": classroom.answer("ob2"), "b.ipynb": classroom.answer("cy3", DRAFT)}
    classroom.grade(files, "--alias", "ob2", "bo2")
    before = (classroom.directory / "grades_ledger.jsonl").read_bytes()
    classroom.grade(files, "--alias", "ob2", "bo2")
    assert (classroom.directory / "grades_ledger.jsonl").read_bytes() == before


def test_torn_append_is_dropped_and_other_damage_is_refused(classroom, capsys):
    classroom.grade({"a.ipynb": classroom.answer("bo2")})
    content = (path := classroom.directory / "grades_ledger.jsonl").read_bytes()
    for damaged in (content + b'{"type": "Att', content.rstrip()):
        path.write_bytes(damaged)
        classroom.grade({"c.ipynb": classroom.answer("cy3")})
        assert list(classroom.grade({}).values()) == ["missing", "15", "15"]
    path.write_bytes(b"{\n" + content)
    assert classroom.run_grade({}) == 1
    assert "line 1: the entry is damaged" in capsys.readouterr().err
    path.unlink()
    assert classroom.run_grade({}) == 1
    assert "Restore it" in capsys.readouterr().err
    assert classroom.read_scores()["cy3"] == "15"


def run_interrupted(classroom, files, write_index):
    """Raise KeyboardInterrupt after the temporary file of write `write_index` is complete."""
    replace, indices = Path.replace, count()

    def replace_or_interrupt(path, target):
        if next(indices) >= write_index:
            raise KeyboardInterrupt
        return replace(path, target)

    with pytest.MonkeyPatch.context() as patcher:
        patcher.setattr(Path, "replace", replace_or_interrupt)
        return classroom.run_grade(files)


@pytest.mark.parametrize("write_index", range(8))
def test_next_run_completes_an_interrupted_one(write_index, classroom, capsys):
    classroom.grade({"b.ipynb": classroom.answer("bo2", DRAFT)})
    late = {f"{name}.ipynb": classroom.answer(name, time=2e9) for name in ("bo2", "cy3")}
    assert run_interrupted(classroom, late, write_index) == 130
    assert classroom.grade({}) == {"00123": "missing", "bo2": "15", "cy3": "15"}
    assert "15 of 15" in classroom.read_page("bo2").text
    assert "from 2 to 15" in capsys.readouterr().out
    assert not list(classroom.directory.rglob("*.new*"))


def generate_batches(generator, classroom, is_lms):
    """Return three sets of files, the aliases that they need, and each student's best score."""
    batches, aliases, earned, numbers = [{}, {}, {}], [], {}, count(9000)
    handout = classroom.build_handout()
    for index, student_id in enumerate(IDS):
        files = []
        for _ in range(generator.randint(0, 3)):
            typo = f"{student_id}x{index}"
            typed_id = generator.choice([student_id, f" {student_id.upper()} ", typo])
            names = generator.sample(sorted(MARKS), generator.randint(1, len(MARKS)))
            answers = {name: generator.random() < 0.8 for name in names}
            files.append(answer_handout(handout, answers, typed_id, generator.uniform(1e9, 2e9)))
            score = sum(MARKS[name] for name in names if answers[name])
            earned[student_id] = max(earned.get(student_id, 0), score)
            aliases += ["--alias", typo, student_id] * (typed_id == typo and not is_lms)
        accidents = [
            lambda _: handout,
            lambda id_: answer_handout(handout, {}, id_),
            lambda id_: json.dumps(classroom.answer(id_, DRAFT)).encode()[:-500],
            lambda id_: classroom.answer(id_, DRAFT, 3e9, seed="autumn"),
            lambda id_: classroom.answer(id_, {"plot": True}, lesson_name="03_comparison"),
            lambda _: b"%PDF-1.7",
        ]
        files += [create(student_id) for create in generator.sample(accidents, 2)]
        if generator.random() < 0.5:  # a classmate's finished notebook
            files.append(classroom.answer(IDS[index - 1], time=3e9))
        for content in files:
            late = generator.choice(["", "LATE_"])
            prefix = f"{NAMES[index]}x_{late}{501 + index}_" if is_lms else f"{student_id}/"
            generator.choice(batches)[f"{prefix}{next(numbers)}_work.ipynb"] = content
    return batches, aliases, earned


def read_outputs(classroom):
    paths = [*classroom.directory.glob("grades*.*"), *classroom.directory.glob("*/feedback/*")]
    return {path.name: path.read_bytes() for path in paths if path.suffix != ".jsonl"}


def run_in_random_order(generator, classroom, batches, write_section):
    """Grade every batch for every section, with accidents, and check that no score falls."""
    runs, previous, saved = [(b, s) for b in batches for s in SECTIONS], {}, []
    for batch, section in generator.sample(runs + runs[:2], len(runs) + 2):
        write_section(section)
        match generator.randrange(5):
            case 0:
                classroom.run_grade(batch, "--seed", "0")
            case 1:
                run_interrupted(classroom, batch, generator.randrange(8))
            case 2 if saved:  # a window that was left open, and then saved with a typed score
                classroom.out.write_text(generator.choice(saved).replace(",15,", ",1,"), "utf-8")
        if classroom.run_grade(batch) == 0:  # it refuses a batch that has only another seed's work
            saved.append((classroom.directory / "grades_report/01_by_hand_grades.csv").read_text())
            scores = classroom.read_scores("grades_report/01_by_hand_grades.csv")
            scores = {key: int(score) for key, score in scores.items() if score.isdigit()}
            assert all(scores.get(key, -1) >= score for key, score in previous.items())
            previous = scores


@pytest.mark.parametrize("seed", range(6))
def test_random_runs_lower_no_score_and_commute(seed, tmp_path):
    generator, is_lms, outputs = random.Random(seed), seed % 2, []
    batches, aliases, earned = generate_batches(generator, Classroom(tmp_path), is_lms)
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        classroom = Classroom(tmp_path / name)

        def write_section(ids, classroom=classroom):
            return write_export(classroom, ids) if is_lms else write_roster(classroom.roster, ids)

        write_section(IDS)
        classroom.grade({})
        run_in_random_order(generator, classroom, batches, write_section)
        write_section(IDS)
        for path in classroom.directory.glob("grades.*"):
            path.unlink()
        scores = classroom.grade({}, *aliases)
        assert {key: int(score) for key, score in scores.items() if score.isdigit()} == earned
        outputs.append(read_outputs(classroom))
        shutil.rmtree(classroom.directory / "grades_report")
        for output_name in outputs[-1]:
            (classroom.directory / output_name).unlink(missing_ok=True)
        classroom.grade({})
        assert read_outputs(classroom) == outputs[-1]
    assert outputs[0] == outputs[1]
