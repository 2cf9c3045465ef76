"""Parse the terms that `mlr fit` takes, such as price, log(area), a*b and x^2."""

import re
from collections.abc import Hashable
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from mlr_helpers.errors import DataError, InvalidArgumentError, InvalidValueError, Suggestion
from mlr_helpers.io import Table
from mlr_helpers.io.number_parsing import contains_name
from mlr_helpers.io.source import format_ranges
from mlr_helpers.io.table import match_name
from mlr_helpers.regression.validation import is_categorical

MAX_CROSSED_FACTORS = 10
LOGARITHM = re.compile(r"\s*(ln|log\d*)\s*\((.+)\)\s*", re.IGNORECASE)


class TermParser:
    """Each logarithm is added to `data` as a column. `logarithms` maps its name to its argument."""

    def __init__(self, data: Table) -> None:
        self.data, self.logarithms = data, dict[Hashable, Hashable]()

    def parse_predictors(self, texts: list[str]) -> list[Hashable]:
        """Return the distinct predictors in order. A product is a tuple; a*b is a, b and a:b."""
        products: dict[tuple[str, ...], tuple[str, ...]] = {}
        for text in texts:
            parts = self._split_term(text, "*")
            if len(parts) > MAX_CROSSED_FACTORS:
                raise InvalidArgumentError(f"Cross at most {MAX_CROSSED_FACTORS} columns with *.")
            crossed = list(map(self._parse_factors, parts))
            for size in range(1, len(crossed) + 1):
                for factors in (sum(subset, ()) for subset in combinations(crossed, size)):
                    products.setdefault(tuple(sorted(factors)), factors)
        return [factors if factors[1:] else factors[0] for factors in products.values()]

    def _split_term(self, text: str, operator: str) -> list[str]:
        """Split `text` at each `operator` outside parentheses, unless it is a column's name."""
        if contains_name(self.data, text):
            return [text]
        return re.split(rf"[{operator}](?![^(]*\))", text.replace("**", "^"))

    def _parse_factors(self, text: str) -> tuple[str, ...]:
        """Return the column named `text`, or else the factors of a product such as a:b or x^2."""
        if "," in text and set(re.split(", *", text.strip(","))) <= set(self.data):
            raise InvalidArgumentError("Separate the predictors with spaces, not commas.")
        factors = []
        for part in self._split_term(text, ":"):
            match = not contains_name(self.data, part) and re.fullmatch(r"(.+)\^([1-9]\d?)", part)
            name, power = match.groups() if match else (part, 1)
            factors += [self.parse_column(name)] * int(power)
        return tuple(factors)

    def parse_column(self, text: str) -> str:
        """Return the column that matches `text`, adding it if it is a logarithm."""
        if contains_name(self.data, text) or not (match := LOGARITHM.fullmatch(text)):
            return match_name(text, self.data.columns)
        if match[1][3:]:
            cause = f"Write log({match[2]}), the natural logarithm. A base only rescales the slope."
            raise InvalidArgumentError(cause)
        column = self.data[source := self.parse_numeric_column(match[2])]
        if (name := f"log({source})") in self.data and name not in self.logarithms:
            raise InvalidArgumentError(
                f"The file has its own column {name!r}. Use it, or rename it."
            )
        if lines := column.index[column.astype(float) <= 0].tolist():
            cause = f"{column[lines[0]]:g} is not positive, so it has no logarithm."
            cause += f" Correct it, or fit {source!r} without a logarithm."
            suggestion = Suggestion("If that is not data", "skip_rows", format_ranges(lines))
            raise self._make_error(
                cause, lines, source, "not_positive", [suggestion][len(lines) > 20 :]
            )
        self.data[name], self.logarithms[name] = np.log(column.astype(float)), source
        return name

    def parse_numeric_column(self, text: str) -> str:
        """Return the column that matches `text`, which must hold numbers."""
        try:
            self.check_column(name := self.parse_column(text))
        except DataError as error:
            cause, suggestions = error.diagnostic.cause, error.diagnostic.suggestions
            if error.diagnostic.code == "unknown_name" and contains_name(
                self.data.iloc[:100, 0], text
            ):
                cause += " The table seems to be transposed: put the names in the top row."
            suggestions = [s for s in suggestions if s.option != "categories"]
            error.diagnostic = replace(error.diagnostic, cause=cause, suggestions=suggestions)
            raise
        if is_categorical(column := self.data[name]):
            line: Any = column.first_valid_index()
            cause = f"{column[line]!r} is not a number, as a target, weight or logarithm needs."
            codes = [Suggestion("To use the codes of its labels", "numbers", [name])]
            has_codes = name in self.data.findings.labeled_columns
            raise self._make_error(cause, [line], name, "categorical_target", codes * has_codes)
        return name

    def check_column(self, name: Any) -> None:
        """Raise an error that names the line, if the column cannot be fitted."""
        self.data.check_columns([name])
        if (column := self.data[name]).dtype == float and (is_infinite := np.isinf(column)).any():
            cause = f"'{column[line := is_infinite.idxmax()]}' is infinite."
            cause += " A log of zero or a division by zero does this. Correct or empty the cell."
            suggestion = Suggestion("To leave such rows out", "missing", [str(column[line])])
            raise self._make_error(cause, [line], name, "infinite", [suggestion])

    def _make_error(self, cause: str, lines: list, name: str, code: str, advice: list) -> DataError:
        location = replace(self.data.findings.location, rows=lines, column=name)
        return InvalidValueError(cause, location, advice, code)
