"""`mlr fit`: from a file to a regression table, JSON or a report."""

import argparse
import json
import re
import sys
from collections.abc import Hashable
from dataclasses import fields, replace
from itertools import combinations
from math import isfinite
from pathlib import Path
from typing import Any

import numpy as np

from mlr_helpers.errors import DataError, InvalidArgumentError, InvalidValueError, Suggestion
from mlr_helpers.io import ReadOptions, Table
from mlr_helpers.io.number_parsing import contains_name
from mlr_helpers.io.table import match_name, read_file
from mlr_helpers.regression.model import Model, fit
from mlr_helpers.regression.validation import is_categorical
from mlr_helpers.teach.predictors import choose_predictors
lazy from mlr_helpers.derivation import by_hand, normal_equation
lazy from mlr_helpers.teach.report import write_report

from .messages import format_diagnostic, format_flag

MAX_CROSSED_FACTORS = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    description = "a text table, a workbook or a Stata file; - for standard input"
    add("file", type=Path, metavar="FILE", help=description)
    add("--target", required=True, metavar="Y", help="the response: the column to predict")
    description = "columns, products (a:b), a*b for a b a:b, or powers (x^2)"
    add(
        "--predictors",
        nargs="+",
        metavar="X",
        help=f"{description}; by default, all usable columns",
    )
    add("--weights", metavar="W", help="a column of weights, proportional to 1/variance")
    add("--no-intercept", action="store_true", help="fit through the origin")
    add("--anova", action="store_true", help="add the analysis of variance table")
    add("--steps", action="store_true", help="add the worked steps, in exact arithmetic")
    add("--json", action="store_true", help="print the fit as JSON")
    add("--report", type=Path, metavar="OUT.html", help="write a report that works offline")
    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", help="a worksheet's name, or its position counting from 1")
    add("--encoding", help="for text that is not Unicode or Western European, such as cp1251")
    add("--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark: . or ,")
    add("--separator", metavar="CHARACTER", help='between cells, such as ";" or tab')
    add("--header", type=int, metavar="LINE", help="the line of column names; 0 if there is none")
    as_list: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
    add("--missing", **as_list, metavar="TEXT", help="more cells that mean no value, such as -999")
    add("--categories", **as_list, metavar="X", help="columns of labels, kept exactly as typed")
    add("--numbers", **as_list, metavar="X", help="columns in which every number is real as typed")
    description = "lines, ranges such as 14-20, hidden or totals"
    add("--skip-rows", **as_list, metavar="LINE", help=f"rows to leave out: {description}")
    add("--keep-rows", **as_list, metavar="LINE", help=f"rows that are data: {description}")


def run_command(arguments: argparse.Namespace) -> None:
    file, report = arguments.file, arguments.report
    if report and report.exists() and file.exists() and report.samefile(file):
        raise InvalidArgumentError(f"The report would overwrite {file.name}. Choose another name.")
    if arguments.steps and arguments.weights:
        raise InvalidArgumentError("--steps derives an unweighted fit. Omit --steps or --weights.")
    options = ReadOptions(**{f.name: getattr(arguments, f.name) for f in fields(ReadOptions)})
    data = read_file(sys.stdin.buffer if str(file) == "-" else file, options)
    location, notes = data.findings.location, list(map(format_diagnostic, data.findings.notes))
    try:
        model, excluded = _fit_model(data, arguments)
        anova = model.compute_anova() if arguments.anova else None
        steps = _format_steps(model) if arguments.steps else None
    except DataError as error:
        error.diagnostic = replace(error.diagnostic, location=error.diagnostic.location or location)
        error.__notes__ = notes  # the reader's decisions may be the cause
        raise

    notes += [f"Column {name!r} was left out: it {reason}." for name, reason in excluded.items()]
    zero_weight_rows = model.zero_weight_rows
    incomplete_rows = model.rows_left_out.difference(zero_weight_rows)
    for rows, reason in [(incomplete_rows, "missing value"), (zero_weight_rows, "zero weight")]:
        if len(rows):
            notes.append(f"{replace(location, rows=rows.tolist())}: left out for a {reason}.")
    if report:
        title = None if str(file) == "-" else file.name
        write_report(model, report, data, excluded, title, format_option=format_flag)
        notes.append(f"The report is in {report}.")
    if arguments.json:
        print(_serialize_model(model, anova, steps))
        sys.stderr.writelines(f"{note}\n" for note in notes + model.notes)
    else:
        sections = [steps, model, anova, "\n".join(notes) or None]
        print(*(section for section in sections if section is not None), sep="\n\n")


