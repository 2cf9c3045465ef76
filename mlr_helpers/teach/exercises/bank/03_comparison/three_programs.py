"""Count the correct digits."""

from fractions import Fraction
from math import log, log10

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part


def generate(draw: Draw) -> Part:
    exact = draw.pick([20, 25, 40, 50, 80, 200, 250, 400, 500, 800])
    powers = draw.shuffled(range(1, 7))[:3]
    errors = [Fraction(draw.pick([-1, 1]) * draw.integer(1, 9), 10**power) for power in powers]
    digits = [-log10(abs(error) / exact) for error in errors]
    names = ["first", "second", "third"]
    key = dict(zip(names, digits, strict=True))
    mistakes = [
        (
            "You used the error itself. Divide it by the exact value to make it relative.",
            [-log10(abs(error)) for error in errors],
        ),
        (
            "That is the natural logarithm. Digits are counted with logarithms to base ten.",
            [value * log(10) for value in digits],
        ),
    ]
    question = Numbers(
        "digits", "Count the correct digits", marks=1, key=key, decimals=1, mistakes=mistakes
    )
    results = {name: float(exact + error) for name, error in zip(names, errors, strict=True)}
    return Part([question], givens={"programs": {"exact": exact, **results}})


# %% [markdown] question="digits"
# Three programs computed the same slope, whose exact value is known. How many correct digits did
# each get? Give them to {{decimals}}.

# %%
programs = sheet.given("programs")
programs

# %% tags=["answer"]
### BEGIN SOLUTION
results = np.array([programs.first, programs.second, programs.third])
first, second, third = -np.log10(np.abs(results - programs.exact) / programs.exact)
print(f"{first:.1f}, {second:.1f} and {third:.1f} digits")
### END SOLUTION
sheet.check("digits", [first, second, third])

# %% [markdown] tags=["working"]
# Divide the size of each error by the exact value, and take $-\log_{10}$.
#
# - First: $-\log_{10}({{abs(results[0] - programs.exact)}} / {{programs.exact}}) = {{first:.1f}}$
# - Second: $-\log_{10}({{abs(results[1] - programs.exact)}} / {{programs.exact}}) = {{second:.1f}}$
# - Third: $-\log_{10}({{abs(results[2] - programs.exact)}} / {{programs.exact}}) = {{third:.1f}}$

# %% [markdown] tags=["explanation"]
# Correct digits are $-\log_{10}$ of the *relative* error. Dividing by the exact value makes the
# count the same in any units. Comparing the printed digits would not do: a result just under a
# round number can be very close to it and share none of them.
