"""Run a question file's cells without a kernel, and fill in its pencil working."""

import io
import re
from collections.abc import Iterable
from contextlib import redirect_stdout
from numbers import Real
from typing import Any

import numpy as np
lazy import pandas as pd

from .cells import Cell, SectionText
from .part_data import PartData, get_named_item
from .question_files import QuestionFile
from .questions import Question
from .variants import Part

# The modules that a question file's cells may use without importing them.
IMPORTS = {
    "plt": "import matplotlib.pyplot as plt",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "stats": "from scipy import stats",
    "mlr": "import mlr_helpers as mlr",
}
# {{expression}} or {{expression:format}}. An outer pair of braces, as in \frac{{{a}}}{2}, is TeX's.
PLACEHOLDER_PATTERN = re.compile(r"\{\{(?!\{)(.+?)(?::(\.\df|\.\dfp|p|sum))?\}\}", re.DOTALL)


class SilentSheet(PartData):
    """The sheet of one part, under local names. `check` stores its argument in `answers`."""

    def __init__(self, part: Part) -> None:
        super().__init__(part)
        self.answers: dict[str, object] = {}

    @property
    def _questions(self) -> dict[str, Question]:
        return {question.local_name: question for question in self._data.questions}

    def check(self, name: str, answer: object) -> None:
        self.answers[get_named_item("question", name, self._questions).name] = answer


def create_namespace(part: Part) -> dict[str, Any]:
    """Return the variables that exist before the first cell of a question file."""
    namespace = {"sheet": SilentSheet(part), "display": lambda *_: None}
    exec("\n".join(f"lazy {line}" for line in IMPORTS.values()), namespace)
    return namespace


def run_cells(cells: Iterable[Cell | None], namespace: dict[str, Any], file: QuestionFile) -> None:
    """Run the code cells among `cells` in `namespace`, and discard what they print."""
    for cell in cells:
        if cell and cell.cell_type == "code":
            with file.locate_errors(cell.source), redirect_stdout(io.StringIO()):
                exec(cell.source, namespace)


def render_workings(text: SectionText, part: Part) -> dict[str, str]:
    """Return the Markdown of each question's pencil working, for the numbers of `part`."""
    names = {item.name for item in text.questions if item.working}
    for question in reversed(part.questions):
        names.update(question.needs if question.name in names else [])
    namespace, workings = create_namespace(part), {}
    run_cells(text.introduction if names else [], namespace, text.file)
    for item in text.questions:
        if item.name in names:
            run_cells([*item.prompt, item.answer], namespace, text.file)
        if item.working:
            workings[item.name] = fill_template(item.working, namespace, text.file)
    return workings


def fill_template(template: str, namespace: dict[str, Any], file: QuestionFile) -> str:
    def evaluate_placeholder(match: re.Match[str]) -> str:
        with file.locate_errors(match[1]):
            return format_value(eval(f"({match[1]})", namespace), match[2] or "")

    return PLACEHOLDER_PATTERN.sub(evaluate_placeholder, template)


def format_value(value: Any, spec: str = "") -> str:
    """Return `value` as text. `spec` is ".2f", "p" (parenthesize a negative), both or "sum"."""
    if spec == "sum":
        return " + ".join(map(format_value, np.ravel(value))).replace("+ -", "- ")
    if isinstance(value, pd.DataFrame):
        rows: list[Any] = [list(value), ["--:"] * value.shape[1], *value.to_numpy(dtype=object)]
        lines = ("| " + " | ".join(map(format_value, row)) + " |" for row in rows)
        return re.sub(r"(?<=\| )-(?=\d)", "−", "\n".join(lines))
    if not isinstance(value, Real):
        return str(value)
    if decimals := spec.removesuffix("p"):
        text = f"{float(value):z{decimals}}"
    else:  # four decimals, or four significant digits of a small number
        rounded = round(float(value), 12) + 0.0
        text = np.format_float_positional(rounded, 4, fractional=abs(rounded) >= 1, trim="-")
    return f"({text})" if spec.endswith("p") and text.startswith("-") else text
