import pytest

# One question of each kind. The text has every character that is syntax in an LMS's format.
OWN_QUESTIONS = r"""
from mlr_helpers.teach.exercises import Choice, Matching, Numbers, Order, Part, Written

SYNTAX = r"=%50% a_{1}} ~b #c <i> &amp; log(y) $$ \( ]]> {1:SHORTANSWER:=x} \ ".strip()


def generate(draw):
    a, df = draw.integer(11, 99), draw.integer(13, 18)
    rows = {"2": ["even", "prime"], "9": ["odd"]}
    questions = [
        Numbers(
            "half", "A half / a <b>", 2, {"x {1:NM:=1}": a / 2, "y": -a / 8}, 2,
            mistakes=[(SYNTAX, [a * 2, a * 3])], critical_values=[(0.975, df), (0.95, 2, df)],
        ),
        Numbers("small", "A small value", 1, {"p": a / 3e5}, 6, needs=["half"]),
        Choice("pick", "A choice", 1, "Right " + SYNTAX, {SYNTAX: SYNTAX, "Other": "No."}),
        Order("steps", "Steps", 2, {"u": [], "v": [], "w": [0, 1]}, {"false": "It is false."}),
        Matching("kinds", "Kinds", 1, rows, ["even", "odd", "prime"]),
        Written("why", "Why", 3),
    ]
    tables = {"big": {"x": draw.integers(40, 1, 9), "y": draw.integers(40, 1, 9)}}
    return Part(questions, tables, givens={"given": {"a": a, "df": df}})


# %%
given = sheet.given("given")
given

# %% [markdown] question="half"
# Halve $\frac{a_{1}}{1}$, as in log(y) or `{1:NUMERICAL:=7}`.

# %% tags=["answer"]
### BEGIN SOLUTION
x = given.a / 2
### END SOLUTION
sheet.check("half", [x, -x / 4])

# %% [markdown] tags=["working"]
# Half of {{given.a}} is {{x}}.

# %% [markdown] question="small"
# Divide the answer to question {{number half}} by 150,000.

# %% tags=["answer"]
### BEGIN SOLUTION
p = x / 150_000
### END SOLUTION
sheet.check("small", p)

# %% [markdown] tags=["working"]
# It is {{p}}.

# %% [markdown] question="pick"
# Which is right?

# %% data=["big"]
big = sheet.table("big")
big.head()

# %% tags=["answer"]
sheet.check("pick", sheet.letter("pick", "Right"))

# %% [markdown] question="steps"
# Order the steps.

# %% tags=["answer"]
sheet.check("steps", [sheet.letter("steps", text) for text in "uvw"])

# %% [markdown] question="kinds"
# Classify each integer.

# %% tags=["answer"]
sheet.check("kinds", [sheet.letter("kinds", text) for text in ("even", "odd")])

# %% [markdown] question="why"
# Explain.

# %% [markdown] tags=["explanation"]
# Because of the xylophone.

# %% [markdown] tags=["rubric"]
# One mark for each reason.
"""


@pytest.fixture(scope="session")
def own_assignment_path(tmp_path_factory):
    directory = tmp_path_factory.mktemp("own")
    (directory / "kinds.py").write_text(OWN_QUESTIONS, encoding="utf-8")
    listing = 'title = "Test 1/2 <i> & \\"more\\""\nquestions = ["kinds.py"]'
    (directory / "test.toml").write_text(listing, encoding="utf-8")
    return directory / "test.toml"
