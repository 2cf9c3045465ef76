"""Describe each coefficient in a sentence, as a comparison between observations, not as a cause."""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlr_helpers.regression import inference
from mlr_helpers.regression.design import Factor, Term
from mlr_helpers.regression.model import Model, check_model, is_perfect_fit
from mlr_helpers.regression.summary import round_to_trusted
from mlr_helpers.text import format_quantity

type Contrast = tuple[str, str]  # the conditions for a level and for the reference level
type Logarithms = Mapping[Hashable, Hashable]  # a column of natural logarithms, to its quantity


def describe_slopes(model: Model, logarithms: Logarithms | None = None) -> dict[str, str]:
    """Return a sentence for each term except the intercept, with its 95% confidence interval.

    The interval is on the scale of the sentence. An exact fit has no intervals. A slope that
    depends on another predictor is quoted at its median, unless 0 is inside that predictor's range.

    Parameters
    ----------
    model : Model
    logarithms : mapping, optional
        The columns that hold natural logarithms, each with the name of its quantity, such as
        ``{"log(area)": "area"}``. Their sentences speak in per cent.

    Returns
    -------
    dict of term name to str
        Plain text.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> sentence = describe_slopes(mlr.fit(mlr.load("eight_points"), "y", ["X2"]))["X2"]
    >>> print(sentence.replace(" (", "\\n("))
    The predicted y is 4.893 lower for each extra unit of X2
    (95% confidence interval: 2.9 to 6.89 lower).
    """
    describer = TermDescriber(model, logarithms)
    return {term.name: describer.describe_term(term).format_text() for term in model.design.terms}


def describe_intercept(model: Model) -> str:
    """Return the sentence for the intercept, with its 95% confidence interval."""
    if not model.intercept:
        return "The model has no intercept."
    return TermDescriber(model).describe_term(model.design.x_terms[0]).format_text()


class Wording(NamedTuple):
    """A sentence whose number, `convert(estimate)`, goes between `prefix` and `suffix`."""

    prefix: str
    suffix: str = ""
    is_difference: bool = False  # the sign is written as "higher" or "lower"
    convert: Callable[[float], float] = float  # increasing, so it also converts an interval
    unit: str = ""

    def format_value(self, value: float, digits: int, margin: float) -> str:
        text = format_quantity(abs(value) if self.is_difference else value, digits, margin)
        direction = f" {'lower' if value < 0 else 'higher'}" if self.is_difference else ""
        return text + self.unit + direction


class Statement(NamedTuple):
    """An estimate and the ends of its interval, in the units of `wording`."""

    wording: Wording
    lower: float
    estimate: float
    upper: float

    def format_text(self) -> str:
        wording, margin = self.wording, min(self.estimate - self.lower, self.upper - self.estimate)
        estimate = wording.format_value(self.estimate, 4, margin)
        text = (
            f"{wording.prefix[0].upper()}{wording.prefix[1:]} {estimate} {wording.suffix}".rstrip()
        )
        if not self.lower < self.upper:
            return f"{text}."
        start, end = (wording.format_value(value, 3, margin) for value in (self.lower, self.upper))
        if wording.is_difference and not self.includes_zero:  # one direction: "568 to 954 lower"
            start, end = (end, start) if self.upper < 0 else (start, end)
            start = start.split()[0]
        return f"{text} (95% confidence interval: {start} to {end})."

    @property
    def includes_zero(self) -> bool:
        return self.lower < 0 <= self.upper


