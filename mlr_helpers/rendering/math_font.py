"""The stylesheet for MathML, with an embedded subset of the STIX Two Math font."""

import re
from functools import cache
from html import unescape
from io import BytesIO

lazy from fontTools import subset

from .resources import encode_data_uri, find_package_directory
from .templates import render_template

# A browser substitutes these italic Latin and Greek letters, and adds the radical sign, by itself.
IMPLICIT_CODE_POINTS = [*range(0x1D434, 0x1D468), *range(0x1D6E2, 0x1D71C), ord("ℎ"), ord("√")]


def build_math_stylesheet(html: str) -> str:
    """Return a <style> element with the glyphs that the formulas in `html` need, or ""."""
    if not (mathml := "".join(re.findall(r"<math\b.*?</math>", html, re.DOTALL))):
        return ""
    return build_font_stylesheet(frozenset(unescape(mathml)))


@cache
def build_font_stylesheet(characters: frozenset[str]) -> str:
    options = subset.Options(layout_features=["ssty"], hinting=False, name_IDs=["*"])
    path = find_package_directory("ziamath") / "fonts/STIXTwoMath-Regular.ttf"
    font = subset.load_font(BytesIO(path.read_bytes()), options)
    subsetter = subset.Subsetter(options)
    subsetter.populate(text="".join(characters), unicodes=IMPLICIT_CODE_POINTS)
    subsetter.subset(font)
    font.flavor = "woff"
    font.save(buffer := BytesIO())
    font_uri = encode_data_uri("font/woff", buffer.getvalue())
    return f"<style>{render_template('rendering/math.css', font_uri=font_uri)}</style>"
