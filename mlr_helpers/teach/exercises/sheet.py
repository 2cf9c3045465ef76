"""The learner's interface to the exercises: their data, the checks and the progress report."""

import time
from collections.abc import Sequence
from typing import Any

lazy import IPython.display

from mlr_helpers.errors import FileFormatError, InvalidArgumentError, UnknownNameError
from mlr_helpers.text import escape_markdown

from .answers import AnswerFormatError, is_blank
from .assignment import Assignment, load_lesson, restore_assignment
from .cells import read_texts
from .execution import render_workings
from .part_data import MISSING_ID_ADVICE, PartData, get_named_item
from .question_files import unpack_files
from .questions import GradeResult
from .records import FORMAT, AssignmentId, build_format_error, get_format_error
from .scoring import grade_answers
from .variants import PRACTICE, derive_class_variant_id, normalize_student_id

RESTART_ADVICE = [
    "Restarted the kernel, or rerun the first cell?",
    "Earlier answers stay in their outputs. Run all cells to count them here.",
]
CHANGED_ID_ADVICE = [
    "Changed your student id?",
    "Answers checked under the old one do not count. Run all cells again.",
]


class MimeBundle(dict[str, str]):
    """Display data. Outside IPython, `display` prints its plain text."""

    def __str__(self) -> str:
        return self["text/plain"]


class Sheet(PartData):
    """The exercises of one lesson or assignment.

    Parameters
    ----------
    lesson : str
        The lesson number, such as "01". `mlr assign` may set an assignment's name instead.
    variant : str, default "practice"
        Any text. Each variant has its own data.
    student_id : str, optional
        Set by `mlr assign`. Each check then records the answer in its output, for `mlr grade`.
    key : str, optional
        Set by `mlr assign` in a class handout. With `student_id`, it determines the variant.
    questions : sequence of str, optional
        Set by `mlr assign`: the names of the questions in the notebook. The default is all.
    feedback : bool, default True
        Whether a check reports if the answer is correct.
    format : int, optional
        Set by `mlr assign`: the version of the notebook's metadata.
    files : str, optional
        Set by `mlr assign`: the generators and the data of the instructor's own questions.

    Examples
    --------
    >>> from mlr_helpers.teach.exercises import Sheet
    >>> sheet = Sheet("01")
    Exercises 01: 8 questions, 15 marks.
    """

    def __init__(
        self,
        lesson: str,
        variant: str = PRACTICE,
        *,
        student_id: str | None = None,
        key: str | None = None,
        questions: Sequence[str] | None = None,
        feedback: bool = True,
        format: int = FORMAT,
        files: str = "",
    ) -> None:
        if format > FORMAT:
            raise FileFormatError("This notebook needs a newer mlr-helpers. Upgrade it and rerun.")
        super().__init__(None)
        self._assignment = load_sheet_assignment(str(lesson), questions or [], files)
        self._feedback, self._has_typed_id, self._format = feedback, key is not None, format
        self._answers: dict[str, Any] = {}
        self._timestamp = 0.0
        lesson = self._assignment.id
        if key is not None:
            student_id = "" if is_blank(student_id) else str(student_id).strip()
            if not normalize_student_id(student_id):
                display_paragraphs(MISSING_ID_ADVICE)
                return
            variant = derive_class_variant_id(key, lesson, student_id)
        self._variant, self._part = variant, self._assignment.generate_variant(variant)
        if questions is not None:  # a format 2 copy may display the data of an omitted question
            self._part.questions = [self._questions[name] for name in questions]
        self._max_score = sum(question.marks for question in self._part.questions)
        self._id = AssignmentId(lesson, student_id, variant, format) if student_id else None
        heading = f"Exercises {lesson} for {student_id}:" if student_id else f"Exercises {lesson}:"
        totals = f"{len(self._questions)} questions, {self._max_score} marks."
        fields = {"questions": list(self._questions)} if format > 1 else {}
        self._display_record([heading, totals], **fields)

    def choices(self, name: str) -> None:
        """Display the options of a multiple-choice question.

        Parameters
        ----------
        name : str
            The question's name.

        Examples
        --------
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.choices("plot")
        A. Day 12.
        B. Day 5.
        C. Day 6.
        D. Day 8.
        """
        question = self._get_lettered(name)
        rows = enumerate(self.rows(name), start=1)
        paragraphs = [[f"Row {number}:", text] for number, text in rows]
        paragraphs += [[f"{letter}.", text] for letter, text in question.options.items()]
        display_paragraphs(*paragraphs, is_markdown=question.is_markdown)

    def check(self, name: str, answer: object) -> None:
        """Record an answer, and display its marks and a hint unless `feedback` is False.

        Parameters
        ----------
        name : str
            The question's name.
        answer : number, array_like, str or callable
            The numbers, letter or function that the question asks for. `...` is a blank.

        Examples
        --------
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.check("function", lambda a, b: (a - a.mean()) @ (b - b.mean()))
        ✓ Right. Marks: 2 of 2.
        >>> sheet.check("slopes", [..., ...])
        Not answered yet. Put your answer in place of the dots.
        """
        question = get_named_item("question", name, self._questions)
        self._answers.pop(name, None)
        try:
            parsed = question.parse_answer(answer)
        except AnswerFormatError as error:
            message = ["Invalid answer format.", str(error)]
            if self._format < 3:
                display_paragraphs(message)
            else:
                self._record_answer(name, build_format_error(str(error)), message)
            return
        if parsed.value is None:
            # No record, so a blank duplicate of the cell cannot override an answer in another.
            advice = parsed.warning or "Put your answer in place of the dots."
            display_paragraphs(["Not answered yet.", advice])
            return
        self._answers[name] = parsed.value
        if not question.is_automatic:
            message = ["Recorded.", "A person marks this answer."]
        elif self._feedback:
            grade = self._grade_answers()[name]
            heading = "✗ Not yet." if grade.hint else "✓ Follows." if grade.followed else "✓ Right."
            marks = f"Marks: {grade.marks} of {question.marks}."
            message = [heading, parsed.warning, grade.hint, grade.detail, marks]
        else:
            formatted = question.format_answer(parsed.value).rstrip(".")
            message = ["Recorded:", f"{formatted}.", parsed.warning]
        self._record_answer(name, parsed.value, message)

    def show_working(self, name: str) -> None:
        """Display the working of a pencil question, with this sheet's numbers.

        Parameters
        ----------
        name : str
            The question's name. An assigned notebook shows no working.

        Examples
        --------
        >>> sheet = Sheet("08")
        Exercises 08: 7 questions, 11 marks.
        >>> sheet.show_working("loo")  # doctest: +ELLIPSIS
        The residual is $e = y - ...
        """
        get_named_item("question", name, self._questions)
        if self._id or self._has_typed_id:
            raise InvalidArgumentError("An assigned notebook shows no working.")
        texts = read_texts(self._assignment)
        for section, text in zip(self._assignment.sections, texts, strict=True):
            if name in section.names:
                workings = render_workings(text, section.generate(self._variant))
                working = workings.get(name, "This question has no pencil working.")
                bundle = MimeBundle({"text/markdown": working, "text/plain": working})
                IPython.display.display(bundle, raw=True, metadata=None)

    def progress(self) -> None:
        """Display the questions with no answer in this session, and the score if `feedback`.

        Examples
        --------
        >>> sheet = Sheet("01")
        Exercises 01: 8 questions, 15 marks.
        >>> sheet.progress()  # doctest: +ELLIPSIS
        No answer checked in this session: 1 (...), 2 (...), ...
        Restarted the kernel, or rerun the first cell? Earlier answers stay in their outputs. ...
        Marks in this session: 0 of 15.
        """
        labels = {
            question.name: f"{number} ({question.title})"
            for number, question in enumerate(self._data.questions, start=1)
        }
        unanswered = ", ".join(labels[name] for name in labels if name not in self._answers)
        invalid = ", ".join(
            labels[n] for n, value in self._answers.items() if get_format_error(value)
        )
        paragraphs = [] if invalid else [["All answered."]]
        if unanswered:  # a kernel cannot read the outputs that an earlier kernel saved
            paragraphs = [["No answer checked in this session:", f"{unanswered}."], RESTART_ADVICE]
            if self._has_typed_id:
                paragraphs.append(CHANGED_ID_ADVICE)
        if invalid:
            paragraphs.append(["Invalid answer format:", f"{invalid}."])
        if self._feedback:
            score = sum(grade.marks for grade in self._grade_answers().values())
            heading = "Marks in this session:" if unanswered else "Marks so far:"
            written = sum(item.marks for item in self._data.questions if not item.is_automatic)
            note = f"A person marks the written answers, for {written} of them." if written else ""
            paragraphs.append([heading, f"{score} of {self._max_score}.", note])
        if self._id:
            paragraphs.append(["Save the notebook", "before you hand it in."])
        display_paragraphs(*paragraphs)

    def _grade_answers(self) -> dict[str, GradeResult]:
        return grade_answers(self._data.questions, self._answers, self._format)

    def _record_answer(self, name: str, value: object, message: list[str]) -> None:
        self._answers[name] = value
        # Execution counts restart with each kernel, so only a timestamp can order the records.
        self._timestamp = max(time.time(), self._timestamp + 0.001)
        fields = {"data": digest} if (digest := self._questions[name].data_digest) else {}
        self._display_record(message, question=name, answer=value, time=self._timestamp, **fields)

    def _display_record(self, paragraph: list[str], **fields: object) -> None:
        """Display `paragraph`. In an assigned notebook, store `fields` in the output's metadata."""
        display_paragraphs(paragraph, metadata=self._id.to_metadata(**fields) if self._id else {})


