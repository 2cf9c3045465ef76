"""Parse the text of a question file: the cells below its generator, the same for every variant."""

import re
from collections.abc import Mapping
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache

lazy import jupytext
lazy from nbformat import NotebookNode

from mlr_helpers.errors import format_list

from .assignment import Assignment, Section
from .question_files import QuestionFile
from .questions import Numbers, Question

type Cell = NotebookNode  # an alias is lazy, but a dataclass evaluates its annotations

SELF_STUDY_TAG = "self-study"  # on cells that are true only of the course's practice notebook
ROLE_TYPES = {"answer": "code"} | dict.fromkeys(["working", "explanation", "rubric"], "markdown")
CELL_KEYS = {"question", "tags", "alt", "data"}
# What Jupytext and JupyterLab add.
EDITOR_KEYS = {"lines_to_next_cell", "cell_marker", "deletable", "editable", "jupyter", "slideshow"}
STATIC_PATTERN = re.compile(r"\{\{\s*(decimals|number)\b\s*(.*?)\s*\}\}")
# The solution's markers, and the check with everything below it.
SCAFFOLD_PATTERN = re.compile(r"^.*(BEGIN|END) SOLUTION.*\n?|^sheet\.check\((?s:.*)", re.MULTILINE)
DECIMAL_WORDS = ["a whole number", "one decimal place"] + [
    f"{word} decimal places" for word in ("two", "three", "four", "five", "six")
]


@dataclass
class QuestionText:
    """`working` is a template for `render_workings`. `answer` is None for a written answer."""

    name: str
    number: int
    heading: str
    prompt: list[Cell] = field(default_factory=list)
    answer: Cell | None = None
    working: str = ""
    explanation: list[Cell] = field(default_factory=list)
    rubric: str = ""

    @property
    def solution_code(self) -> str:
        return SCAFFOLD_PATTERN.sub("", self.answer.source).strip() if self.answer else ""


@dataclass
class SectionText:
    file: QuestionFile
    introduction: list[Cell]
    questions: list[QuestionText]


def read_texts(assignment: Assignment) -> list[SectionText]:
    """Return the text of each section, with the questions numbered straight through."""
    numbers = {item.name: number for number, item in enumerate(assignment.questions, start=1)}
    questions = {question.name: question for question in assignment.questions}
    texts = []
    for section in assignment.sections:
        groups = deepcopy(group_cells(section.file))
        items = [
            build_question_text(section, questions[name], groups[local_name], numbers)
            for name, local_name in zip(section.names, section.local_names, strict=True)
        ]
        if any(pop_role(cell, section.file) for cell in groups[""]):
            raise section.file.make_error("A tagged cell is above the first question's cell.")
        texts.append(SectionText(section.file, groups[""], items))
    return texts


@cache
def group_cells(file: QuestionFile) -> dict[str, list[Cell]]:
    """Return the cells by the name of their question. The introduction's key is ""."""
    with file.locate_errors():
        cells = jupytext.reads(file.cells_source, "py:percent").cells
    groups: dict[str, list[Cell]] = {"": []}
    name = ""
    for cell in cells:
        for key in cell.metadata.keys() - CELL_KEYS:  # a misspelt key could publish a solution
            if key not in EDITOR_KEYS:
                raise file.make_error(
                    f"The marker of the cell {cell.source[:40]!r} has {cell.metadata[key]!r}. "
                    'After `# %%` or `# %% [markdown]`, write only question="name", tags=["tag"], '
                    'alt="text" or data=["name"].'
                )
            del cell.metadata[key]
        name = str(cell.metadata.pop("question", name))
        groups.setdefault(name, []).extend([cell] if cell.source.strip() else [])
    if groups.keys() != {"", *(names := [question.name for question in file.questions])}:
        raise file.make_error(
            f"`generate` returns the questions {format_list(names)}. Each of them, and no other, "
            f'needs a cell that starts with `# %% [markdown] question="{names[0]}"` or the like.'
        )
    return groups


def build_question_text(
    section: Section, question: Question, cells: list[Cell], numbers: Mapping[str, int]
) -> QuestionText:
    def fill_placeholder(match: re.Match[str]) -> str:
        kind, argument = match.groups()
        if kind == "number" and section.prefix + argument in question.needs:
            return str(numbers[section.prefix + argument])
        if kind == "decimals" and (words := describe_decimals(question, argument)):
            return words
        raise section.file.make_error(
            f"{match[0]} is invalid in {question.local_name!r}. `number` takes a name from "
            "`needs`. `decimals` takes a label from `key`, unless all have the same decimals."
        )

    number, marks = numbers[question.name], f"{question.marks} mark{'s' * (question.marks != 1)}"
    text = QuestionText(question.name, number, f"Question {number}: {question.title} ({marks})")
    for cell in cells:
        if cell.cell_type == "markdown":
            cell.source = STATIC_PATTERN.sub(fill_placeholder, cell.source)
        match pop_role(cell, section.file):
            case "answer" if text.answer is None:
                text.answer = cell
            case "answer":
                raise section.file.make_error(f"{question.local_name!r} has two answer cells.")
            case "working":
                text.working = f"{text.working}\n\n{cell.source}".strip()
            case "rubric":
                text.rubric = f"{text.rubric}\n\n{cell.source}".strip()
            case "explanation":
                text.explanation.append(cell)
            case _:
                text.prompt.append(cell)
    if (text.answer is None) == question.is_automatic:
        raise section.file.make_error(
            f"{question.local_name!r} {'needs a' if question.is_automatic else 'must have no'} "
            'cell that starts with `# %% tags=["answer"]`.'
        )
    return text


def pop_role(cell: Cell, file: QuestionFile) -> str | None:
    """Remove and return the cell's role. A misspelt tag could publish a solution, so it raises."""
    tags = cell.metadata.pop("tags", [])
    if SELF_STUDY_TAG in tags:
        cell.metadata["tags"] = [SELF_STUDY_TAG]
    match [tag for tag in tags if tag != SELF_STUDY_TAG]:
        case [] if "BEGIN SOLUTION" not in cell.source:
            return None
        case [role] if ROLE_TYPES.get(role) == cell.cell_type:
            return role
    raise file.make_error(
        f"The cell that starts with {cell.source[:40]!r} has a wrong or missing tag. A solution is "
        'a code cell with tags=["answer"]. A Markdown cell may have the tag "working", '
        '"explanation" or "rubric".'
    )


def describe_decimals(question: Question, label: str) -> str | None:
    """Return words such as "two decimal places" for the value `label`, or for all if it is ""."""
    if not isinstance(question, Numbers):
        return None
    pairs = zip(question.key, question.get_decimal_counts(len(question.key)), strict=True)
    if len(counts := {count for key, count in pairs if label in ("", key)}) != 1:
        return None
    count = counts.pop()
    return DECIMAL_WORDS[count] if count in range(len(DECIMAL_WORDS)) else f"{count} decimal places"
