"""The result of `check_values`, and its wording."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from mlr_helpers.text import escape_markdown

from .blocks import Block, render_paragraph
from .given import Index
from .mistakes import HINTS

CORRECT, ROUNDED, FOLLOWS, WRONG = "correct", "rounded", "follows", "wrong"
STATUS_TEXTS = {
    CORRECT: "✓ right",
    ROUNDED: "✓ right, from rounded values",
    FOLLOWS: "→ follows from an earlier error",
}

type Sentence = tuple[str, tuple[object, ...]]  # a template and its arguments


class Verdict(NamedTuple):
    """The outcome for one value. `given` and `expected` show its first differing entry, if any."""

    status: str  # CORRECT, ROUNDED, FOLLOWS or WRONG
    label: str
    given: str
    expected: str
    mistake: str | None = None
    indices: tuple[Index, ...] = ()  # of the entries that have this status, unless it is CORRECT


@dataclass(frozen=True, repr=False)
class CheckResult:
    """The outcome of `check_values`: a table in a notebook, and plain text under `print`.

    Attributes
    ----------
    first_error : str or None
        The name of the first wrong value, in the order of the steps. Rounding is not an error.
    mistake, hint : str or None
        The code of its likely mistake, such as "raw_sums", and the explanation.
    correct, rounded, follows, wrong : list of str
        The values that are right; that are worked correctly from rounded values; that differ
        because of an earlier error; and that contain an error of their own.

    Examples
    --------
    >>> import mlr_helpers as mlr
    >>> derivation = mlr.by_hand(mlr.load("eight_points"), "y", ["X1", "X2"])
    >>> result = derivation.check_values(rss=203.44, s=5.043, se_b1=0.663)
    >>> result.first_error, result.mistake
    ('s', 'n_for_df')
    >>> result.correct, result.wrong, result.follows
    (['rss'], ['s'], ['se_b1'])
    """

    verdicts: dict[str, Verdict]
    available_names: list[str]
    rounding_advice: str
    interchangeable_names: list[str]  # either of these may be worked from the other

    def list_names(self, status: str) -> list[str]:
        return [name for name, verdict in self.verdicts.items() if verdict.status == status]

    @property
    def correct(self) -> list[str]:
        return self.list_names(CORRECT)

    @property
    def rounded(self) -> list[str]:
        return self.list_names(ROUNDED)

    @property
    def follows(self) -> list[str]:
        return self.list_names(FOLLOWS)

    @property
    def wrong(self) -> list[str]:
        return self.list_names(WRONG)

    @property
    def first_error(self) -> str | None:
        return next(iter(self.wrong), None)

    @property
    def mistake(self) -> str | None:
        return self.verdicts[self.first_error].mistake if self.first_error else None

    @property
    def hint(self) -> str | None:
        return HINTS[self.mistake] if self.mistake else None

    def render_summary(self) -> Block:
        if not self.verdicts:
            text = "Give your values by name. In the order of the steps, the names are: %s."
            return render_paragraph(text, ", ".join(self.available_names))
        sentences: list[Sentence] = [("Every value is right to the digits given.", ())]
        if self.first_error:
            sentences = list(self.iter_error_sentences(self.first_error))
        elif self.rounded:
            sentences = [("Your method is right.", ())]
        if self.rounded:
            verb = "differs" if len(self.rounded) == 1 else "differ"
            arguments = join_names(self.rounded), self.rounding_advice
            sentences.append((f"Your %s {verb} only through rounding. %s", arguments))
        templates, arguments_by_sentence = zip(*sentences, strict=True)
        return render_paragraph(" ".join(templates), *chain.from_iterable(arguments_by_sentence))

    def iter_error_sentences(self, name: str) -> Iterator[Sentence]:
        first, follows = self.verdicts[name], self.follows
        template = "The first error is in %s: you have %s, and it should be %s. %s"
        yield template, (first.label, first.given, first.expected, self.hint)
        if (pair := self.interchangeable_names)[:1] == [name] and pair[-1] in follows:
            follows.remove(other := pair[-1])
            template = "Your %s is wrong with it, and either can be worked from the other: "
            yield template + "if you found %s first, the error is there.", (other, other)
        if follows:
            source = "it" if len(self.wrong) == 1 else "earlier errors"
            verb = "follows" if len(follows) == 1 else "follow"
            yield f"Your %s {verb} correctly from {source}.", (join_names(follows),)

    def describe_verdict(self, name: str) -> str:
        """Return the verdict on `name` as a short plain text."""
        verdict = self.verdicts[name]
        if name == self.first_error:
            return "✗ the first error"
        return f"✗ {HINTS[verdict.mistake]}" if verdict.mistake else STATUS_TEXTS[verdict.status]

    def list_rows(self) -> list[list[str]]:
        rows = [["value", "yours", "right", "verdict"]]
        for name, verdict in self.verdicts.items():
            rows.append(
                [verdict.label, verdict.given, verdict.expected, self.describe_verdict(name)]
            )
        return rows

    def _repr_markdown_(self) -> str:
        header, *rows = ([*map(escape_markdown, row)] for row in self.list_rows())
        lines = [f"| {' | '.join(row)} |" for row in [header, [":--", "--:", "--:", ":--"], *rows]]
        return self.render_summary().markdown + "\n\n" + "\n".join(lines) * bool(rows)

    def __repr__(self) -> str:
        rows = self.list_rows()
        a, b, c, _ = (max(map(len, column)) for column in zip(*rows, strict=True))
        lines = [f"    {row[0]:<{a}}  {row[1]:>{b}}  {row[2]:>{c}}  {row[3]}" for row in rows]
        return self.render_summary().text + ("\n\n" + "\n".join(lines)) * bool(self.verdicts)


def join_names(names: list[str]) -> str:
    return " and ".join(", ".join(names).rsplit(", ", 1))
