"""What python-calamine does not report: hidden rows and columns, formulas and number formats."""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

lazy import xlrd

from .source import RowSource

ODS_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
SPREADSHEET_PROGRAM = re.compile(rb"generator>[^<]*(Office|Gnumeric|Calligra)", re.IGNORECASE)
TRUE = ("1", "true")
ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def fill_merged_cells(rows: list[list[Any]], top: int, bottom: int, column: int) -> None:
    """Copy a merged cell's value to each row that it spans, unless that row is blank."""
    for row in rows[top + 1 : bottom + 1]:
        if column < len(row) and any(cell != "" for cell in row):
            row[column] = rows[top][column]


def apply_metadata(source: RowSource, rows: list[list[Any]], file: ZipFile | bytes) -> None:
    """Record the sheet's hidden rows and columns in `source`, and correct the cells in `rows`."""
    if isinstance(file, bytes):  # an .xls file
        book = xlrd.open_workbook(None, io.StringIO(), file_contents=file, formatting_info=True)
        sheet = book.sheet_by_name(source.sheet)
        source.hidden_lines = [i + 1 for i, row in sheet.rowinfo_map.items() if row.hidden]
        source.hidden_columns = [i for i, column in sheet.colinfo_map.items() if column.hidden]
    elif "content.xml" in file.namelist():
        _apply_ods_metadata(source, rows, file)
    elif "xl/workbook.xml" in file.namelist():
        _apply_xlsx_metadata(source, rows, file)
    else:
        raise ValueError("the binary .xlsb format is not supported")


def _apply_ods_metadata(source: RowSource, rows: list[list[Any]], archive: ZipFile) -> None:
    def index_elements(elements: Any, axis: str, limit: int) -> list[tuple[int, Any]]:
        indexed: list[Any] = []
        for element in elements:
            count = int(element.get(f"{ODS_TABLE}number-{axis}-repeated", 1))
            indexed += [element] * min(count, limit - len(indexed))
        return list(enumerate(indexed))

    tables = ElementTree.fromstring(archive.read("content.xml")).iter(f"{ODS_TABLE}table")
    table = next(table for table in tables if table.get(f"{ODS_TABLE}name") == source.sheet)
    width, visibility = len(rows[0]) if rows else 0, f"{ODS_TABLE}visibility"
    lines = index_elements(table.iter(f"{ODS_TABLE}table-row"), "rows", len(rows))
    columns = index_elements(table.iter(f"{ODS_TABLE}table-column"), "columns", width)
    source.hidden_lines = [i + 1 for i, e in lines if e.get(visibility) in ("collapse", "filter")]
    source.hidden_columns = [i for i, e in columns if e.get(visibility) == "collapse"]
    formulas = []
    for top, row in lines:
        for column, cell in index_elements(row, "columns", width + 99):
            if formula := cell.get(f"{ODS_TABLE}formula"):
                has_result = cell.get(f"{ODS_OFFICE}value-type") or len(cell)
                result = cell.get(f"{ODS_OFFICE}value", "" if has_result else None)
                formulas.append((top, column, formula.partition("=")[2], result))
            span = int(cell.get(f"{ODS_TABLE}number-rows-spanned", 1))
            fill_merged_cells(rows, top, top + span - 1, column)
    meta = archive.read("meta.xml") if "meta.xml" in archive.namelist() else b""
    _mark_formulas(rows, formulas, not SPREADSHEET_PROGRAM.search(meta))


def _apply_xlsx_metadata(source: RowSource, rows: list[list[Any]], archive: ZipFile) -> None:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    sheet = next(e for e in workbook.iterfind(".//{*}sheet") if e.get("name") == source.sheet)
    link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(link.attrib["Target"] for link in links if link.get("Id") == link_id)
    xml = archive.read("xl/" + target.removeprefix("/").removeprefix("xl/"))
    formats = _read_number_formats(archive) if "xl/styles.xml" in archive.namelist() else {}
    # Parsing the XML takes longer than reading all of its values, so it is done only if needed.
    if not formats and not re.search(rb"hidden|[<:]f[\s/>]", xml):
        return
    sheet, formulas, percentages = ElementTree.fromstring(xml), [], dict[int, float]()
    spans = (e.attrib for e in sheet.iterfind("{*}cols/{*}col") if e.get("hidden") in TRUE)
    source.hidden_columns = {i for s in spans for i in range(int(s["min"]) - 1, int(s["max"]))}
    lines = list(_iter_indexed(sheet.iterfind("{*}sheetData/{*}row"), int))
    source.hidden_lines = [index + 1 for index, row in lines if row.get("hidden") in TRUE]
    namespace = sheet.tag.removesuffix("worksheet")
    for index, row in lines:
        for column, cell in _iter_indexed(row.findall(f"{namespace}c"), _parse_column):
            if (formula := cell.findtext(f"{namespace}f")) is not None:
                result = cell.findtext(f"{namespace}v") or ("" if cell.get("t") == "str" else None)
                formulas.append((index, column, formula, result))
            if (code := formats.get(cell.get("s"))) and rows[index:] and rows[index][column:]:
                if "%" in code and not isinstance(value := rows[index][column], str):
                    percentages.setdefault(column, value)
                elif isinstance(value := rows[index][column], int):  # an ID's leading zeros
                    rows[index][column] = str(value).zfill(len(code))
    settings = workbook.iterfind("{*}calcPr")
    _mark_formulas(rows, formulas, any(e.get("fullCalcOnLoad") in TRUE for e in settings))
    for column, value in percentages.items():
        cause = f"column {xlrd.colname(column)} shows percentages but holds fractions"
        source.add_note("percentage", f"{cause}, so {100 * value:g}% was read as {value:g}.")


def _iter_indexed(elements: Any, parse_position: Any) -> Iterator[tuple[int, Any]]:
    """Yield each row or cell with its index. One that lacks the attribute `r` follows the last."""
    index = -1
    for element in elements:
        index = parse_position(element.get("r")) - 1 if element.get("r") else index + 1
        yield index, element


def _parse_column(reference: str) -> int:
    letters = reference.rstrip("0123456789")
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def _mark_formulas(rows: list[list[Any]], formulas: list, needs_calculation: bool) -> None:
    """Replace each formula that has no result by its text, so that it is neither 0 nor empty."""
    # A program that cannot calculate saves 0 as every result.
    calculated = {column for _, column, _, result in formulas if result not in (None, "0", "0.0")}
    for index, column, formula, result in formulas:
        if result is None or (needs_calculation and column not in calculated):
            rows += [[] for _ in range(index + 1 - len(rows))]
            rows[index] += [""] * (column + 1 - len(rows[index]))
            rows[index][column] = "=" + (formula or "(shared formula)")


def _read_number_formats(archive: ZipFile) -> dict[str | None, str]:
    """Return the formats that show percentages or leading zeros, by the index of their style."""
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    codes: dict = {e.get("numFmtId"): e.get("formatCode") for e in styles.iterfind(".//{*}numFmt")}
    formats: dict[str | None, str] = {}
    for style, element in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = ({"9": "0%", "10": "0%"} | codes).get(element.get("numFmtId"), "")
        # A % that is quoted, escaped, or a width of padding does not scale the value.
        if "%" in re.sub(r'"[^"]*"|[\\_*].|\[[^]]*\]', "", code) or re.fullmatch("00+", code):
            formats[str(style)] = code
    return formats
