"""The report's figures. Each panel is its own image, so that its labels are legible on a phone."""

import io
import warnings
from collections.abc import Callable
from functools import partial

import matplotlib as mpl
import numpy as np
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from matplotlib.legend import Legend

from mlr_helpers import plots
from mlr_helpers.plots.geometry import SurfaceGeometry
from mlr_helpers.plots.view import render_element
from mlr_helpers.plots.view_geometry import build_view_data
from mlr_helpers.regression.model import Model
from mlr_helpers.rendering.resources import encode_data_uri
from mlr_helpers.style import use_course_style

MAX_SLOPE_PLOTS = 9
MAX_VECTOR_MARKERS = 200  # more are rasterized, which keeps the file small
PANEL_WIDTH = 4.7  # inches; a point is then about a pixel on a screen 390 pixels wide


def render_plane(model: Model) -> str:
    """Return the data URI of `plot_plane`."""
    return render_svg(partial(plots.plot_plane, model), 5 if len(model.design.numeric) > 1 else 4)


def render_plane_view(model: Model, image_uri: str, alt: str) -> str:
    """Return the HTML of the rotatable plane, or "" for fewer than two numeric predictors."""
    if len(model.design.numeric) < 2:
        return ""
    element = render_element(build_view_data(SurfaceGeometry(model)), "", alt)
    soup = BeautifulSoup(element, "html.parser")
    soup.select("img")[0]["src"] = image_uri
    return str(soup)


def render_added_variable_plots(model: Model) -> dict[str, str]:
    """Return a data URI by term name, or none for a single term or too many."""
    names = [term.name for term in model.design.terms]
    if not model.residual_df or not 1 < len(names) <= MAX_SLOPE_PLOTS:
        return {}
    return {name: render_svg(partial(plots.plot_added_variable, model, name)) for name in names}


def render_diagnostic_plots(model: Model) -> dict[str, str]:
    """Return the data URI of each panel of `plot_diagnostics`."""
    return {
        "residuals": render_svg(partial(plots.plot_residuals, model, trend=True)),
        "quantiles": render_svg(partial(plots.plot_normal_quantiles, model)),
        "spread": render_svg(partial(plots.plot_spread, model)),
        "influence": render_svg(partial(plots.plot_influence, model)),
    }


def render_svg(draw: Callable[..., object], height: float = 3.7) -> str:
    """Return `draw(ax)` as an SVG data URI. Labels are text, so the browser can show any script."""
    with mpl.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        mpl.rcdefaults()
        use_course_style()
        mpl.rc("svg", fonttype="none", hashsalt="report")
        mpl.rc("axes", titlesize=12)
        figure = Figure((PANEL_WIDTH, height))  # without pyplot, no window or notebook shows it
        draw(figure.add_subplot())
        if (ax := figure.axes[0]).name != "3d":
            for collection in ax.collections:
                marker_count = len(np.asarray(collection.get_offsets()))
                collection.set_rasterized(marker_count > MAX_VECTOR_MARKERS)
        # A tight box grows around a long note or legend, which the figure's edge would cut off.
        options: dict = {
            "dpi": 150,
            "metadata": {"Date": None},
            "bbox_inches": "tight",
            "bbox_extra_artists": [
                *figure.get_default_bbox_extra_artists(),
                *figure.findobj(Legend),
            ],
            "pad_inches": 0.03,
        }
        figure.savefig(file := io.BytesIO(), format="svg", **options)
    return encode_data_uri("image/svg+xml", file.getvalue())
