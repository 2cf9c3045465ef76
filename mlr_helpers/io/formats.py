"""Find a file, and choose its reader from its first bytes, because the extension may be wrong."""

import os
import re
from codecs import BOM_UTF8
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import IO

from mlr_helpers import errors
from mlr_helpers.errors import FileFormatError, Location

from .delimited import open_text
from .source import ReadOptions, RowSource, check_limit
from .stata import STATA_START, open_stata
lazy from .workbook import open_sheets

MAX_BYTES = 1_000_000_000
SUFFIXES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods", ".dta")
UNSUPPORTED_FORMATS = {  # each pattern matches the extension, a space and the first bytes
    rb"\S* \$FL[23]|\.por ": "an SPSS file. In SPSS, save it as CSV",
    rb"\.(rdata|rda|rds) |\S* RD[ABX][23]\n": "an RData or RDS file. In R, use write.csv",
    rb"\.(sas7bdat|xpt) ": "a SAS file. In SAS, export it as CSV",
    rb"\S* (\x1f\x8b|BZh.1AY|\xfd7zXZ)": "compressed. Unpack it or, for RData, use R's write.csv",
    rb'(?i)\S* \s*(%PDF|<!doctype|<html|<\?xml|<table|\{\\rtf|\[?\s*\{\s*")': (
        "a document, not a table. Save it as CSV or .xlsx"
    ),
}

type File = str | os.PathLike[str] | IO[str] | IO[bytes]


def open_sources(
    file: File, options: ReadOptions, is_header: Callable[[str], bool] | None = None
) -> list[RowSource]:
    r"""Open a text file, a workbook or a Stata file as numbered rows of cells. No row is omitted.

    Parameters
    ----------
    file : str, path-like or file object
    options : ReadOptions
    is_header : callable, optional
        Select every visible sheet with a cell near the top that satisfies this predicate.

    Returns
    -------
    list of RowSource
        One source, unless `is_header` selects several sheets.

    Examples
    --------
    >>> from io import StringIO
    >>> list(open_sources(StringIO("area;price\n50;1200\n"), ReadOptions())[0].iter_rows())
    [(1, ['area', 'price']), (2, ['50', '1200'])]
    """
    name, content, path = _read_content(file)
    encoding = options.encoding
    if isinstance(content, str):
        content, encoding = content.encode(errors="replace"), None
    if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return open_sheets(name, content, options, is_header)
    start = os.fsencode(Path(name).suffix.lower()) + b" " + content[:200].removeprefix(BOM_UTF8)
    for pattern, description in UNSUPPORTED_FORMATS.items():
        if re.match(pattern, start):
            raise FileFormatError(f"it is {description}.", Location(name))
    if options.sheet is not None:
        cause = f"it is not a workbook, so it has no sheet {options.sheet!r}."
        raise errors.InvalidArgumentError(cause, Location(name))
    if STATA_START.match(content):
        return [open_stata(name, content)]
    return [open_text(name, content, path, encoding, options.separator)]


def _read_content(file: File) -> tuple[str, str | bytes, Path | None]:
    """Return the name, the content, and the path if the content can be read from it again."""
    if not isinstance(file, str | os.PathLike):
        name = Path(str(getattr(file, "name", "the input"))).name
        try:
            check_limit(name, len(content := file.read(MAX_BYTES + 1)), MAX_BYTES, "bytes")
        except (AttributeError, UnicodeError) as error:
            cause = f"Give a path, or a file opened in binary mode ({error})."
            raise errors.InvalidArgumentError(cause) from None
        return name, content, None
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise _make_missing_file_error(path)
    check_limit(path.name, path.stat().st_size, MAX_BYTES, "bytes")
    return path.name, path.read_bytes(), path


def _make_missing_file_error(path: Path) -> FileFormatError:
    cause = f"There is no file named {path.name!r} in the directory {path.parent}."
    notebook = Path(os.environ.get("JPY_SESSION_NAME", "notebook")).absolute()  # set by Jupyter
    nearby = (d / path.name for d in (notebook.parent, Path.cwd(), notebook.parent / "data"))
    if found := next(filter(Path.is_file, nearby), None):
        shown = found.relative_to(Path.cwd()) if found.is_relative_to(Path.cwd()) else found
        cause += f" There is one in {found.parent}. Did you mean {str(shown)!r}?"
    elif names := sorted(p.name for p in path.parent.glob("*") if p.suffix.lower() in SUFFIXES):
        cause += "".join(f" Did you mean {n!r}?" for n in get_close_matches(path.name, names, 1))
        cause += f" It holds {errors.format_list(names)}."
    return FileFormatError(cause, code="missing_file")
