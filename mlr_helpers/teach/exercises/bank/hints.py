"""Hint texts for mistakes that several questions check for."""

from mlr_helpers.derivation.mistakes import HINTS

RAW_SUMS = HINTS["raw_sums"]
NO_ONES = HINTS["no_ones"]
SLOPES_SWAPPED = HINTS["slopes_swapped"]
N_FOR_DF = HINTS["n_for_df"]
NO_ROOT = HINTS["no_root"]
ZERO_BASED = "The rows of this table are numbered from 1, and you have counted from 0."
NO_FACTOR_2 = "A factor is missing from the turning point. Where is the curve's slope zero?"
K_FOR_COEFFICIENTS = "You counted only the slopes. The intercept is a coefficient too."
NO_DIVISION_BY_Q = "Divide the extra sum of squares by q, the number of restrictions."
REDUCED_MSE = "The denominator is the MSE of the full model, and you used the reduced model's."
NO_INTERCEPT_DF = "The intercept is a coefficient too. Subtract it from the residual df."
NO_INTERCEPT_IN_P = "You used k for p. The intercept is a coefficient too."
BASE_TEN_LOG = "You used the logarithm to base ten. Use the natural logarithm, ln."
MSE_IN_LIKELIHOOD = "Inside the logarithm, divide the RSS by n, not by the residual df."
