"""Find the first invalid line, if there is one, in a derivation of E(RSS)."""

from mlr_helpers.teach.exercises import Draw, Matching, Part

FOLLOWS = "The line follows."
DECOY = "It does not follow unless the errors are normal."
LINES = [
    r"$CX = (X^\top X)^{-1} (X^\top X) = I$, by the definition of an inverse.",
    r"$e = M\varepsilon$, because $MX = X - XCX = 0$.",
    r"$\text{var}(e) = M\,\text{var}(\varepsilon)\,M^\top$, by the variance rule alone.",
    r"$\text{var}(e) = \sigma^2 M$, because the errors are uncorrelated, with equal variance, and "
    "$M$ is a projection matrix.",
    r"$E(\text{RSS}) = \sigma^2\,\text{tr}(I - H)$, because each residual averages zero.",
    r"$E(\text{RSS}) = \sigma^2 (n - p)$, because $\text{tr}(H) = \text{tr}(CX)$.",
]
# For an index of LINES: the invalid line that replaces it, and its repair. The later lines follow
# from either version.
SLIPS = {
    0: (
        r"$CX = X^{-1} (X^\top)^{-1} X^\top X = I$, by inverting each factor.",
        "It inverts a matrix that is not square. Invert the whole product.",
    ),
    2: (
        r"$\text{var}(e) = M\,\text{var}(\varepsilon)$, by the variance rule alone.",
        "It multiplies on one side only. Put the transpose on the other side.",
    ),
    3: (
        r"$\text{var}(e)$ is diagonal, with entries $\sigma^2 (1 - h_i)$, because the errors are "
        "uncorrelated, with equal variance.",
        "It treats the residuals as uncorrelated. Keep their covariances.",
    ),
    5: (
        r"$E(\text{RSS}) = \sigma^2 n$, because $\text{tr}(I - H) = \text{tr}(I)$.",
        "It forgets the leverages. Subtract their sum.",
    ),
}


def generate(draw: Draw) -> Part:
    slip_index = draw.pick([*SLIPS, None])
    pairs = [
        SLIPS[index] if index == slip_index else (line, FOLLOWS) for index, line in enumerate(LINES)
    ]
    rows = {line: [verdict] for line, verdict in pairs}
    choices = [FOLLOWS, *(repair for _, repair in SLIPS.values()), DECOY]
    hint = "Check each line against its stated reason. A right result does not make a step valid."
    hints = dict.fromkeys(rows, hint)
    return Part(
        [Matching("slip", "Find the invalid step", 2, rows, choices, hints, is_markdown=True)]
    )


# %% [markdown] question="slip"
# A student works out the expected RSS. The errors have zero mean, equal variance and no
# correlation, and $X$ has $n$ rows and $p$ columns, with $n > p$. As in the lesson,
# $C = (X^\top X)^{-1} X^\top$, $H = XC$ and $M = I - H$. At most one line is invalid, and there may
# be none. Give a letter for each row: either the line follows from its reason and the lines above,
# or it needs a repair.

# %% tags=["answer"]
### BEGIN SOLUTION
repairs = {
    "inverting each factor": "not square",
    r"\text{var}(\varepsilon)$, by": "one side only",
    "is diagonal": "treats the residuals",
    r"= \text{tr}(I)$": "forgets the leverages",
}
verdicts = [
    next((repair for slip, repair in repairs.items() if slip in row), "The line follows")
    for row in sheet.rows("slip")
]
letters = [sheet.letter("slip", verdict) for verdict in verdicts]
print(*letters)
### END SOLUTION
sheet.check("slip", letters)

# %% [markdown] tags=["explanation"]
# The slip, if there is one, is among these four. Compare each with the student's lines.
#
# - $X^{-1}$ does not exist, because $X$ is not square. Only the product $X^\top X$ has an inverse.
# - The variance rule gives $M\,\text{var}(\varepsilon)\,M^\top$, with $M$ on both sides.
# - The errors are uncorrelated, but the residuals are not: $M$ is not diagonal.
# - The trace of $I - H$ is $n - p$, because the leverages add up to $p$.
#
# The first three still end at the right result. That does not make them proofs.
