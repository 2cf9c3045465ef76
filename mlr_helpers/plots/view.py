"""An interactive view as a notebook output: JSON data, a static image and one script."""

import base64
import io
import json
from functools import cache
from html import escape
from pathlib import Path

import msgspec
lazy from matplotlib.figure import Figure
lazy from PIL import Image, PngImagePlugin

from .view_data import ViewData, serialize_view

STILL_PICTURE_NOTE = (
    "<p><small>This is a still picture. To make it move, run this cell in JupyterLab.</small></p>"
)


class View:
    """A plot that the browser draws. `figure` is displayed where scripts do not run."""

    # A dataclass would evaluate the annotation `Figure`, and so import matplotlib.
    def __init__(self, data: ViewData, figure: Figure) -> None:
        self.data, self.figure = data, figure

    def __repr__(self) -> str:
        return serialize_view(self.data)

    def render_png(self) -> str:
        """Return `figure` as a base64 PNG whose Description is the view's text form."""
        self.figure.savefig(source := io.BytesIO(), format="png", pil_kwargs={"compress_level": 0})
        return encode_palette_png(Image.open(source), repr(self))

    def _repr_mimebundle_(self, **_options: object) -> dict[str, str]:
        png = self.render_png()
        return {"text/html": render_output(self.data, png), "image/png": png}


def encode_palette_png(image: Image.Image, description: str) -> str:
    """Return `image` as a base64 PNG with a palette, which cuts its size to a third."""
    metadata = PngImagePlugin.PngInfo()
    metadata.add_text("Description", description, zip=True)
    reduced = image.convert("RGB").quantize(method=Image.Quantize.MAXCOVERAGE)
    reduced.save(output := io.BytesIO(), format="png", pnginfo=metadata)
    return base64.b64encode(output.getvalue()).decode()


def render_output(data: ViewData, png: str) -> str:
    """Return the HTML of a notebook output, which needs its own copy of the script."""
    element = render_element(data, png, note=STILL_PICTURE_NOTE)
    return f"<div>{element}<script>{read_script()}</script></div>"


def render_element(data: ViewData, png: str, alt: str = "", note: str = "") -> str:
    """Return the element that the script makes interactive. `png` is base64.

    The image is inside it because an untrusted notebook hides the image/png of an HTML output.
    The HTML `note` is displayed only where the script does not run.
    """
    payload = escape(msgspec.json.encode(data).decode(), quote=False).replace("'", "&#39;")
    image = (
        f'<img src="data:image/png;base64,{escape(png)}" alt="{escape(alt or data.description)}">'
    )
    return f"<div class=\"mlr-view\" data-view='{payload}'>{image}{note}</div>"


@cache
def read_script() -> str:
    """Return the script and its stylesheet as one function call, which a page can repeat."""
    script = _read_minified("view_drawing.js") + _read_minified("view.js")
    stylesheet = json.dumps(_read_minified("view.css"))
    return f'((STYLESHEET) => {{\n"use strict";\n{script}}})({stylesheet});'


def _read_minified(name: str) -> str:
    """Return the package file `name` without indentation, blank lines or comment lines."""
    lines = map(str.strip, Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())
    return "".join(f"{line}\n" for line in lines if line and not line.startswith(("//", "/*")))
