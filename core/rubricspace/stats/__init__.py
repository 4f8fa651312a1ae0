"""Statistics of agreement between scores and grades. docs/statistics.md says what each is for.

NaN in the input is a missing value, and an undefined statistic is NaN, never 0.
"""

from rubricspace.stats.agreement import agreement, qwk, qwk_loss, rmse, smd
from rubricspace.stats.correlation import beyond_length, correlations, pearson, spearman
from rubricspace.stats.estimate import Estimate, mean, share
from rubricspace.stats.raters import icc, prmse, rater_mean, rater_pairs
from rubricspace.stats.scales import rescale, round_step, standardised, step_of, to_step
from rubricspace.stats.significance import Outcome, Reliabilities, holm, kolmogorov_smirnov, welch, williams

__all__ = [
    "Estimate",
    "Outcome",
    "Reliabilities",
    "agreement",
    "beyond_length",
    "correlations",
    "holm",
    "icc",
    "kolmogorov_smirnov",
    "mean",
    "pearson",
    "prmse",
    "qwk",
    "qwk_loss",
    "rater_mean",
    "rater_pairs",
    "rescale",
    "rmse",
    "round_step",
    "share",
    "smd",
    "spearman",
    "standardised",
    "step_of",
    "to_step",
    "welch",
    "williams",
]
