"""Complete an ANOVA table."""

from mlr_helpers.derivation.formulas import build_statistic_formulas
from mlr_helpers.teach.exercises import Draw, Numbers, Part
from mlr_helpers.teach.exercises.follow_through import link_formulas


def generate(draw: Draw) -> Part:
    k, residual_df, mse = draw.integer(2, 5), draw.integer(12, 40), draw.integer(4, 30)
    tss = residual_df * mse + k * draw.integer(3 * mse, 20 * mse)

    def complete_table(df: int) -> list[float]:
        ess = tss - df * mse
        return [df, df * mse, ess, ess / k, ess / k / mse, ess / tss]

    values = complete_table(residual_df)
    _, rss, ess, msr, f, r_squared = values
    labels = ["residual df", "RSS", "ESS", "MSR", "F", "R²"]
    formulas = build_statistic_formulas(k=k, tss=tss, mse=mse)
    formulas.formulas |= {"rss": lambda v: v["df"] * mse}  # this table gives the MSE
    names = ["df", "rss", "ess", "msr", "F", "r_squared"]
    question = Numbers(
        "table",
        "Complete an ANOVA table",
        marks=3,
        key=dict(zip(labels, values, strict=True)),
        decimals=(0, 0, 0, 0, 2, 3),
        mistakes=[
            (
                "The total df is already n − 1. Do not subtract the intercept a second time.",
                complete_table(residual_df - 1),
            ),
            (
                "F is a ratio of mean squares, not of sums of squares.",
                [*values[:4], ess / rss, r_squared],
            ),
            (
                "Your F is inverted. The MSE is its denominator.",
                [*values[:4], mse / msr, r_squared],
            ),
            (
                "RSS/TSS is the share that is unexplained. R² is the share that is explained.",
                [*values[:4], f, rss / tss],
            ),
        ],
        follows=link_formulas(formulas, dict(zip(labels, names, strict=True))),
    )
    table = {
        "source": ["Regression", "Residual", "Total"],
        "df": [str(k), "?", str(k + residual_df)],
        "sum of squares": ["?", "?", str(tss)],
        "mean square": ["?", str(mse), ""],
        "F": ["?", "", ""],
    }
    return Part([question], {"anova": table})


# %% [markdown] question="table"
# Five entries of this table are missing. Find the residual df, the RSS, the ESS and the regression
# mean square MSR, which are whole numbers. Then give $F$ to {{decimals F}}, and $R^2$ to
# {{decimals R²}}.

# %%
anova = sheet.table("anova").set_index("source")
anova

# %% tags=["answer"]
### BEGIN SOLUTION
k, total_df = int(anova.loc["Regression", "df"]), int(anova.loc["Total", "df"])
mse, tss = int(anova.loc["Residual", "mean square"]), int(anova.loc["Total", "sum of squares"])
residual_df = total_df - k
rss = mse * residual_df
ess = tss - rss
msr = ess / k
F, r_squared = msr / mse, ess / tss
print(f"df {residual_df}, RSS {rss}, ESS {ess}, MSR {msr:.0f}, F {F:.2f}, R² {r_squared:.3f}")
### END SOLUTION
sheet.check("table", [residual_df, rss, ess, msr, F, r_squared])

# %% [markdown] tags=["working"]
# - The residual df is ${{total_df}} - {{k}} = {{residual_df}}$.
# - $\text{RSS} = \text{MSE} \times \text{df} = {{mse}} \times {{residual_df}} = {{rss}}$
# - $\text{ESS} = \text{TSS} - \text{RSS} = {{tss}} - {{rss}} = {{ess}}$
# - $\text{MSR} = {{ess}} / {{k}} = {{msr}}$
# - $F = \text{MSR} / \text{MSE} = {{msr}} / {{mse}} = {{F:.2f}}$
# - $R^2 = \text{ESS} / \text{TSS} = {{ess}} / {{tss}} = {{r_squared:.3f}}$

# %% [markdown] tags=["explanation"]
# Two rules fill any such table. Down a column, the df and the sums of squares add up to the total.
# Along a row, the mean square is the sum of squares divided by the df. The total df is $n - 1$, so
# the table also tells you the number of observations.
