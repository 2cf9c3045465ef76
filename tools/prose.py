"""Extract a Markdown cell's terms and numbers, and compare the numbers with its check comment."""

import ast
import html
import math
import re
from dataclasses import dataclass
from decimal import Decimal

CHECK_PATTERN = re.compile(r"<!--\s*check:(.*?)-->", re.DOTALL)
CODE_PATTERN = re.compile(
    r"^[ \t>]*(`{3,}|~{3,})[^`\n]*\n.*?^[ \t>]*\1|(`+)(?:(?!\n\n).)+?\2", re.DOTALL | re.MULTILINE
)
MATH_PATTERN = re.compile(
    r"(\$\$.+?\$\$|(?<!\\)\$(?:(?!\n\n).)+?(?<!\\)\$|\\begin\{[a-z*]+\}.+?\\end\{[a-z*]+\})",
    re.DOTALL,
)
MARKUP_PATTERN = re.compile(
    r"""
      (?<=\])\((?:[^()\n]|\([^()\n]*\))*\) | ^\[[^\]\n]+\]:[^\n]* | https?://[^\s<>]+  # links
    | <su[bp]>.*?</su[bp]>
    | </?[a-z][a-z0-9]*(?:\s+[\w-]+(?:=(?:"[^"]*"|'[^']*'|[\w%]+))?)*\s*/?>
    """,
    re.DOTALL | re.MULTILINE | re.VERBOSE,
)
SECTION_NAME = r"(?:lesson|step|question|exercise)"
SECTION_NUMBER = r"[0-9]{1,2}(?![0-9]|[.,][0-9])"
CROSS_REFERENCE = re.compile(
    rf"""
      \b{SECTION_NAME}s\s+{SECTION_NUMBER}(?:,\s+{SECTION_NUMBER})*(?:,?\s+(?:and|or|to)\s+|[–-]){SECTION_NUMBER}
    | \b{SECTION_NAME}\s+{SECTION_NUMBER}
    | \([0-9]+\s+marks?\)
    | \b[23]-?(?-i:D)\b | \b[0-9]+_[a-z]\w*
    """,
    re.IGNORECASE | re.VERBOSE,
)
LIST_MARKER = re.compile(r"[ \t>]*(?:[-*+]|(?:#+ +)?([0-9]{1,2})[.)])(?=\s)")
BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
SUPERSCRIPTS = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻−", "0123456789--", "{}^ ")
POWER = r"10(?:\^\{\s*[-−]?[0-9]+\s*\}|\^[-−]?[0-9]+|⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)"
TEN_SQUARED = r"10(?:\^2(?![0-9])|\^\{2\}|²(?![⁰¹²³⁴⁵⁶⁷⁸⁹]))"
DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])|[0-9]+)(?:\.[0-9]+)?|(?<![\w.)])\.[0-9]+"
TOKEN = re.compile(
    rf"""
      (?P<sign>(?:−|(?<!-)-(?!-))[\s*$]*|(?<![\w%])–)?
      (?: (?!{TEN_SQUARED})(?P<power>{POWER})
        | (?P<digits>{DIGITS})
          (?: [eE](?P<exponent>[-−+]?[0-9]+) | \s*[×·]\s*(?P<times>{POWER}) )? )
    | \^(?:{BRACED}|[-−]?[0-9]+)   # a superscript
    | [^\W\d_]\w*                  # a name, with any digits in it
    """,
    re.VERBOSE,
)
BEFORE_HYPHEN = re.compile(r"\b(?:[0-9]+%?|[^\W\d]{2,})\Z")  # 45-75, top-10
TEX_TO_PLAIN = [
    (rf"\\(?:tag|hspace|vspace|color|phantom|label){BRACED}|\\\\\[[^\]]*\]", ";"),
    (rf"_\s*(?:{BRACED}|[0-9])", " "),
    (r"\{,\}|(?<=[0-9])\\,(?=[0-9]{3})", ","),
    (r"frac\s*([0-9])([0-9])", r"frac{\1}{\2}"),
    (r"\\times|\\cdot(?!s)", "×"),
    (r"\\approx", "="),
    (r"\\\\|\\q?quad|\\end", ";"),
    (r"\\[,;:! ]|\\?\$|[~&]|\{\}", " "),
    (r"-\s*(?:\\(?:[dt]?frac|mathbf|boxed)\s*)?\{", "-"),
    (r"\\[a-zA-Z]+", "?"),
    (r"-", "−"),
    (r"\^\s+", "^"),
]


@dataclass(frozen=True)
class Number:
    """A number in prose. `value` keeps the displayed precision."""

    text: str
    value: Decimal
    context: str
    power_of_ten: bool = False

    def matches_value(self, value: float) -> bool:
        """Return whether `value` rounds to this number. A tie may round either way."""
        if not math.isfinite(value):
            return False
        if self.power_of_ten:
            ratio = value / float(self.value)
            return ratio > 0 and abs(math.log10(ratio)) <= 0.5
        half_unit = Decimal(5).scaleb(int(self.value.as_tuple().exponent) - 1)
        # A computed tie is a tie only to within rounding error.
        return abs(Decimal(repr(value)) - self.value) <= half_unit * Decimal("1.0000001")


