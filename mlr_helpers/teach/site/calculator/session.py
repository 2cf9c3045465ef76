"""Answer the page's requests with the package's own derivations.

A request is the page's state, which calculator.js documents. Each typed number has a key in its
"entries", such as "level", "at:X1", "sum:xtx:0:1" or "value:b1". An error has its field's key.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import lru_cache
from typing import Any

from mlr_helpers.derivation.decimals import parse_number
from mlr_helpers.derivation.hand import derive_by_hand
from mlr_helpers.derivation.normal import derive_normal_equation
from mlr_helpers.derivation.problem import build_problem
from mlr_helpers.derivation.steps import Derivation
from mlr_helpers.derivation.sums import derive_from_sums
from mlr_helpers.errors import DataError

from .paste import Table, normalize_number, read_paste

type Json = dict[str, Any]

# Most requests change only the reader's own values, so the table and the steps are cached.
read_cached_paste = lru_cache(maxsize=1)(read_paste)


def handle_request(request_json: str) -> str:
    """Return the table as read, the model, the steps and the verdict, up to the first error."""
    session = Session(json.loads(request_json))
    with session.report_error("source"):
        session.calculate()
    return json.dumps(session.response, default=float)


class Session:
    def __init__(self, state: Json) -> None:
        self.state, self.decimal_mark = state, "."
        self.response: Json = {"errors": {}}

    @contextmanager
    def report_error(self, key: str) -> Iterator[None]:
        """Record a DataError as the message of the field `key`, and leave the block."""
        try:
            yield
        except DataError as error:
            self.response["errors"][key] = [error.diagnostic.code, error.diagnostic.cause]

    def read_entry(self, key: str) -> str | None:
        """Return the number in the field `key` in Python's syntax. None is blank or invalid."""
        if text := self.state["entries"].get(key, "").strip():
            with self.report_error(key):
                return normalize_entry(text, self.decimal_mark, key.startswith("value:"))
        return None

    def calculate(self) -> None:
        is_table = self.state["source"] == "table"
        arguments = self.read_table() if is_table else self.read_sums()
        at = {name: self.read_entry(f"at:{name}") for name in self.response["model"]["inputs"]}
        with self.report_error("level"):
            level = float(parse_number(self.read_entry("level") or 95, "level"))
            if not 0 < (level := level if level < 1 else level / 100) < 1:
                raise DataError("The level must lie between 0 and 100, such as 95.")
        if self.response["errors"] or not arguments:
            return
        arguments |= {"at": at if at and all(at.values()) else None, "level": level}
        with self.report_error("model" if is_table else "source"):
            work, self.response["work"] = derive_steps(json.dumps(arguments))
            self.check_values(work)

    def read_table(self) -> Json:
        table = self.response["table"] = read_cached_paste(**self.state["paste"])
        self.decimal_mark = table.decimal_mark
        model = self.response["model"] = select_model(table, self.state["model"])
        used = [x for x in table.columns if x.name in (model["response"], *model["inputs"])]
        if problem := next((column.problem for column in used if column.problem), None):
            raise DataError(problem, code="cell")
        return model | {"columns": {column.name: column.cells for column in used}}

    def read_sums(self) -> Json | None:
        """Return None while a required sum is blank. XᵀX needs only one of its two triangles."""
        intercept, count = self.state["model"]["intercept"], self.state["predictorCount"]
        self.response["model"] = {"inputs": [f"X{j + 1}" for j in range(count)]}
        indices, read = range(1 - intercept, count + 1), self.read_entry
        xtx = [
            [read(f"sum:xtx:{i}:{j}") or read(f"sum:xtx:{j}:{i}") for j in indices] for i in indices
        ]
        xty, n = [read(f"sum:xty:{i}") for i in indices], None if intercept else read("sum:n")
        sums = {
            "xtx": xtx,
            "xty": xty,
            "yty": read("sum:yty"),
            "n": int(n) if n and n.isdigit() else n,
        }
        return {"sums": sums, "intercept": intercept} if all(map(all, [xty, *xtx])) else None

    def check_values(self, work: Derivation) -> None:
        """Add the verdict on the reader's values, which are checked in the order of typing."""
        shapes = {quantity.name: quantity.shape for quantity in work.list_quantities()}
        entries = self.state["entries"]
        names = [
            key.split(":")[1]
            for key in entries
            if key.startswith("value:") and entries[key].strip()
        ]
        values = {
            name: build_array(f"value:{name}", shapes[name], self.read_entry)
            for name in dict.fromkeys(names)
            if name in shapes
        }
        if values and not self.response["errors"]:
            result = work.check_values(**values)
            verdicts = {
                name: verdict._asdict() | {"text": result.describe_verdict(name)}
                for name, verdict in result.verdicts.items()
            }
            summary = {"summary": result.render_summary().text, "firstError": result.first_error}
            self.response["verdict"] = summary | {"values": verdicts}


