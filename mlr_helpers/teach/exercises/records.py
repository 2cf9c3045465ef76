"""The metadata of an assigned notebook and of its outputs. Each is {"mlr": {...}}, with

    everywhere:        format, lesson, student_id, variant
    the notebook:      questions, feedback, worked, content
    the Sheet's cell:  questions
    each check:        question, answer, time, data

`lesson` is the assignment's id. `questions` lists the names of the questions that the copy was
given; format 1 lacks it. In a class handout's own metadata, `student_id` is empty and `variant` is
the class key.

Format 3 adds `content`, a digest of the handout's text; `data`, a digest of the data of an
instructor's own question; and the answer {"format_error": message}.

No mark is stored. Assigned notebooks must be graded the same in every later release: to change
this schema or the marking rules, increment FORMAT and keep supporting the earlier formats.
"""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

FORMAT = 3
CHECK_PATTERN = re.compile(r"""\bsheet\.check\(\s*["']([^"'\n]+)["']""")
# A format 1 or 2 copy that lists no questions was given these, even if a student deleted a cell.
FORMAT_1_QUESTIONS = {
    "01": "sums slopes intercept slip function meaning plot separate",
    "02": "products theta inside smudged plot dependent function perfect",
    "03": "digits cancellation slip plot function method condition scaling",
    "04": "standardised omitted plot function added confounder cause",
    "05": "dummies baseline trap function plot turning slip trial",
    "06": "error slip p plot function intervals bootstrap",
    "07": "leverage cook function patterns normal robust influence action",
    "08": "rmse loo plot outside leak function folds",
    "09": "function plot reading predictors rows slip slope conclusion",
    "10": "table partial conclusion sequential interaction lack function trial",
    "11": "aic likelihood cp search lasso inference function split",
    "12": "line interval pagan watson tests markov function sales",
}


@dataclass(frozen=True)
class AssignmentId:
    """The lesson, student and variant of a notebook. The field names are the stored keys."""

    lesson: str
    student_id: str
    variant: str
    format: int = FORMAT

    def to_metadata(self, **extra_fields: object) -> dict[str, Any]:
        return {"mlr": asdict(self) | extra_fields}


def parse_metadata(node: object) -> tuple[AssignmentId, dict[str, Any]] | None:
    """Return the id and all the fields in an untrusted notebook or output, if they are valid."""
    match node:
        case {"metadata": {"mlr": dict(fields)}}:
            match [fields.get(key) for key in ("lesson", "student_id", "variant", "format")]:
                case [str(lesson), str(student_id), str(variant), int(version)]:
                    return AssignmentId(lesson, student_id, variant, version), fields
    return None


def build_format_error(message: str) -> dict[str, str]:
    """Return the recorded form of an answer that could not be parsed."""
    return {"format_error": message}


def get_format_error(recorded: object) -> str:
    """Return the message in the untrusted JSON value `recorded`, or "" for any other answer."""
    return str(recorded.get("format_error", ""))[:300] if isinstance(recorded, dict) else ""


def hash_data(value: object) -> str:
    return hashlib.sha256(json.dumps(canonicalize_value(value)).encode()).hexdigest()[:16]


def canonicalize_value(value: Any) -> Any:
    """Return JSON data with numbers at six significant digits, identical on every machine."""
    if isinstance(value, Real):
        # The offset moves rounding noise away from zero, and short decimals away from ties.
        return f"{(float(value) + 0.0123456789) * 1.0000314159:.6g}"
    if isinstance(value, Mapping):
        return [[str(key), canonicalize_value(item)] for key, item in value.items()]
    if hasattr(value, "__array__"):
        return canonicalize_value(value.__array__().tolist())
    if isinstance(value, list | tuple | range):
        return [canonicalize_value(item) for item in value]
    return str(value)
