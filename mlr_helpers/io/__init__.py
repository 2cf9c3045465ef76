"""Read a file as people save it into a table of numbers and labels.

file -> rows of cells (formats, delimited, workbook, stata) -> header and body (layout, resplitting)
     -> columns (body) -> observations (summary_search, summary_rows, structure)
     -> values (column_parsing, sentinels) -> table

Every row and cell is certainly data, certainly not data, or ambiguous. `source` states that policy.
"""

from .formats import open_sources
from .layout import is_decoration
from .source import ReadOptions
lazy from .findings import Findings, Table, get_findings
lazy from .table import read_table

__all__ = [
    "Findings",
    "ReadOptions",
    "Table",
    "get_findings",
    "is_decoration",
    "open_sources",
    "read_table",
]
