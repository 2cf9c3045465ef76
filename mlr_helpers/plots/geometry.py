"""Coordinates of the fitted surfaces, points and residuals, independent of matplotlib.

A model may have more predictors than a plot has axes. The others are held at reference values,
and each point is adjusted so that its distance from the surface is still its residual.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from mlr_helpers.errors import InvalidArgumentError, format_list, make_unknown_name_error
from mlr_helpers.regression.design import ensure_list
from mlr_helpers.regression.model import Model, check_model
from mlr_helpers.regression.summary import format_number

from .labels import format_label
from .sampling import MAX_POINTS, format_sample_note, sample_row_indices

MAX_SURFACES = 6
MAX_POINTS_3D = 800
ROW_AXIS_LABEL = "Observations, in order"

type Coefficients = Sequence[float] | Mapping[str, float] | pd.Series | np.ndarray


class LevelSurface(NamedTuple):
    """The surface for one category level, and the sampled rows of that level."""

    grid: list[np.ndarray]  # one array for each horizontal axis
    grid_values: np.ndarray
    coordinates: list[np.ndarray]
    fitted_values: np.ndarray
    adjusted_targets: np.ndarray


class SurfaceGeometry:
    """The role of each predictor in a surface plot.

    `over` names the horizontal axes, `group_column` is the category with one surface for each of
    its `levels`, and `held_values` maps every other predictor to its reference value.
    """

    def __init__(self, model: Model, over: Iterable[Hashable] | None = None) -> None:
        check_model(model)
        design = model.design
        self.model, self.over = model, select_axis_columns(model, over)
        candidates = (c for c, levels in design.levels.items() if len(levels) <= MAX_SURFACES)
        self.group_column = group = next(candidates if self.over else iter(design.levels), None)
        self.levels = [None] if group is None else design.levels[group]
        self.codes = np.zeros(model.n_used, int) if group is None else design.values[group]
        held = [c for c in [*design.numeric, *design.levels] if c not in [*self.over, group]]
        self.held_values = {column: get_reference_value(model, column) for column in held}
        degrees = (sum(c in self.over for c, _ in term.factors) for term in design.terms)
        self.is_planar = all(degree <= 1 for degree in degrees)
        self.columns = [get_float_column(model, column) for column in self.over]
        limit = MAX_POINTS_3D if len(self.over) == 2 else MAX_POINTS
        self.rows = sample_row_indices(model.residuals.to_numpy(), *self.columns, max_count=limit)

    @cached_property
    def fitted_surfaces(self) -> list[LevelSurface]:
        return self.compute_surfaces()

    def compute_surfaces(self, guess: np.ndarray | None = None) -> list[LevelSurface]:
        """Return one surface per level, for the coefficients `guess` or else the fitted ones."""
        level_count = len(self.levels)
        grids = [self.build_grid(self.codes == code) for code in range(level_count)]
        grid_size = grids[0][0].size if self.over else 1
        codes, coordinates = self.codes[self.rows], [column[self.rows] for column in self.columns]

        # A single predict call covers every grid and every row, for any number of levels.
        inputs: dict[Hashable, Any] = dict(self.held_values)
        for k, column in enumerate(self.over):
            inputs[column] = np.concatenate([*(grid[k].ravel() for grid in grids), coordinates[k]])
        all_codes = np.concatenate([np.repeat(np.arange(level_count), grid_size), codes])
        if self.group_column is not None:
            inputs[self.group_column] = pd.Series(self.levels, dtype=object).to_numpy()[all_codes]
        table = pd.DataFrame(inputs, pd.RangeIndex(len(all_codes)))
        predicted = self.model.predict(table).to_numpy()
        if guess is not None:
            difference = guess - self.model.coefficients.to_numpy()
            predicted = predicted + self.model.design_matrix(table).to_numpy() @ difference
        *grid_values, fitted = np.split(predicted, grid_size * np.arange(1, level_count + 1))
        targets = fitted + compute_residuals(self.model, guess)[self.rows]

        surfaces = []
        for code, (grid, values) in enumerate(zip(grids, grid_values, strict=True)):
            mask, values = codes == code, values.reshape(grid[0].shape if grid else -1)
            points = [coordinate[mask] for coordinate in coordinates]
            surfaces.append(LevelSurface(grid, values, points, fitted[mask], targets[mask]))
        return surfaces

    def build_grid(self, mask: np.ndarray) -> list[np.ndarray]:
        """Return a mesh over the range of the rows in `mask`. Curves are not extrapolated."""
        count = 101 if len(self.over) == 1 else 9 if self.is_planar else 25
        ticks = []
        for x in self.columns:
            low, high = x[mask].min(), x[mask].max()
            margin = 0.04 * (np.ptp(x) or abs(low) or 1) if self.is_planar or low == high else 0
            ticks.append(np.linspace(low - margin, high + margin, count))
        return list(np.meshgrid(*ticks))

    @property
    def shape_name(self) -> str:
        """What is drawn, such as "plane", or "lines" if there is one for each level."""
        names = [("mean", "mean"), ("curve", "line"), ("surface", "plane")][len(self.over)]
        return names[self.is_planar] + "s" * (len(self.levels) > 1)

    @property
    def target_label(self) -> str:
        return f"{self.model.target}{', adjusted' * bool(self.held_values)}"

    def collect_notes(self) -> list[str]:
        """Return sentences that state the held values and the sample size."""
        levels, held, notes = self.model.design.levels, self.held_values.items(), []
        means = {c: format_number(value, 4) for c, value in held if c not in levels}
        modes = {c: value for c, value in held if c in levels}
        for statistic, values in [("mean", means), ("most frequent level", modes)]:
            pairs = [f"{format_label(c, 30)} = {format_label(values[c], 30)}" for c in values]
            listing = ", ".join(pairs) if len(pairs) <= 4 else f"{len(pairs)} other predictors"
            reference = f"its {statistic}" if len(pairs) == 1 else f"their {statistic}s"
            notes.append(f"Held at {reference}: {listing}." if pairs else "")
        notes.append("The points are adjusted to match." if held else "")
        return [*notes, format_sample_note(self.rows, self.model.n_used)]


def select_axis_columns(model: Model, over: Iterable[Hashable] | None) -> list[Hashable]:
    """Validate `over`, which defaults to the first two numeric predictors."""
    numeric = model.design.numeric
    if over is None:
        return numeric[:2]
    for column in (columns := ensure_list(over)):
        if column not in numeric:
            raise make_unknown_name_error("numeric predictor", column, numeric)
    if not 1 <= len(set(columns)) == len(columns) <= 2:
        choices = format_list(numeric)
        raise InvalidArgumentError(f"`over` takes one or two different columns from {choices}.")
    return columns


def get_float_column(model: Model, column: Hashable) -> np.ndarray:
    return model.design.values[column].astype(float, copy=False)


def get_reference_value(model: Model, column: Hashable) -> Any:
    """Return the mean of a numeric column, or the mode of a categorical one."""
    if column in model.design.levels:
        return model.design.levels[column][np.bincount(model.design.values[column]).argmax()]
    return float(get_float_column(model, column).mean())


def validate_coefficients(model: Model, coefficients: Coefficients | None) -> np.ndarray | None:
    """Return `coefficients` as an array in term order. A mapping is matched by term name."""
    if coefficients is None:
        return None
    names = model.design.names
    try:
        if isinstance(coefficients, Mapping | pd.Series):
            by_name = dict(coefficients)
            coefficients = [by_name.pop(name) for name in names] + list(by_name.values())
        guess = np.array(coefficients, dtype=float)
    except KeyError, TypeError, ValueError:
        guess = np.array([])
    if guess.shape == (len(names),) and np.isfinite(guess).all():
        return guess
    raise InvalidArgumentError(f"`coefficients` takes one number for each of {format_list(names)}.")


def compute_residuals(model: Model, guess: np.ndarray | None) -> np.ndarray:
    """Return y − X·guess, or the model's residuals if `guess` is None."""
    residuals = model.residuals.to_numpy()
    if guess is not None:
        for term, difference in zip(model.design.x_terms, model.coefficients - guess, strict=True):
            residuals = residuals + difference * model.design.evaluate_term(term).astype(float)
    return residuals


def concatenate_z_values(surfaces: list[LevelSurface]) -> np.ndarray:
    """Return the vertical coordinate of every grid node and every point."""
    return np.concatenate([np.append(s.grid_values, s.adjusted_targets) for s in surfaces])
