"""The course's colors and matplotlib settings, and the notebook display of a figure."""

import sys
from typing import Any

lazy import matplotlib as mpl
lazy from IPython import get_ipython
lazy from IPython.core.pylabtools import print_figure
lazy from matplotlib.figure import Figure
lazy from matplotlib.rcsetup import cycler

from .kernel import register_run_order_hint
lazy from .figure_snapshot import serialize_figure

# The Okabe-Ito palette, which is distinguishable with every common color vision deficiency.
BLUE = "#0072B2"
ORANGE = "#E69F00"
GREEN = "#009E73"
RED = "#D55E00"
PURPLE = "#CC79A7"
SKY = "#56B4E9"
GREY = "#666666"


def use_course_style() -> None:
    """Set matplotlib's `rcParams` to the course's colors and sizes.

    In a notebook, each figure is also saved with a text snapshot of its contents, and a
    NameError suggests running the cells above.

    Examples
    --------
    >>> import matplotlib as mpl
    >>> import mlr_helpers as mlr
    >>> with mpl.rc_context():
    ...     mlr.use_course_style()
    ...     print(mpl.rcParams["font.size"])
    12.0
    """
    mpl.rc("figure", figsize=(7, 4.2), dpi=100, titlesize=14, titleweight="bold")
    mpl.rc("figure.constrained_layout", use=True)
    mpl.rc("font", size=12)
    mpl.rc("axes", titlesize=13, titleweight="bold", axisbelow=True)
    mpl.rc("axes", prop_cycle=cycler(color=[BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY]))
    mpl.rc("axes.spines", top=False, right=False)
    mpl.rc("xtick", labelsize=11)
    mpl.rc("ytick", labelsize=11)
    mpl.rc("grid", color="#DDDDDD")
    mpl.rc("lines", linewidth=2, markersize=7)
    mpl.rc("legend", fontsize=11, framealpha=0.9, edgecolor="#DDDDDD")

    register_run_order_hint()
    if "IPython" in sys.modules and (shell := get_ipython()):
        # Selecting a backend resets every Figure formatter except this one.
        shell.display_formatter.mimebundle_formatter.for_type(Figure, _build_mime_bundle)


def _build_mime_bundle(figure: Figure) -> dict[str, Any]:
    """Return the text snapshot of `figure`, and a PNG with the same text in its metadata."""
    # The backend's PNG, which has no such metadata, would override this one.
    get_ipython().display_formatter.formatters["image/png"].pop(Figure, None)
    text = serialize_figure(figure)
    metadata = {"Description": text, "Software": None}
    image = print_figure(figure, base64=True, dpi=mpl.rcParams["savefig.dpi"], metadata=metadata)
    return {"text/plain": text, "image/png": image} if image else {"text/plain": text}