def _fit_model(data: Table, arguments: argparse.Namespace) -> tuple[Model, dict[Hashable, str]]:
    """Return the model, and the reason for each column that was excluded by default."""
    target, intercept = _find_numeric_column(data, arguments.target), not arguments.no_intercept
    weights = arguments.weights and _find_numeric_column(data, arguments.weights)
    excluded: dict[Hashable, str] = {}
    if arguments.predictors:
        predictors = _parse_predictors(arguments.predictors, list(data.columns))
    else:
        predictors, excluded = choose_predictors(data, target, intercept=intercept, weights=weights)
    for predictor in predictors:
        for name in predictor if isinstance(predictor, tuple) else [predictor]:
            _check_column(data, str(name))
    return fit(data, target, predictors, intercept, weights=weights), excluded


def _find_numeric_column(data: Table, text: str) -> str:
    """Return the column that matches `text`, which must hold numbers."""
    try:
        _check_column(data, name := match_name(text, data.columns))
    except DataError as error:
        cause, suggestions = error.diagnostic.cause, error.diagnostic.suggestions
        if error.diagnostic.code == "unknown_name" and contains_name(data.iloc[:100, 0], text):
            cause += " The table seems to be transposed: put the names in the top row."
        suggestions = [s for s in suggestions if s.option != "categories"]
        error.diagnostic = replace(error.diagnostic, cause=cause, suggestions=suggestions)
        raise
    if is_categorical(data[name]):
        line: Any = data[name].first_valid_index()
        cause = f"{data[name][line]!r} is not a number. The target and the weights must be numbers."
        location = replace(data.findings.location, rows=[line], column=name)
        raise InvalidValueError(cause, location, code="categorical_target")
    return name


def _parse_predictors(texts: list[str], names: list[str]) -> list[Hashable]:
    """Return the distinct predictors in order. A product is a tuple, and a*b is a, b and a:b."""
    products: dict[tuple[str, ...], tuple[str, ...]] = {}
    for text in texts:
        parts = [text] if contains_name(names, text) else text.replace("**", "^").split("*")
        if len(parts) > MAX_CROSSED_FACTORS:
            raise InvalidArgumentError(f"Cross at most {MAX_CROSSED_FACTORS} columns with *.")
        crossed = [_parse_factors(part, names) for part in parts]
        for size in range(1, len(crossed) + 1):
            for factors in (sum(subset, ()) for subset in combinations(crossed, size)):
                products.setdefault(tuple(sorted(factors)), factors)
    return [factors if factors[1:] else factors[0] for factors in products.values()]


def _parse_factors(text: str, names: list[str]) -> tuple[str, ...]:
    """Return the column named `text`, or else the factors of a product such as a:b or x^2."""
    try:
        return (match_name(text, names),)
    except DataError:
        if set(re.split(", *", text.strip(","))) <= set(names):
            raise InvalidArgumentError("Separate the predictors with spaces, not commas.") from None
        if not re.search(r".[:^].", text):
            raise
    factors = []
    for part in text.split(":"):
        match = re.fullmatch(r"(.+)\^([1-9]\d?)", part)
        name, power = match.groups() if match else (part, 1)
        factors += [match_name(name, names)] * int(power)
    return tuple(factors)


def _check_column(data: Table, name: str) -> None:
    """Raise an error that names the line, if the column cannot be fitted."""
    data.check_columns([name])
    if (column := data[name]).dtype == float and (is_infinite := np.isinf(column)).any():
        cause = f"'{column[line := is_infinite.idxmax()]}' is infinite."
        cause += " A log of zero or a division by zero does this. Correct or empty the cell."
        suggestion = Suggestion("To leave such rows out", "missing", [str(column[line])])
        location = replace(data.findings.location, rows=[line], column=name)
        raise InvalidValueError(cause, location, [suggestion], "infinite")


def _format_steps(model: Model) -> str:
    """Return the derivation from `by_hand` where that applies, or else from `normal_equation`."""
    problem, inference = (model.data, model.target, model.predictors), model.residual_df > 0
    if model.intercept and len(model.design.terms) <= 2:
        return str(by_hand(*problem, inference=inference))
    return str(normal_equation(*problem, intercept=model.intercept, inference=inference))


def _serialize_model(model: Model, anova: Any, steps: str | None) -> str:
    """Return strict JSON, which has no NaN: an undefined statistic is null."""

    def encode_float(value: float) -> float | None:
        return value if isfinite(value) else None

    def encode_series(values: Any) -> dict[str, float | None]:
        return {label: encode_float(value) for label, value in values.items()}

    result: dict[str, Any] = {
        "coefficients": encode_series(model.coefficients),
        "standard_errors": encode_series(model.standard_errors),
        "r_squared": encode_float(model.r_squared),
        "n_used": model.n_used,
    }
    if anova is not None:
        result["anova"] = {name: encode_series(row) for name, row in anova.to_dict("index").items()}
    if steps is not None:
        result["steps"] = steps
    return json.dumps(result, indent=2)
