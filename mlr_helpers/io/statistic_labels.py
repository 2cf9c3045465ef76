"""Recognize a label that names a statistic, such as "North total" or "Std. error"."""

import re
import tomllib
from itertools import islice, takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

VOCABULARY = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
CONTEXT = {kind: set(words.split()) for kind, words in VOCABULARY.pop("context").items()}
FAMILIES = {word: f for kind in VOCABULARY.values() for f in kind for word in kind[f].split()}
DISTINCTIVE_WORDS = set(" ".join(VOCABULARY["distinctive"].values()).split())
WORD = re.compile(r"[合总總総小][计計]|平均|均值|[准偏]差|最[小大]|[^\W_\u4e00-\u9fff]+")
MAX_LABELS = 20_000  # a column with more holds names, and only its last are examined


class Label(NamedTuple):
    """The statistics that a row may hold. Unless `is_name`, the label may be an observation's."""

    families: frozenset[str] = frozenset()
    is_name: bool = False
    is_whole: bool = False  # it has no unknown word, unlike "Colgate Total"
    is_common: bool = True  # it is often a name, a code or a level, as "Max" and "SD" are


def split_words(text: object) -> list[str]:
    return WORD.findall(re.sub(r"\bs\. ?(?=[de]\b)", "s", str(text).casefold()))  # S.D. is one word


def parse_label(cell: object, group_sizes: dict[str, int]) -> Label | None:
    """Parse a cell that is a statistic's name, alone or before or after what may be a group's."""
    typed = split_words(re.sub(r"(?i)\bof the\b", "of", str(cell)))
    words = [word for word in typed if word not in CONTEXT["qualifiers"] and not word.isdecimal()]
    known, rest = FAMILIES.keys() & words, " ".join(w for w in words if w not in FAMILIES)
    if not known or len(words) > 6 or known.isdisjoint([words[0], words[-1]]):
        return None
    is_whole = not rest or group_sizes.get(rest, 0) > (
        words[0] in known
    )  # Total Corn Flakes is not
    is_phrase = not rest and len(typed) > 1 and words[0] in ("all", "std", "error", "deviation")
    # Hardly a name ends as "Asia average" does, though one may as "Ways and Means" does.
    is_average = typed[-1] in DISTINCTIVE_WORDS - {"means"} and FAMILIES[typed[-1]] in (
        "center",
        "quartile",
    )
    is_name = bool(is_whole and known & DISTINCTIVE_WORDS) or is_phrase or is_average
    families = {FAMILIES[word] for word in known} | ({"sum"} if known & {"q1", "q3"} else set())
    is_common = not is_whole or (len(words) == 1 and (len(words[0]) < 3 or typed == ["max"]))
    return Label(frozenset(families), is_name, is_whole, is_common)


def find_labels(cells: list, codes: np.ndarray, group_sizes: dict[str, int]) -> dict[int, Label]:
    """Return the rows of a column that name a statistic. `codes` indexes its distinct `cells`."""
    examined = range(len(cells))[-20 if cells[MAX_LABELS:] else 0 :]
    if FAMILIES.keys().isdisjoint(split_words(" ".join(str(cells[code]) for code in examined))):
        return {}
    labels = {code: label for code in examined if (label := parse_label(cells[code], group_sizes))}
    counts, is_recurring = np.bincount(codes), 2 * len(cells) <= len(codes)
    neighbors = set(codes[1:][np.diff(codes) == 0].tolist()) if len(cells) < len(codes) else set()
    other_words = (split_words(cells[code]) for code in examined[:50])
    is_scale = (len(cells) < 9 or is_recurring) and any(
        len(w) < 4 and CONTEXT["scale"].intersection(w) for w in other_words
    )
    for code, label in list(labels.items()):
        text = str(cells[code]).casefold()
        is_average = "averag" in text and (is_scale or (is_recurring and counts[code] > 1))
        if is_average or (is_scale and is_recurring and counts[code] > 1):
            labels[code] = Label(label.families)
        elif text == "all" and len(cells) > 2 and not np.ptp(counts):  # crossed with the others
            labels[code] = label._replace(is_name=True)
        if counts[code] > 1:
            labels[code] = labels[code]._replace(is_common=True)
    levels = [c for c in labels if not labels[c].is_name and c in neighbors and counts[c] > 2]
    is_label, is_level = np.isin(codes, list(labels)), np.isin(codes, levels)
    for order in (range(len(codes)), range(len(codes))[::-1]):  # the outermost may be the mean
        for row in islice(filter(is_level.item, takewhile(is_label.item, order)), 1):
            is_level[row] = "center" not in labels[codes[row]].families
    rows = np.flatnonzero(is_label & ~is_level).tolist()
    return {row: labels[codes[row]] for row in rows} if len(rows) < len(codes) else {}
