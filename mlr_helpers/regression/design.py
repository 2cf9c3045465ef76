"""Build the design, the columns of X and y, from a table and a list of predictors."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlr_helpers import errors

from . import validation
from .validation import TableLike

MAX_TERMS = 2_000
BLOCK_CELLS = 2**18  # 2 MB of floats, which fit in the CPU cache

type Factor = tuple[Hashable, Hashable]  # (numeric column, None) or (categorical column, level)


class Term(NamedTuple):
    """One column of X: the product of its factors."""

    name: str
    factors: tuple[Factor, ...]


INTERCEPT = Term("Intercept", ())


@dataclass(frozen=True)
class Design:
    """X and y, stored as the table's own columns, so that a solver can read them in blocks."""

    target: Hashable
    intercept: bool
    terms: list[Term]  # the columns of X, without the intercept
    predictor_columns: dict[Hashable, slice]  # each predictor's columns of X; the intercept counts
    levels: dict[Hashable, list[Hashable]]  # for each categorical column, reference level first
    source: dict[Hashable, pd.Series]  # holding these makes pandas copy before any edit
    values: dict[Hashable, np.ndarray]  # `source` as numbers or level indices
    index: pd.Index  # the labels of the complete rows
    complete_mask: np.ndarray | None  # which rows of the table are complete; None if all are
    weights: pd.Series | None = None  # positive, on `index`, and named after their column if any
    zero_weight_mask: np.ndarray | None = None  # rows of the table; they count as incomplete

    @property
    def x_terms(self) -> list[Term]:
        return [INTERCEPT, *self.terms] if self.intercept else self.terms

    @cached_property
    def xy_terms(self) -> list[Term]:
        return [*self.x_terms, Term(str(self.target), ((self.target, None),))]

    @cached_property
    def names(self) -> list[str]:
        return [term.name for term in self.x_terms]

    @property
    def numeric(self) -> list[Hashable]:
        """The labels of the predictor columns that are not categorical."""
        return [label for label in self.values if label != self.target and label not in self.levels]

    @cached_property
    def root_weights(self) -> np.ndarray:
        """√w. Weighted least squares is OLS on the rows of [X y], each multiplied by its √w."""
        if self.weights is None:
            return np.broadcast_to(1.0, len(self.index))
        return np.sqrt(self.weights.to_numpy())

    def evaluate_term(self, term: Term, rows: slice | np.ndarray = slice(None)) -> np.ndarray:
        """Return the values of `term` in `rows`."""
        factors = [
            self.values[label][rows]
            if level is None
            else (self.values[label][rows] == self.levels[label].index(level)).view(np.int8)
            for label, level in term.factors
        ]
        if len(factors) > 1:
            return reduce(np.multiply, (factor.astype(float, copy=False) for factor in factors))
        return factors[0] if factors else np.ones(len(self.index))[rows]

    def iter_blocks(self, terms: list[Term], shifts: Sequence[Any]) -> Iterator[np.ndarray]:
        """Yield `terms` minus `shifts` as arrays of shape (term_count, block_size).

        Each block overwrites the same buffer.
        """
        n, block_size = len(self.index), 64 * max(64, BLOCK_CELLS // 64 // len(terms))
        buffer = np.empty((len(terms), min(n, block_size)))
        for start in range(0, max(n, 1), block_size):
            rows, block = slice(start, start + block_size), buffer[:, : n - start]
            for term, shift, output in zip(terms, shifts, block, strict=False):
                if term.factors:
                    np.subtract(self.evaluate_term(term, rows), shift, out=output, casting="unsafe")
                else:
                    output.fill(1)
            yield block

    def iter_weighted_blocks(self, shifts: list[Any], padding: int = 0) -> Iterator[np.ndarray]:
        """Yield the blocks of shifted [X y] and `padding` columns of ones, multiplied by √w."""
        start = 0
        for block in self.iter_blocks(
            self.xy_terms + [INTERCEPT] * padding, shifts + [0] * padding
        ):
            if self.weights is not None:
                block *= self.root_weights[start : (start := start + block.shape[1])]
            yield block

    def transform_rows(self, new_rows: TableLike) -> Design:
        """Return the same terms on `new_rows`, whose columns are matched by name."""
        labels = [label for label in self.values if label != self.target]
        source, index, complete_mask = drop_incomplete_rows(validation.to_table(new_rows), labels)
        values = {
            label: encode_known_levels(column, self.levels[label])
            if label in self.levels
            else validation.to_numeric_array(column)
            for label, column in source.items()
        }
        structure = self.target, self.intercept, self.terms, self.predictor_columns, self.levels
        return Design(*structure, source, values, index, complete_mask)


def build_design(
    data: TableLike,
    target: Hashable,
    predictors: Iterable[Hashable],
    intercept: bool = True,
    weights: Any = None,
) -> Design:
    """Validate the columns, drop incomplete rows, and expand categories and products to terms."""
    data, predictors = validation.to_table(data), ensure_list(predictors)
    intercept = validation.to_intercept_flag(intercept)
    groups = list(map(get_labels, predictors))
    labels = [label for group in groups for label in group]
    source, index, complete_mask = drop_incomplete_rows(data, [*labels, target])
    if target in labels:
        raise errors.InvalidArgumentError(f"{target!r} is the target, so it cannot be a predictor.")
    zero_mask = None
    if weights is not None:
        weights = validation.to_weights(data, weights, index)
        zero_mask, positive_mask = weights.to_numpy() == 0, weights.to_numpy() > 0
        if len(index) and not positive_mask.any():
            raise errors.InvalidValueError("There is nothing to fit: no weight is above zero.")
        if not positive_mask.all():
            source, index, complete_mask = drop_incomplete_rows(data, [*source], ~positive_mask)
        weights = weights if complete_mask is None else weights[complete_mask]
    if len(index) == 0:
        empty_labels = [label for label in source if len(data) and data[label].isna().all()]
        cause = f"{errors.format_list(empty_labels)} has no values" if empty_labels else None
        raise errors.InvalidValueError(f"There are no rows to fit: {cause or 'none is complete'}.")

    values, levels = {}, {}
    for label, column in source.items():
        if not validation.is_categorical(column):
            values[label] = validation.to_numeric_array(column)
        elif label != target:
            values[label], levels[label] = validation.encode_categories(column)
        else:
            validation.check_numeric_strings(column, *pd.factorize(column.astype(str)))
            raise errors.InvalidValueError(f"The target {target!r} holds labels, not numbers.")

    terms, slices = expand_terms(groups, levels, intercept)
    columns = dict(zip(predictors, slices, strict=True))
    rows = source, values, index, complete_mask, weights, zero_mask
    design = Design(target, intercept, terms, columns, levels, *rows)
    check_shape(design)
    return design


def ensure_list(predictors: Iterable[Hashable]) -> list[Hashable]:
    """Return `predictors` as a list. A string is one name, not a sequence of characters."""
    is_scalar = isinstance(predictors, str) or not isinstance(predictors, Iterable)
    return [predictors] if is_scalar else list(predictors)


def get_labels(predictor: Hashable) -> tuple:
    """Return the labels of the columns whose product is `predictor`."""
    return predictor if isinstance(predictor, tuple) else (predictor,)


def drop_incomplete_rows(
    data: pd.DataFrame, labels: list[Hashable], excluded_mask: np.ndarray | None = None
) -> tuple[dict[Hashable, pd.Series], pd.Index, np.ndarray | None]:
    """Return the complete rows of the columns `labels`, their index, and their mask in `data`."""
    columns = {label: validation.get_column(data, label) for label in labels}
    validation.check_reader_findings(data, labels)
    masks = [*map(validation.get_missing_mask, columns.values()), excluded_mask]
    if not (missing_masks := [mask for mask in masks if mask is not None]):
        return columns, data.index, None
    complete_mask = ~reduce(np.logical_or, missing_masks)
    complete_rows = data.loc[:, list(columns)].loc[complete_mask]
    return {label: complete_rows[label] for label in columns}, complete_rows.index, complete_mask


def expand_terms(
    groups: list[tuple], levels: dict[Hashable, list], intercept: bool
) -> tuple[list[Term], list[slice]]:
    """Return the terms, and the columns of X that each group (a tuple of labels) expands to.

    A category drops its reference level only if another term, such as the intercept, spans it.
    Otherwise, as in R, it keeps every level, and then spans that term itself.
    """
    spanned: list[Counter] = [*map(Counter, groups), *[Counter()] * intercept] if levels else []
    terms: list[Term] = []
    slices = []
    for group in groups:
        choices = []
        for label in group:
            if label not in levels:
                choices.append([(label, None)])
                continue
            baseline = Counter(group) - Counter([label])
            choices.append([(label, level) for level in levels[label][baseline in spanned :]])
            spanned.append(baseline)
        if len(terms) + prod(map(len, choices)) > MAX_TERMS:
            raise errors.LimitError(
                f"The model would have more than {MAX_TERMS:,} terms, which is the limit. "
                "Use fewer predictors, or merge the rare labels of a category."
            )
        start = intercept + len(terms)
        terms += [Term(format_term_name(factors), factors) for factors in product(*choices)]
        slices.append(slice(start, intercept + len(terms)))
    return terms, slices


def format_term_name(factors: tuple[Factor, ...]) -> str:
    """Return a name such as area, species[Gentoo], area:rooms or x^3."""
    names = [str(label) if level is None else f"{label}[{level}]" for label, level in factors]
    powers = {name: names.count(name) for name in names}
    return ":".join(name if power == 1 else f"{name}^{power}" for name, power in powers.items())


def format_predictor_name(predictor: Hashable) -> str:
    """Return a name such as species, area:species or x^2."""
    return format_term_name(tuple((label, None) for label in get_labels(predictor)))


def resolve_term_name(key: Hashable, terms: list[Term]) -> str:
    """Return the name of the term `key`. A product may be a tuple or "a:b", in any order."""
    name, names = format_predictor_name(key), [term.name for term in terms]
    if name in names:
        return name
    for term in terms:
        if len(term.factors) > 1 and sorted(term.name.split(":")) == sorted(name.split(":")):
            return term.name
    labels = Counter(get_labels(key))
    if dummies := [t.name for t in terms if Counter(label for label, _ in t.factors) == labels]:
        raise errors.UnknownNameError(
            f"{name!r} is categorical, so its terms are named by level: "
            f"{errors.format_list(dummies)}. To test all its levels together, use "
            "compute_anova(kind='partial')."
        )
    raise errors.make_unknown_name_error("term", name, names)


def check_shape(design: Design) -> None:
    """Require at least one term, unique term names, and at least as many rows as terms."""
    names, n = design.names, len(design.index)
    if not names:
        raise errors.InvalidArgumentError("There is nothing to fit: no predictor and no intercept.")
    if len(set(names)) < len(names):
        repeated = errors.format_list(name for name, count in Counter(names).items() if count > 1)
        raise errors.InvalidArgumentError(f"The term {repeated} appears twice. Drop or rename one.")
    if n < len(names):
        causes = [f"{label!r} has {len(levels)} labels" for label, levels in design.levels.items()]
        if design.complete_mask is not None:
            reason = "a missing value" + " or a zero weight" * (design.weights is not None)
            causes.append(f"{len(design.complete_mask) - n} rows have {reason}")
        detail = f" ({'; '.join(causes)})" if causes else ""
        raise errors.InvalidArgumentError(
            f"Too few rows: {len(names)} coefficients need at least {len(names)} rows, and the "
            f"table gives {n}{detail}. Add rows or use fewer predictors."
        )


def encode_known_levels(column: pd.Series, levels: list[Hashable]) -> np.ndarray:
    """Return the index in `levels` of each cell, matched by value or else by its text."""
    codes, labels = pd.factorize(column)
    index_by_level = {level: index for index, level in enumerate(levels)}
    index_by_level = {str(level): index for level, index in index_by_level.items()} | index_by_level
    indices = [index_by_level.get(label, index_by_level.get(str(label), -1)) for label in labels]
    if -1 in indices:
        raise errors.UnknownNameError(
            f"Column {column.name!r} has the label {labels[indices.index(-1)]!r}, which is not in "
            f"the fitted data, so it has no coefficient. Choose from {errors.format_list(levels)}."
        )
    return np.array(indices, dtype=int)[codes]
