"""Choose a method."""

import numpy as np

from mlr_helpers.teach.exercises import Choice, Draw, Part


def generate(draw: Draw) -> Part:
    power = draw.integer(6, 7)
    question = Choice(
        "method",
        "Choose a method",
        marks=1,
        right="QR, because it works on X itself and never has to form the product XᵀX.",
        wrong={
            "Cholesky, because it solves the normal equation without forming an inverse.": (
                "It avoids the inverse, but which matrix does it start from, and what is its κ?"
            ),
            "The explicit inverse, because (XᵀX)⁻¹Xᵀy is an exact formula for θ.": (
                "It is exact on paper. Work out how many of a float's digits it would lose here."
            ),
            "Gradient descent, because its many small steps are unaffected by κ.": (
                "X is ill-conditioned. How many iterations does gradient descent then need?"
            ),
        },
    )
    job = {"rows": 100 * draw.integer(2, 9), "kappa": 10**power, "digits_needed": 13 - power}
    return Part([question], givens={"job": job})


# %% [markdown] question="method"
# You must fit a table in ordinary floats, and expect small residuals. Its columns are already
# standardised, and $X$ still has the condition number `kappa` below. The coefficients must have the
# number of correct digits shown. Which choice is sound?

# %%
job = sheet.given("job")
job

# %% tags=["answer"]
### BEGIN SOLUTION
digits_lost = np.log10(job.kappa)
qr_estimate, normal_estimate = 16 - digits_lost, 16 - 2 * digits_lost
print(f"Expect about {qr_estimate:.0f} digits from QR, and {normal_estimate:.0f} by way of XᵀX")
choice = sheet.letter("method", "QR")
print(choice)
### END SOLUTION
sheet.check("method", choice)

# %% [markdown] tags=["working"]
# A float has about 16 digits, and $\log_{10} \kappa = {{digits_lost:.1f}}$. QR keeps about
# $16 - {{digits_lost:.1f}} = {{qr_estimate:.1f}}$ of them. A method that forms $X^\top X$ keeps
# about $16 - 2 \times {{digits_lost:.1f}} = {{normal_estimate:.1f}}$. So the answer is {{choice}}.

# %% [markdown] tags=["explanation"]
# Cholesky and the explicit inverse both start from $X^\top X$, whose condition number is
# $\kappa^2$. The digits are gone before either begins to solve. Gradient descent would need of the
# order of $\kappa^2$ iterations. QR loses only about $\log_{10} \kappa$ digits, and on so few
# observations its extra cost does not matter.
