"""`mlr fit`: from a file to a regression table, JSON or a report."""

import argparse
import json
import sys
from collections.abc import Hashable
from dataclasses import fields, replace
from math import isfinite
from pathlib import Path
from typing import Any

from mlr_helpers.errors import DataError, InvalidArgumentError
from mlr_helpers.io import ReadOptions
from mlr_helpers.io.table import read_file
from mlr_helpers.regression.design import get_labels
from mlr_helpers.regression.model import Model, fit
from mlr_helpers.teach.predictors import fit_usable_columns
lazy from mlr_helpers.derivation import derive_model
lazy from mlr_helpers.teach.report import write_report
lazy from mlr_helpers.teach.sentences import describe_slopes

from .messages import format_diagnostic, format_flag
from .terms import LOGARITHM, TermParser


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    description = "a text table, a workbook or a Stata file; - for standard input"
    add("file", type=Path, metavar="FILE", help=description)
    add("--target", required=True, metavar="Y", help='the column to predict, or "log(y)"')
    description = "columns, products (a:b), a*b for a b a:b, powers (x^2) or logarithms (log(x))"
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
    options = ReadOptions(**{f.name: getattr(arguments, f.name) for f in fields(ReadOptions)})
    if logarithm := LOGARITHM.fullmatch(arguments.target):
        options = replace(options, target=logarithm[2])
    data = read_file(sys.stdin.buffer if str(file) == "-" else file, options)
    location, notes = data.findings.location, list(map(format_diagnostic, data.findings.notes))
    parser = TermParser(data)
    try:
        model, excluded = _fit_model(parser, arguments)
        anova = model.compute_anova() if arguments.anova else None
        steps = str(derive_model(model, model.residual_df > 0)) if arguments.steps else None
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
        settings: dict[str, Any] = {"format_option": format_flag, "logarithms": parser.logarithms}
        write_report(model, report, data, excluded, title, **settings)
        notes.append(f"The report is in {report}.")
    if arguments.json:
        print(_serialize_model(model, anova, steps))
        sys.stderr.writelines(f"{note}\n" for note in notes + model.notes)
    else:
        slopes = describe_slopes(model, parser.logarithms) if parser.logarithms else {}
        sections = [
            steps,
            model,
            "\n".join(slopes.values()) or None,
            anova,
            "\n".join(notes) or None,
        ]
        print(*(section for section in sections if section is not None), sep="\n\n")


def _fit_model(parser: TermParser, arguments: Any) -> tuple[Model, dict[Hashable, str]]:
    """Return the model, and the reason for each column that was excluded by default."""
    data, intercept = parser.data, not arguments.no_intercept
    target = parser.parse_numeric_column(arguments.target)
    weights = arguments.weights and parser.parse_numeric_column(arguments.weights)
    response = parser.logarithms.get(target, target)
    model, excluded = None, dict[Hashable, str]()
    if arguments.predictors:
        predictors = parser.parse_predictors(arguments.predictors)
    else:
        usable = data.drop(columns=list(parser.logarithms.values()))
        model, predictors, excluded = fit_usable_columns(usable, target, None, intercept, weights)
    for name in (name for predictor in predictors for name in get_labels(predictor)):
        if parser.logarithms.get(name, name) == response:
            raise InvalidArgumentError(f"{response!r} is the target, so it cannot be a predictor.")
        parser.check_column(name)
    return model or fit(data, target, predictors, intercept, weights=weights), excluded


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