def strip_code(markdown: str) -> str:
    """Return `markdown` with code spans and fenced blocks replaced by a separator."""
    return CODE_PATTERN.sub(";", markdown)


def extract_bold_phrases(markdown: str) -> list[str]:
    """Return the text of each `**bold**` span in `markdown`, outside code and comments."""
    text = CHECK_PATTERN.sub("", strip_code(markdown))
    return re.findall(r"\*\*((?:(?!\n\n).)+?)\*\*", text, flags=re.DOTALL)


def extract_numbers(markdown: str) -> list[Number]:
    """Return the numbers in the rendered text of `markdown`, in order."""
    text = re.sub(r"<!--.*?-->", "", strip_code(markdown), flags=re.DOTALL)
    text = re.sub(r"10<sup>(.*?)</sup>", r"10^{\1}", text)
    # Join the lines of each formula, so that a leading minus is not parsed as a list marker.
    text = _strip_list_markers(MATH_PATTERN.sub(lambda match: match[0].replace("\n", " "), text))
    numbers = []
    for index, segment in enumerate(MATH_PATTERN.split(text)):
        in_math = index % 2 == 1
        if in_math:
            for pattern, replacement in TEX_TO_PLAIN:
                segment = re.sub(pattern, replacement, segment)
        else:
            segment = html.unescape(MARKUP_PATTERN.sub(";", segment)).replace("\\$", "$")
        segment = CROSS_REFERENCE.sub(";", segment)
        numbers += [
            _parse_number(token)
            for token in TOKEN.finditer(segment)
            if (token["digits"] or token["power"]) and not (in_math and _is_formula_constant(token))
        ]
    return numbers


def _strip_list_markers(text: str) -> str:
    lines, last_ordinal, after_blank = [], 0, True
    for line in text.splitlines():
        if marker := LIST_MARKER.match(line):
            ordinal = int(marker[1] or 0)
            # A sentence that wraps just before its closing "38." does not start a list.
            if ordinal in (0, 1, last_ordinal + 1) or after_blank:
                line, last_ordinal = line[marker.end() :], ordinal or last_ordinal
        lines.append(line)
        after_blank = not line.strip()
    return "\n".join(lines)


def _is_formula_constant(token: re.Match[str]) -> bool:
    """Return true for the 1 in n - 1 or the 2 in 2xy, and false for a result such as b = 2."""
    if token["digits"] not in ("0", "1", "2") or token["exponent"] or token["times"]:
        return False
    before, after = token.string[: token.start()].rstrip(), token.string[token.end() :].lstrip()
    return not (before[-1:] in ("", "=") and after[:1] in ("", ",", ".", ";"))


def _parse_number(token: re.Match[str]) -> Number:
    sign, start = token["sign"] or "", token.start()
    if sign == "-" and BEFORE_HYPHEN.search(token.string[:start]):
        sign = ""
    power = token["power"] or token["times"]
    exponent = (power[2:] if power else token["exponent"] or "0").translate(SUPERSCRIPTS)
    digits = (token["digits"] or "1").replace(",", "")
    return Number(
        text=token[0] if sign else token[0].removeprefix("-"),
        value=Decimal(f"{'-' if sign else ''}{digits}e{exponent}"),
        context=" ".join(token.string[max(0, start - 20) : token.end() + 12].split()),
        power_of_ten=bool(token["power"]),
    )


def extract_check_expressions(markdown: str) -> list[str]:
    """Return the expressions in the check comments of `markdown`, in order."""
    comments = CHECK_PATTERN.findall(strip_code(markdown))
    source = ",".join(comment.strip().rstrip(",") for comment in comments)
    parsed = ast.parse(f"[{source}\n]", mode="eval").body
    if not isinstance(parsed, ast.List):
        raise SyntaxError("the check comment must be a comma-separated list of expressions")
    return [ast.unparse(element) for element in parsed.elts]


def format_mismatches(numbers: list[Number], values: list[tuple[str, float]]) -> str:
    """Return a table of all pairs with the mismatches marked, or "" if every number matches."""
    rows, mismatch_count = [], 0
    for index in range(max(len(numbers), len(values))):
        number = numbers[index] if index < len(numbers) else None
        expression, value = values[index] if index < len(values) else ("", math.nan)
        is_match = number is not None and number.matches_value(value)
        mismatch_count += not is_match
        computed = f"{expression} = {value:.12g}" if expression else "(no expression)"
        displayed, context = (
            (number.text, f'  in "{number.context}"') if number else ("(no number)", "")
        )
        rows.append(f"{'ok' if is_match else 'WRONG':>7} {displayed:>12}  {computed:<40}{context}")
    if not mismatch_count:
        return ""
    heading = (
        f"The prose has {len(numbers)} numbers and its check comment gives {len(values)} values."
    )
    return "\n".join([heading, *rows])