class TermDescriber:
    def __init__(self, model: Model, logarithms: Logarithms | None = None) -> None:
        check_model(model)
        self.model, self.design, self.logarithms = model, model.design, logarithms or {}
        self.y = f"the predicted {model.target}"
        # The terms that one predictor expands to have the same columns, and share references.
        self.references: dict[tuple, dict[Hashable, Hashable]] = {}
        for term in self.design.terms:
            initial = {c: self.design.levels[c][0] for c, v in term.factors if v is not None}
            references = self.references.setdefault(_get_term_columns(term), initial)
            for column, level in term.factors:
                if level is not None and level == references.get(column):
                    del references[column]  # the first level has a term, so there is no reference
            references.update({c: False for c in _get_term_columns(term) if self.is_boolean(c)})

    def is_boolean(self, column: Hashable) -> bool:
        return self.design.source[column].dtype.kind == "b"

    @cached_property
    def margin_scale(self) -> float:
        """t·s for a 95% confidence interval, or 0 if the fit is exact."""
        if not self.model.residual_df or is_perfect_fit(self.model):
            return 0
        return inference.compute_critical_t(0.95, self.model.residual_df) * self.model.residual_sd

    def choose_typical_value(self, column: Hashable) -> float:
        """Return 0 if it is in the column's range, or else the median, rounded to stay central."""
        values = self.design.values[column].astype(float)
        if values.min() <= 0 <= values.max() or not np.ptp(values):
            return 0
        return round(float(np.median(values)), 1 - math.floor(math.log10(np.ptp(values))))

    def compute_multiplier(self, term: Term, other: Term, varied: Counter, fixed: dict) -> float:
        """Return the multiple of `other`'s coefficient in the comparison that `term` stands for.

        That is its Taylor coefficient at `fixed`, or NaN if it depends on an unfixed level.
        """
        own_levels, levels, factors = dict(term.factors), dict(other.factors), []
        if not varied <= (powers := Counter(_get_term_columns(other))):
            return 0
        for column, power in powers.items():
            level, order = levels[column], varied[column]
            if level is None:
                factors.append(math.comb(power, order) * fixed.get(column, 0) ** (power - order))
            elif order:
                reference = self.design.levels[column][0]
                factors.append((level == own_levels[column]) - (level == reference))
            else:
                factors.append(fixed[column] == level if column in fixed else math.nan)
        return math.prod(factors) if all(factors) else 0

    def describe_term(self, term: Term) -> Statement:
        references = self.references.get(_get_term_columns(term), {})
        numeric = [c for c, level in term.factors if level is None and c not in references]
        contrasts = [
            (f"where {c} is {True if level is None else level}", f"where it is {references[c]}")
            for c, level in term.factors
            if c in references
        ]
        within = [(c, level) for c, level in term.factors if c not in {*numeric, *references}]
        varied = Counter(_get_term_columns(term)) - Counter(column for column, _ in within)
        fixed = self.find_conditions(term, varied, within)
        multipliers = np.eye(1, len(self.design.names), self.design.names.index(term.name))[0]
        if fixed and varied:
            columns = [column for column in fixed if column not in self.design.levels]
            typical = fixed | {c: v for c in columns if (v := self.choose_typical_value(c))}
            if typical != fixed:
                row = [
                    self.compute_multiplier(term, t, varied, typical) for t in self.design.x_terms
                ]
                if np.isfinite(row).all():
                    fixed, multipliers = typical, np.array(row, dtype=float)
        solution = self.model.solution
        value = float(multipliers @ solution.coefficients)
        margin = self.margin_scale * math.hypot(*multipliers @ solution.covariance_factor)
        wording = self.choose_wording(numeric, contrasts, value)
        if fixed is None or wording is None:
            caveat = "this term cannot change while the others stay fixed, so read it with them"
            wording = Wording(f"{caveat}: {self.y} includes", f"times {term.name}")
        else:
            clauses = self.describe_conditions(term, fixed, varied, within)
            wording = wording._replace(prefix=", ".join([*clauses, wording.prefix]))
        values = (wording.convert(value + sign * margin) for sign in (-1, 0, 1))
        return Statement(wording, *(round_to_trusted(value, solution) for value in values))

    def describe_conditions(
        self, term: Term, fixed: dict, varied: Counter, within: list[Factor]
    ) -> list[str]:
        """Return the clauses that say what is held constant, and at which values."""
        mentioned = {*_get_term_columns(term), *fixed, self.design.target}
        others = [str(self.logarithms.get(c, c)) for c in self.design.source if c not in mentioned]
        clauses = []
        if others and varied:
            names = _join_with_and(others) if len(others) <= 3 else "values of the other predictors"
            clauses.append(f"among observations with the same {names}")
        if len(fixed) > len(within) + 4 and not varied:
            conditions = [f"{c} is {level}" for c, level in within]
            if not all(map(self.is_boolean, self.design.numeric)):
                conditions.append("every numeric predictor is 0")
            if any(c in references for references in self.references.values() for c in fixed):
                conditions.append(
                    f"every {'other ' * bool(within)}category is at its reference level"
                )
            clauses.append("where " + _join_with_and(conditions))
        elif fixed:
            conditions = [
                f"{c} is {v if c in self.design.levels or not v else format_quantity(v, 15)}"
                for c, v in fixed.items()
            ]
            clauses.append("where " + _join_with_and(conditions))
        return clauses

    def find_conditions(
        self, term: Term, varied: Counter, within: list[Factor]
    ) -> dict[Hashable, Hashable] | None:
        """Return the column values at which no other term varies, or None if there are none."""
        fixed = dict(within)
        for columns, references in self.references.items():
            if columns == _get_term_columns(term) or not varied <= Counter(columns):
                continue
            extra = Counter(columns) - varied
            zeros = {c: references[c] for c in extra if c in references and c not in dict(within)}
            zeros = {c: 0 for c in extra if c not in self.design.levels} | zeros
            if not zeros:
                return None
            fixed |= zeros
        return fixed

    def choose_wording(
        self, numeric: list, contrasts: list[Contrast], value: float
    ) -> Wording | None:
        match numeric, contrasts:
            case [], []:
                return Wording(f"{self.y} is")
            case [x], [] if any(columns.count(x) > 1 for columns in self.references):
                return Wording(f"the curve of {self.y} has a slope of", f"per unit of {x}")
            case [x, z], [] if x == z:
                shape = f"the curve of {self.y} bends {'down' if value < 0 else 'up'}"
                prefix = f"{shape}: its slope changes at a rate of"
                return Wording(prefix, f"per unit of {x}", convert=lambda b: 2 * b)  # (bx²)″ = 2b
            case [x], [] if x in self.logarithms:
                suffix = f"for each 1% increase in {self.logarithms[x]}"
                return self.describe_difference(suffix, step=math.log(1.01))
            case [x], []:
                return self.describe_difference(f"for each extra unit of {x}")
            case [], [contrast]:
                return self.describe_difference(" than ".join(contrast))
            case [x], [contrast]:
                subject, suffix = f"the slope of {x}", " than ".join(contrast)
            case [x, z], [] if all(max(map(c.count, numeric)) < 2 for c in self.references):
                subject, suffix = f"the slope of {x}", f"for each extra unit of {z}"
            case [], [(level, reference), contrast]:
                subject = f"the difference in {self.y} (that {level} minus that {reference})"
                suffix = " than ".join(contrast)
            case _:
                return None
        return Wording(f"{subject} is", suffix, is_difference=True)

    def describe_difference(self, suffix: str, step: float = 1) -> Wording:
        """Return the wording for the change in the response over a `step` of one term."""
        if (quantity := self.logarithms.get(self.model.target)) is None:
            return Wording(f"{self.y} is", suffix, True, lambda b: b * step)
        prefix = f"the predicted {quantity} is"
        return Wording(prefix, suffix, True, lambda b: 100 * math.expm1(min(b * step, 700)), "%")


def _get_term_columns(term: Term) -> tuple[Hashable, ...]:
    return tuple(column for column, _ in term.factors)


def _join_with_and(parts: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