def load_sheet_assignment(lesson: str, names: Sequence[str], files: str) -> Assignment:
    """Return the assignment with the questions `names`. Only a lesson's have no prefix."""
    advice = "Install your instructor's version of the course, and restart the kernel."
    if any("/" in name for name in names):
        try:
            return restore_assignment(lesson, names, unpack_files(files) if files else {})
        except UnknownNameError as error:
            raise FileFormatError(f"The installed mlr-helpers is too old. {advice}") from error
    assignment = load_lesson(lesson)
    known_names = {name for section in assignment.sections for name in section.names}
    if unknown_names := [name for name in names if name not in known_names]:
        raise FileFormatError(
            f"The installed mlr-helpers lacks the question {unknown_names[0]!r}. {advice}"
        )
    return assignment


def display_paragraphs(
    *paragraphs: list[str], metadata: dict[str, Any] | None = None, is_markdown: bool = False
) -> None:
    """Display each paragraph, a list of sentences, with its first item in bold."""
    pairs = [(heading, " ".join(filter(None, sentences))) for heading, *sentences in paragraphs]
    to_markdown = str if is_markdown else escape_markdown
    markdown = ("**{}** {}".format(*map(to_markdown, pair)).strip() for pair in pairs)
    text = "\n".join(" ".join(pair).strip() for pair in pairs)
    bundle = MimeBundle({"text/markdown": "\n\n".join(markdown), "text/plain": text})
    IPython.display.display(bundle, raw=True, metadata=metadata)
