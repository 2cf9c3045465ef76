"""Run the cells that display a variant's data, without a kernel, and render their outputs."""

import ast
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any

import numpy as np
import pandas as pd
from markupsafe import Markup
from nbformat import NotebookNode
lazy import matplotlib as mpl
lazy import matplotlib.pyplot as plt
lazy from matplotlib.figure import Figure
lazy from matplotlib.layout_engine import ConstrainedLayoutEngine

from mlr_helpers.rendering.cells import parse_html_blocks, render_preformatted
from mlr_helpers.rendering.markdown import render_markdown
from mlr_helpers.rendering.resources import encode_data_uri
from mlr_helpers.rendering.sanitizer import SANITIZER
from mlr_helpers.style import use_course_style
from mlr_helpers.teach.exercises.execution import create_namespace
from mlr_helpers.teach.exercises.part_data import Given
from mlr_helpers.teach.exercises.variants import Part

from .tables import render_component, render_table

PRINT_SCALE = 0.7  # of a figure's size; its 12 pt labels print at 8.4 pt
PIXELS_PER_INCH = 96
MIME_TYPES = {"svg": "image/svg+xml", "png": "image/png"}

type Layouts = dict[object, list[Any]]  # the positions of a figure's axes


def apply_layout(figure: Figure, name: str, layouts: Layouts) -> None:
    """Position the axes. That is half of a figure's cost, so variants with like labels share it."""
    labels = [a.yaxis.get_major_formatter().format_ticks([*a.get_yticks()]) for a in figure.axes]
    lengths = (max(map(len, texts), default=0) for texts in labels)
    if (key := (name, *lengths)) not in layouts:
        if isinstance(engine := figure.get_layout_engine(), ConstrainedLayoutEngine):
            engine.set(w_pad=0.15, h_pad=0.08)  # inches, for another variant's outermost labels
        if engine:
            engine.execute(figure)
        layouts[key] = [axes.get_position(original=True) for axes in figure.axes]
    for axes, position in zip(figure.axes, layouts[key], strict=True):
        axes.set_position(position)


@contextmanager
def isolate_settings() -> Iterator[None]:
    """Draw reproducibly and without a window, and restore the settings that cells change."""
    plt.switch_backend("agg")
    with mpl.rc_context(), np.printoptions(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".* is non-interactive")  # from plt.show()
        plt.close("all")
        mpl.rcdefaults()
        use_course_style()
        mpl.rc("svg", fonttype="none", hashsalt="question")
        mpl.rc("axes", titley=1)  # automatic placement measures every tick label again
        yield


class CellRunner:
    """The variables of one generated part. Use it within `isolate_settings`."""

    def __init__(self, part: Part, medium: str, image_format: str, layouts: Layouts) -> None:
        self.part, self.medium, self.image_format = part, medium, image_format
        self.layouts = layouts
        self.namespace = create_namespace(part)
        self.namespace["display"] = self.display_values
        self.values: list[Any] = []
        self.stdout = io.StringIO()

    def display_values(self, *values: object) -> None:
        """Append the text printed so far, and then `values`, to the cell's outputs."""
        self.values += [Markup(render_preformatted(self.stdout.getvalue())), *values]
        self.stdout.seek(0)
        self.stdout.truncate()

    def run_cell(self, cell: NotebookNode) -> Markup:
        """Return the HTML of what `cell` prints, displays and draws, and of its declared data."""
        self.values, value = [], None
        with redirect_stdout(self.stdout):
            for statement in ast.parse(cell.source if cell.cell_type == "code" else "").body:
                value = self.run_statement(statement)
        figures = [self.render_figure(plt.figure(n), cell) for n in plt.get_fignums()]
        # After a plotting call, any value but a table is an artist or an axis limit.
        is_table = isinstance(value, Given | pd.DataFrame | pd.Series)
        self.display_values(*([value] if is_table or (value is not None and not figures) else []))
        names = cell.metadata.get("data", [])
        outputs = [self.render_value(v) for v in self.values if not self.is_preview(v, names)]
        return Markup("").join([*outputs, *figures, *map(self.render_data, names)])

    def run_statement(self, statement: ast.stmt) -> object:
        """Run `statement`, and return its value if it is an expression."""
        if isinstance(statement, ast.Expr):
            return eval(compile(ast.Expression(statement.value), "<cell>", "eval"), self.namespace)
        exec(compile(ast.Module([statement], []), "<cell>", "exec"), self.namespace)
        return None

    def render_figure(self, figure: Figure, cell: NotebookNode) -> Markup:
        apply_layout(figure, f"{figure.number} {cell.source}", self.layouts)
        metadata = {"Date" if self.image_format == "svg" else "Software": None}  # reproducible
        with mpl.rc_context({"figure.constrained_layout.use": False}):
            figure.set_layout_engine(None)  # or savefig would apply it again
            figure.savefig(file := io.BytesIO(), format=self.image_format, metadata=metadata)
        scale = PRINT_SCALE if self.medium in ("paper", "book") else 1
        width, height = map(round, figure.get_size_inches() * PIXELS_PER_INCH * scale)
        plt.close(figure)
        uri = encode_data_uri(MIME_TYPES[self.image_format], file.getvalue())
        alt = cell.metadata.get("alt", "The figure for this question")
        return render_component("figure", uri, width, height, alt)

    def is_preview(self, value: object, names: list[str]) -> bool:
        """Return whether `value` is the first rows of one of the tables `names`."""
        tables = (self.namespace["sheet"].table(n) for n in names if n in self.part.tables)
        return isinstance(value, pd.DataFrame) and any(
            t[: len(value)].equals(value) for t in tables
        )

    def render_value(self, value: Any) -> Markup:
        """Return the HTML that a notebook displays for `value`, with every digit of a table."""
        if isinstance(value, Markup):
            return value
        if isinstance(value, Given | pd.DataFrame | pd.Series):
            is_given = isinstance(value, Given)
            table = render_table(pd.DataFrame([vars(value)] if is_given else value), not is_given)
            name = next((key for key, item in self.namespace.items() if item is value), "")
            return render_component("displayed_data", name, table, self.medium)
        if hasattr(value, "_repr_html_"):
            return Markup("".join(map(str, parse_html_blocks(value._repr_html_()))))
        if hasattr(value, "_repr_markdown_"):
            return Markup(SANITIZER.clean(render_markdown(value._repr_markdown_())))
        return Markup(render_preformatted(repr(value)))

    def render_data(self, name: str) -> Markup:
        """Return the whole of the table or the file `name`. A quiz also offers it as a download."""
        if name in self.part.files:
            text, file_name = self.part.files[name], name
            html = render_component("file", text)
        else:
            table, file_name = self.namespace["sheet"].table(name), f"{name}.csv"
            text, html = table.to_csv(index=False, lineterminator="\n"), render_table(table)
        uri, row_count = encode_data_uri("text/csv", text.encode()), text.count("\n") - 1
        return render_component("declared_data", name, html, self.medium, row_count, uri, file_name)
