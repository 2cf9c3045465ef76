"""Parse a column as numbers, labels, booleans or dates. Each distinct cell is parsed once."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from itertools import islice
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from mlr_helpers import errors
from mlr_helpers.errors import AmbiguousDataError, InvalidValueError, Location, Suggestion

from . import number_parsing as parsing
from .number_parsing import CURRENCY, FLAG, ParsedNumber, is_missing, normalize_text, parse_number
from .source import RowSource, format_excerpt

MAX_LABELS = 20_000  # a column with more holds names, which need no merging
GENOTYPE = re.compile(r"(?:([a-z]\d?)/?\1[ ;]?)+", re.IGNORECASE)  # such as AaBb
ABBREVIATIONS = [{"y": "yes", "n": "no"}, {"m": "male", "f": "female"}]


class ColumnParser:
    """`cells` holds the distinct cells, and `codes` holds each row's index into `cells`."""

    is_first = False  # whether it is the table's first column

    def __init__(
        self, source: RowSource, name: str, lines: np.ndarray, cells: Any, missing: Collection[str]
    ) -> None:
        self.source, self.name, self.lines = source, name, lines
        self.codes, distinct = pd.factorize(cells.astype(object), use_na_sentinel=False)
        self.counts: Any = np.bincount(self.codes)
        self.cells = [c.strip() if isinstance(c, str) else "" if c != c else c for c in distinct]
        if missing:
            self.cells = ["" if str(cell) in missing else cell for cell in self.cells]

    @cached_property
    def numbers(self) -> dict[int, ParsedNumber | None]:
        """The parse of each nonmissing cell, by code. Empty for a column of labels."""
        sample = self.cells[:: len(self.cells) // 100 + 1]
        if len(sample) > 50 and 10 * sum(map(parsing.is_number, sample)) < len(sample):
            return {}
        parsed = {
            code: parse_number(cell) if isinstance(cell, str) else ParsedNumber(cell, cell)
            for code, cell in enumerate(self.cells)
            if not is_missing(cell)
        }
        valid = {code: number for code, number in parsed.items() if number}
        if (
            sum(not FLAG.fullmatch(unit) for unit in {n.unit for n in valid.values()}) > 4
        ):  # such as street addresses
            valid = {code: number for code, number in valid.items() if not number.unit}
        is_row_majority = 2 * self.counts[list(valid)].sum() >= self.counts[list(parsed)].sum()
        is_value_majority = len(valid) > 2 and 2 * len(valid) > len(parsed)
        return parsed if is_row_majority or is_value_majority else {}

    @cached_property
    def mark(self) -> str | None:
        """The decimal mark that the majority of the unambiguous cells imply."""
        return parsing.find_decimal_mark(self.numbers.values())

    @cached_property
    def unit(self) -> str:
        """The currency in any cell, or else the commonest unit."""
        units = Counter(number.unit for number in self.numbers.values() if number)
        return max(units, key=lambda unit: (bool(re.fullmatch(CURRENCY, unit)), units[unit]))

    def is_irregular(self, row: int) -> bool:
        """Return whether the cell in `row` is one of a few blanks, or is text among numbers."""
        is_rare = self.counts[code := self.codes[row]] <= min(4, len(self.codes) / 3)
        return not self.numbers.get(code, True) or (self.cells[code] == "" and bool(is_rare))

    @cached_property
    def words(self) -> list:
        """`cells`, with each number replaced by an empty cell."""
        return ["" if self.numbers.get(code) else cell for code, cell in enumerate(self.cells)]

    def find_recurring_rows(self) -> list[int]:
        """Return the rows of a label that alone recurs between others, as a subtotal's does."""
        codes = np.flatnonzero(np.bincount(self.codes[np.diff(self.codes, append=-1) != 0]) > 1)
        is_found = len(codes) == 1 and not self.numbers and len(self.cells) > 3
        return np.flatnonzero(self.codes == codes[0]).tolist() if is_found else []

    def is_annotation(self) -> bool:
        """Return whether the column is empty in most rows and in the last, as remarks are."""
        return self.cells[code := self.codes[-1]] == "" and 2 * self.counts[code] > len(self.codes)

    def get_certain_mark(self) -> str | None:
        """Return the mark that this column implies for the others. A list of codes implies none."""
        cells = [self.cells[code] for code in islice(self.numbers, 200)]
        is_list = self.mark == "," and self.source.separator != ";" and parsing.is_code_list(cells)
        return None if is_list else self.mark

    def coerce_numbers(self, default_mark: str) -> np.ndarray:
        """Return the column as floats, with NaN for missing and invalid cells."""
        values, mark = np.full(len(self.cells), np.nan), self.mark or default_mark
        for code, number in self.numbers.items():
            if number and number.unit in ("", self.unit):
                values[code] = number.get_value(mark, allow_other_mark=True)
        return values[self.codes]

    def convert(
        self, decimal: str | None, other_marks: Counter, is_category: bool, is_numeric: bool
    ) -> tuple[Any, errors.DataError | None]:
        """Return the values, and the error that prevents fitting them, if there is one.

        `other_marks` counts the other columns that imply each decimal mark. `is_category` and
        `is_numeric` are whether the options `categories` and `numbers` name this column.
        """
        try:
            if is_category:
                return self._to_categorical(), None
            if self.numbers:
                return self._parse_numbers(decimal, other_marks, is_numeric), None
            return self._parse_labels(), self._make_date_error()
        except errors.DataError as error:
            return self._to_text(), error

    def _parse_numbers(self, decimal: str | None, other_marks: Counter, is_declared: bool) -> Any:
        valid = {code: number for code, number in self.numbers.items() if number}
        if self.mark == "," and decimal != "," and not is_declared:
            self._check_commas(valid, other_marks)
        mark = self.mark or decimal or self._infer_mark(valid, other_marks)
        # $5 among plain amounts is another amount, but 5% among plain fractions is ambiguous.
        units = {self.unit, ""} if re.fullmatch(CURRENCY, self.unit) else {self.unit}
        all_units = {number.unit for number in valid.values()}
        if len(all_units) > 1 and all(map(FLAG.fullmatch, all_units - {""})):
            if not is_declared:
                raise self._make_flag_error(next(code for code in valid if valid[code].unit))
            units = all_units
        values = {
            code: n.get_value(mark, is_declared) for code, n in valid.items() if n.unit in units
        }
        if invalid := [code for code in self.numbers if values.get(code) is None]:
            raise self._make_cell_error(invalid, mark)
        if self.unit and units <= {self.unit, ""}:
            code = next(code for code in values if valid[code].unit)
            cause = f"was read as {values[code]}: the column's unit is {self.unit!r}."
            self._add_note("unit", code, cause)
        return np.array([values.get(code, np.nan) for code in range(len(self.cells))])[self.codes]

    def _check_commas(self, numbers: dict[int, ParsedNumber], other_marks: Counter) -> None:
        """Raise if a cell such as 1,2 may be a list of codes."""
        if other_marks["."] + (not self.get_certain_mark()) > other_marks[","]:
            code = next(code for code, number in numbers.items() if number.point is None)
            cause = f"could be {numbers[code].comma}, or a label such as a list of codes."
            suggestions = [self._suggest("numbers"), self._suggest("categories")]
            raise AmbiguousDataError(*self._cite_cell(code, cause), suggestions, "comma")

    def _infer_mark(self, numbers: dict[int, ParsedNumber], other_marks: Counter) -> str:
        """Return the decimal mark for a column whose cells, such as 1.250 and 980, imply none."""
        ambiguous = [code for code, number in numbers.items() if number.point != number.comma]
        if not ambiguous:
            return "."
        code, number, separator = ambiguous[0], numbers[ambiguous[0]], self.source.separator
        cell_mark, marks = "," if "," in self.cells[code] else ".", set(+other_marks)
        has_hundreds = any(n.point == n.comma and abs(n[0] or 0) >= 100 for n in numbers.values())
        is_uniform = cell_mark == "." and separator != ";" and len(ambiguous) == len(numbers)
        options = {m: Suggestion(f"If it means {number.get_value(m)}", "decimal", m) for m in ".,"}
        if marks == {","} and (cell_mark == "," or has_hundreds):
            mark = ","
        elif marks == {"."} or (not marks and (separator == "," or is_uniform)):
            mark = "."
        else:
            cause = f"could be {number.point} or {number.comma}, and the file does not show which."
            raise AmbiguousDataError(*self._cite_cell(code, cause), [*options.values()], "decimal")
        if cell_mark != mark:
            cause = f"was read as {number.get_value(mark)}, and the rest of the column likewise."
            self._add_note("decimal", code, cause, options[cell_mark])
        return mark

    def _make_flag_error(self, code: int) -> AmbiguousDataError:
        cause = "is a number with a unit, a footnote mark or a flag such as Eurostat's."
        suggestion = Suggestion("To read the numbers without their marks", "numbers", [self.name])
        return AmbiguousDataError(*self._cite_cell(code, cause), [suggestion], "flagged_number")

    def _make_cell_error(self, codes: list[int], mark: str) -> InvalidValueError:
        cells, number = [str(self.cells[code])[:200] for code in codes], self.numbers.get(codes[0])
        if cells[0].startswith("="):
            cause = "is a formula with no saved result. Open the file in a spreadsheet and save it."
            return InvalidValueError(*self._cite_cell(codes[0], cause), code="uncalculated_formula")
        # Other advice comes before `missing`, which would leave out rows that may be real.
        cause, are_levels = "is not a number", 2 * len(self.cells) <= len(self.codes)
        suggestions = [self._suggest("categories")] * are_levels
        if number and number.get_value(mark) is None:
            cause += f" with a decimal {'point' if mark == '.' else 'comma'}"
            suggestions = [self._suggest("numbers")]
        elif number and self.unit:
            cause += f" in {self.unit!r}, as the rest are"
        if other_count := self.counts[codes].sum() - 1:
            cause += f" ({other_count:,} more below it)"
        cause += ", so the column cannot be fitted. Correct or empty the cell."
        suggestions += [Suggestion("To leave such rows out", "missing", cells[:30])]
        return InvalidValueError(*self._cite_cell(codes[0], cause), suggestions, "invalid_number")

    def _make_date_error(self) -> InvalidValueError | None:
        """Return an error if most cells are dates, times or durations."""
        codes = [code for code, cell in enumerate(self.cells[:50]) if not is_missing(cell)]
        dates = [code for code in codes if parsing.DATE.fullmatch(str(self.cells[code]))]
        if 2 * len(dates) <= len(codes):
            return None
        cause = "is a date, a time or a duration. Add a column of numbers, such as days or hours."
        suggestions = [self._suggest("categories")]
        return InvalidValueError(*self._cite_cell(dates[0], cause), suggestions, "datetime")

    def _parse_labels(self) -> Any:
        """Return booleans, ISO dates, or text with the spellings of each label merged."""
        cells = [] if self.source.separator else self.cells  # only a workbook has formulas
        if formulas := [i for i, cell in enumerate(cells) if re.match(r"=[\w($\[]", str(cell))]:
            raise self._make_cell_error(formulas, ".")
        exceeds_limit = len(self.cells) > MAX_LABELS
        labels = list(map(str if exceeds_limit else normalize_text, self.cells))
        missing = set(parsing.MISSING_LABELS)
        if not (levels := set(labels) - missing):
            return np.full(len(self.codes), np.nan)
        are_codes = "NA" in labels and all(re.fullmatch("[A-Z]{2,5}", label) for label in levels)
        if are_codes and any(len(label) == 2 for label in levels - {"NO"}):
            missing.remove("NA")  # North America, Namibia
            self._note_kept_label("NA", labels)
        if label := next(filter(_may_be_missing, labels[:100]), None):
            self._note_kept_label(label, labels)
        if len(levels) <= 6 and {label.casefold() for label in levels} <= {"true", "false"}:
            flags = [None if label in missing else label.casefold() == "true" for label in labels]
            return pd.array(flags, dtype="boolean" if None in flags else "bool")[self.codes]
        genotypes = [label.casefold() for label in levels if GENOTYPE.fullmatch(label)]
        if len(set(genotypes)) < len(genotypes):  # as a Categorical, `fit` keeps them apart
            return pd.Categorical([None if x in missing else x for x in labels])[self.codes]
        if len(levels) <= min(max(40, 0.9 * len(self.codes)), MAX_LABELS):
            labels = self._merge_spellings(labels, missing)
        text = pd.array([None if label in missing else label for label in labels], dtype="str")
        if all(re.match(r"\d{4}-\d\d-\d\d", label) for label in levels):
            with suppress(ValueError):
                return pd.to_datetime(text, format="ISO8601").array[self.codes]
        return text[self.codes]

    def _merge_spellings(self, labels: list[str], missing: set[str]) -> list[str]:
        """Map labels that differ only by case, spaces or a period to their commonest spelling."""
        groups: dict[str, Counter[str]] = defaultdict(Counter)
        for label, count in zip(labels, self.counts, strict=True):
            if label not in missing:
                key = normalize("NFKC", label).casefold().replace(" ", "").removesuffix(".")
                groups[key][label] += count
        if len(groups) > max(20, len(self.codes) / 2):
            return labels  # names, not categories
        for expansions in ABBREVIATIONS:
            if set(groups) <= {*expansions, *expansions.values()}:
                for letter in set(groups) & set(expansions):
                    groups[expansions[letter]] += groups.pop(letter)
        merged: dict[str, str] = {}
        for key, group in groups.items():
            # Case may distinguish symbols, such as Mg and mg. `fit` refuses what is not merged.
            is_word = len(key) > 2 or key in ("no", "ja")
            is_word &= all(x.isupper() or not re.search(r"[a-z][A-Z]", x) for x in group)
            if len(group) > 1 and (is_word or len({x.replace(" ", "") for x in group}) == 1):
                merged |= dict.fromkeys(group, group.most_common(1)[0][0])
        if changed := [label for label in merged if merged[label] != label]:
            others = f", and likewise {errors.format_list(changed[1:], 4)}" if changed[1:] else ""
            cause = f"was read as {merged[changed[0]]!r}{others}."
            suggestion = Suggestion("If they do differ", "categories", [self.name])
            self._add_note("merged_labels", labels.index(changed[0]), cause, suggestion)
        return [merged.get(label, label) for label in labels]

    def _to_text(self) -> Any:
        return pd.array([normalize_text(c) or None for c in self.cells], dtype="str")[self.codes]

    def _to_categorical(self) -> pd.Categorical:
        """Return the labels as typed. Codes such as 1, 2 and 10 keep their numerical order."""
        text = pd.Series(self._to_text())
        levels = sorted(text.dropna().unique())
        if self.numbers:
            levels = [level for level in levels if not is_missing(level)]
        if self.numbers and not parsing.is_code_list(levels):
            levels.sort(key=lambda level: (not level.isdecimal(), level.zfill(20)))
        return pd.Categorical(text.where(text.isin(levels)), levels)

    def _suggest(self, option: str) -> Suggestion:
        content = "labels" if option == "categories" else "numbers"
        return Suggestion(f"If the column holds {content}", option, [self.name])

    def _cite_cell(self, code: int, text: str) -> tuple[str, Location]:
        """Return `text` prefixed with the cell `code`, and that cell's first location."""
        line = self.lines[int(np.argmax(self.codes == code))]
        return f"{format_excerpt([self.cells[code]])} {text}", self.source.locate([line], self.name)

    def _add_note(self, kind: str, code: int, text: str, *suggestions: Suggestion) -> None:
        self.source.notes.append(errors.Diagnostic(kind, *self._cite_cell(code, text), suggestions))

    def _note_kept_label(self, label: str, labels: list[str]) -> None:
        suggestion = Suggestion("If it means no value", "missing", [label])
        self._add_note("kept_label", labels.index(label), "was kept as a label.", suggestion)


def _may_be_missing(label: str) -> bool:
    """Return whether `label` is a dash, "missing" or a spreadsheet error, such as #REF!."""
    is_error = re.fullmatch(r"#[A-Z/0]+[!?]", label) is not None
    return is_error or (is_missing(label) and label not in parsing.MISSING_LABELS)
