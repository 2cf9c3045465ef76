"""The points, the fitted surface, and each residual as a vertical segment between them."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
lazy from matplotlib.axes import Axes
lazy from matplotlib.lines import Line2D

from mlr_helpers.regression.model import Model, check_model
from mlr_helpers.regression.summary import format_number
from mlr_helpers.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY

from .axes import create_figure, get_or_create_axes, unpack_axes
from .geometry import (
    ROW_AXIS_LABEL,
    Coefficients,
    LevelSurface,
    SurfaceGeometry,
    compute_residuals,
    concatenate_z_values,
    validate_coefficients,
)
from .labels import add_note, format_label, set_level_ticks
from .residuals import draw_guess_residuals, plot_residuals
from .sampling import MAX_STEM_POINTS, compute_jitter_positions, get_scatter_style, get_stem_style
lazy from .axes_3d import draw_surface_3d, pad_wide_tick_labels, style_3d_axes

LEVEL_STYLES = list(zip([BLUE, ORANGE, GREEN, PURPLE, SKY, GREY], "o^sDvP", strict=True))
MAX_LEGEND_WIDTH = 56  # characters
ELEVATION = 18
AZIMUTHS = (-60, -35, -125, -150)  # by preference; from behind, a rising plane appears to fall


def plot_plane(
    model: Model,
    ax: Axes | None = None,
    over: Iterable[Hashable] | None = None,
    coefficients: Coefficients | None = None,
) -> Axes:
    """Draw the points, the fitted surface and each residual.

    A category of up to six levels gets one surface per level. Other predictors are held at their
    means (a category, at its mode), and the points are adjusted to match. In a weighted fit, a
    point's area increases with its weight.

    Parameters
    ----------
    model : Model
        The result of `fit`.
    ax : matplotlib.axes.Axes, optional
        The Axes to draw on. Empty Axes of the wrong projection are replaced.
    over : sequence of hashable, optional
        One or two numeric predictors for the horizontal axes. By default, the first two.
    coefficients : sequence of float or mapping, optional
        Coefficients to draw instead of the fitted ones, in term order or by term name.

    Returns
    -------
    matplotlib.axes.Axes
        3D for two horizontal axes, otherwise 2D.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> model = mlr.fit(mlr.load("eight_points"), "y", ["X1", "X2"])
    >>> mlr.plot_plane(model).get_title()
    'The fitted plane and the residuals'
    >>> mlr.plot_plane(model, over=["X2"]).get_ylabel()
    'y, adjusted'
    """
    geometry, guess = SurfaceGeometry(model, over), validate_coefficients(model, coefficients)
    axes = configure_axes(geometry, ax)
    draw_surfaces(geometry, axes, guess)
    return axes


def plot_fit(
    model: Model,
    ax: Iterable[Axes] | None = None,
    over: Iterable[Hashable] | None = None,
    coefficients: Coefficients | None = None,
) -> np.ndarray:
    """Draw `plot_plane` and `plot_residuals` side by side.

    Parameters
    ----------
    model : Model
        The result of `fit`.
    ax : pair of matplotlib.axes.Axes, optional
        The Axes to draw on. By default a new figure is created.
    over : sequence of hashable, optional
        One or two numeric predictors for the horizontal axes. By default, the first two.
    coefficients : sequence of float or mapping, optional
        Coefficients to draw instead of the fitted ones, in term order or by term name.

    Returns
    -------
    numpy.ndarray of shape (2,)
        The Axes of the surface and of the residuals.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> model = mlr.fit(mlr.load("eight_points"), "y", ["X1", "X2"])
    >>> [ax.get_title() for ax in mlr.plot_fit(model, coefficients=[181.5, 0, 0])]
    ['Guessed plane: RSS 5442', 'Residuals of the guess']
    """
    check_model(model)
    guess = validate_coefficients(model, coefficients)
    axes = create_figure((11, 5.2)).subplots(1, 2, width_ratios=(1.3, 1)) if ax is None else ax
    left, right = unpack_axes(axes, 2)
    left, right = plot_plane(model, left, over, coefficients), get_or_create_axes(right)
    if guess is None:
        plot_residuals(model, right)
    else:
        add_note(right, draw_guess_residuals(right, model, compute_residuals(model, guess)))
    return np.array([left, right])


def configure_axes(geometry: SurfaceGeometry, ax: Any) -> Any:
    """Return Axes with the labels, legend and view angle, none of which depends on a guess."""
    over = geometry.over
    ax = get_or_create_axes(ax, is_3d=len(over) == 2)
    target_label = format_label(geometry.target_label, 30, max_lines=2)
    if len(over) == 2:
        style_3d_axes(ax, [*(format_label(name, 20, max_lines=2) for name in over), target_label])
        surfaces = geometry.fitted_surfaces
        ax.view_init(ELEVATION, choose_azimuth(surfaces))
        pad_wide_tick_labels(ax, [*geometry.columns, concatenate_z_values(surfaces)])
    elif over:
        ax.set(xlabel=format_label(over[0], 48), ylabel=target_label)
    elif geometry.group_column is not None:
        ax.set(xlabel=format_label(geometry.group_column), ylabel=target_label)
        set_level_ticks(ax, geometry.levels)
    else:
        ax.set(xlabel=ROW_AXIS_LABEL, ylabel=target_label, xticks=[])
    for axis, column in zip((ax.xaxis, ax.yaxis), geometry.columns, strict=False):
        if ((column == 0) | (column == 1)).all():
            axis.set_ticks([0, 1])
    if geometry.group_column is not None and over:
        add_legend(geometry, ax)
    weight_note = "" if geometry.model.weights is None else "Larger points have more weight."
    add_note(ax, *geometry.collect_notes(), weight_note)
    return ax


def choose_azimuth(surfaces: list[LevelSurface]) -> int:
    """Return the azimuth for a view from just above the plane, which shows each residual's sign."""
    z_values = concatenate_z_values(surfaces)
    if (z_range := np.ptp(z_values)) <= 1e-9 * np.abs(z_values).max():
        return AZIMUTHS[0]
    z = max(surfaces, key=lambda surface: len(surface.fitted_values)).grid_values / z_range
    normal = np.array([(z[:, 0] - z[:, -1]).mean(), (z[0] - z[-1]).mean(), 1])
    azimuths, elevation = np.radians(AZIMUTHS), np.radians(ELEVATION)
    horizontal = normal[0] * np.cos(azimuths) + normal[1] * np.sin(azimuths)
    cosines = (np.cos(elevation) * horizontal + np.sin(elevation)) / np.linalg.norm(normal)
    return AZIMUTHS[np.argmin(abs(cosines - 0.36) + 0.015 * np.arange(len(AZIMUTHS)))]