def build_array(key: str, shape: tuple[int, ...], read: Callable[[str], str | None]) -> Any:
    return (
        [build_array(f"{key}:{i}", shape[1:], read) for i in range(shape[0])]
        if shape
        else read(key)
    )


def normalize_entry(text: str, decimal_mark: str, keeps_percent: bool) -> str:
    """Return a typed number or fraction in Python's syntax. `decimal_mark` is the table's."""
    point, comma = (normalize_number(text, mark) for mark in ".,")
    if point and comma and "," in text and decimal_mark != ",":
        raise DataError(f"{text} can be {point} or {comma}. Type one of those.")
    number = (comma if "," in text else None) or point or comma or text.removesuffix("%")
    try:
        parse_number(number, "")
    except DataError:
        raise DataError(f"{text!r} is not a number. Type one such as -2.75 or -11/4.") from None
    return number + "%" * (keeps_percent and text.endswith("%"))


def select_model(table: Table, model: Json) -> Json:
    """Return the reader's choices that apply to `table`, with defaults for the others."""
    if len(names := [column.name for column in table.columns if column.is_numeric]) < 2:
        raise DataError("A regression needs two columns of numbers.", code="separator")
    response = model["response"] if model["response"] in names else names[0]
    candidates = [name for name in names if name != response]
    terms = {name: [name] for name in candidates if name not in model["excluded"]}
    products = [factors for factors in model["products"] if set(factors) <= set(candidates)]
    terms |= {f"{a}²" if a == b else f"{a} × {b}": [a, b] for a, b in products}
    allows_hand = model["intercept"] and 0 < len(terms) <= 2
    return {
        "response": response,
        "numericNames": names,
        "candidates": candidates,
        "terms": [*terms.items()],
        "inputs": [name for name in candidates if any(name in term for term in terms.values())],
        "intercept": model["intercept"],
        "allowsHand": allows_hand,
        "method": model["method"] if allows_hand else "matrices",
    }


@lru_cache(maxsize=1)
def derive_steps(arguments_json: str) -> tuple[Derivation, Json]:
    """Return the derivation, and what the page displays of it."""
    arguments, plot = json.loads(arguments_json), None
    at, intercept, level = (arguments[key] for key in ("at", "intercept", "level"))
    if sums := arguments.get("sums"):
        work = derive_from_sums(**sums, at=at and [*at.values()], intercept=intercept, level=level)
    else:
        cells, target = arguments["columns"], arguments["response"]
        rows = [row for row in zip(*cells.values(), strict=True) if None not in row]
        columns = {name: [Fraction(row[i]) for row in rows] for i, name in enumerate(cells)}
        at = at and {name: Fraction(parse_number(text, name)) for name, text in at.items()}
        terms, dropped_count = dict(arguments["terms"]), len(cells[target]) - len(rows)
        problem = build_problem(columns, target, terms, at, intercept, level, dropped_count)
        derive = derive_by_hand if arguments["method"] == "hand" else derive_normal_equation
        work = derive(problem, inference=True)
        plot = {"columns": [*columns.items()], "theta": problem.theta}
        plot |= {"fitted": problem.fitted, "residuals": problem.residuals}
    quantities = [quantity._asdict() for quantity in work.list_quantities()]
    return work, {"steps": [x.markdown for x in work.steps], "quantities": quantities, "plot": plot}