def draw_surfaces(geometry: SurfaceGeometry, ax: Any, guess: np.ndarray | None) -> None:
    """Draw the surfaces for the coefficients `guess`, or else for the fitted ones."""
    surfaces = geometry.fitted_surfaces if guess is None else geometry.compute_surfaces(guess)
    count = len(geometry.rows)
    areas, codes = compute_marker_areas(geometry), geometry.codes[geometry.rows]
    if not geometry.over:
        style = {} if areas is None else {"s": areas[np.argsort(codes, kind="stable")]}
        draw_levels(ax, surfaces, get_scatter_style(count) | style)
    else:
        for code, surface in enumerate(surfaces):
            color, marker = LEVEL_STYLES[code]
            stem_style = get_stem_style(count, RED if len(surfaces) == 1 else color)
            point_style = {**get_scatter_style(count, color), "marker": marker, "zorder": 4}
            if areas is not None:
                point_style["s"] = areas[codes == code]
            if len(geometry.over) == 2:
                draw_surface_3d(ax, surface, stem_style, point_style, count <= MAX_STEM_POINTS)
            else:
                (grid,), grid_values, (x,), fitted, targets = surface
                ax.plot(grid, grid_values, color=color, linewidth=2.2, zorder=5)
                ax.vlines(x, fitted, targets, **stem_style)
                ax.scatter(x, targets, **point_style)

    shape = geometry.shape_name
    if guess is None:
        ax.set_title(f"The fitted {shape} and the residuals")
    else:
        residuals = geometry.model.design.root_weights * compute_residuals(geometry.model, guess)
        name = "RSS" if areas is None else "weighted RSS"
        ax.set_title(f"Guessed {shape}: {name} {format_number(residuals @ residuals, 5)}")


def compute_marker_areas(geometry: SurfaceGeometry) -> np.ndarray | None:
    """Return areas proportional to the sampled weights, within legible limits, or None for OLS."""
    if geometry.model.weights is None:
        return None
    weights = geometry.model.weights.to_numpy()[geometry.rows]
    median_area = get_scatter_style(len(weights))["s"]
    return median_area * np.clip(weights / np.median(weights), 0.25, 4)


def draw_levels(ax: Axes, surfaces: list[LevelSurface], point_style: dict) -> None:
    """Draw a model without numeric predictors: jittered points around each level's fitted value."""
    _, level_values, _, fitted, targets = zip(*surfaces, strict=True)
    codes = np.arange(len(surfaces))
    x, y = compute_jitter_positions(codes.repeat(list(map(len, fitted)))), np.concatenate(targets)
    ax.hlines(np.ravel(level_values), codes - 0.4, codes + 0.4, BLUE, linewidth=2.2, zorder=5)
    ax.vlines(x, np.concatenate(fitted), y, **get_stem_style(len(x), RED))
    ax.scatter(x, y, zorder=4, **point_style)


def add_legend(geometry: SurfaceGeometry, ax: Any) -> None:
    labels = [format_label(level, 24) for level in geometry.levels]
    handles = [Line2D([], [], color=c, marker=m) for c, m in LEVEL_STYLES[: len(labels)]]
    if ax.name == "3d":
        spacing = {"borderaxespad": 0, "columnspacing": 1, "handlelength": 1.5, "fontsize": "small"}
        column_count = min(3, MAX_LEGEND_WIDTH // (max(map(len, labels)) + 4))
        legend = ax.legend(
            handles, labels, loc="upper center", ncols=column_count, frameon=False, **spacing
        )
        legend.set_in_layout(False)  # or a legend wider than the Axes would shrink them further
    else:
        ax.legend(handles, labels, title=format_label(geometry.group_column, 24))
