"""Three searches."""

from itertools import combinations

import numpy as np

from mlr_helpers.teach.exercises import Draw, Numbers, Part, require
from mlr_helpers.teach.exercises.bank.reference import compute_subset_rss, list_subsets


def generate(draw: Draw) -> Part:
    # `proxy` is correlated with the sum of the two true predictors, so it is often the best alone.
    # Its near duplicate is then second best alone, but a poor second step.
    first, second = draw.normal(20), draw.normal(20)
    proxy = first + second + draw.normal(20)
    table = np.column_stack(draw.shuffled([first, second, proxy, proxy + draw.normal(20, 0, 0.5)]))
    y = 4 * (first + second) + draw.normal(20, 0, 4)
    subsets = list_subsets(4, range(1, 4))
    rss = dict(zip(subsets, map(round, compute_subset_rss(table, y, subsets)), strict=True))
    require(len(set(rss.values())) == len(rss))  # no ties
    singles, pairs, triples = (
        sorted(combinations(range(4), size), key=rss.__getitem__) for size in (1, 2, 3)
    )
    best = rss[pairs[0]]
    forward = next(rss[pair] for pair in pairs if set(pair) > set(singles[0]))
    backward = next(rss[pair] for pair in pairs if set(pair) < set(triples[0]))
    top_singles = rss[tuple(sorted(singles[0] + singles[1]))]
    question = Numbers(
        "search",
        "Three searches",
        marks=3,
        key={"best subsets": best, "forward": forward, "backward": backward},
        decimals=0,
        mistakes=[
            (
                "Forward selection never drops a predictor. Its pair must contain its first one.",
                [best, best, backward],
            ),
            (
                "You paired the two predictors that are best alone. The second step adds the one "
                "that is best together with the first.",
                [best, top_singles, backward],
            ),
        ],
    )
    names = [" ".join("ABCD"[index] for index in subset) for subset in rss]
    return Part([question], {"subsets": {"predictors": names, "RSS": list(rss.values())}})


# %% [markdown] question="search"
# The table gives the RSS of every model with one, two or three of the candidates A, B, C and D.
# Find the model with **two** predictors that is reached by best subsets, by forward selection and
# by backward elimination. Give the RSS of each, in that order. They need not all differ.

# %%
subsets = sheet.table("subsets")
subsets

# %% tags=["answer"]
### BEGIN SOLUTION
rss = subsets.set_index("predictors")["RSS"]
sizes = rss.index.str.split().map(len)
first_step = rss[sizes == 1].idxmin()
first_triple = rss[sizes == 3].idxmin()
pairs = rss[sizes == 2]
best_rss = pairs.min()
forward_rss = min(pairs[name] for name in pairs.index if first_step in name)
backward_rss = min(pairs[name] for name in pairs.index if set(name) <= set(first_triple))
print(f"Best subsets: {best_rss}")
print(f"Forward, by way of {first_step}: {forward_rss}")
print(f"Backward, by way of {first_triple}: {backward_rss}")
### END SOLUTION
sheet.check("search", [best_rss, forward_rss, backward_rss])

# %% [markdown] tags=["working"]
# - **Best subsets** takes the lowest RSS of all the pairs: {{pairs.idxmin()}}, with {{best_rss}}.
# - **Forward selection** starts with the best single predictor, {{first_step}}. The best pair that
#   contains it is {{(pairs == forward_rss).idxmax()}}, with {{forward_rss}}.
# - **Backward elimination** first reaches the best model of three, {{first_triple}}. The best pair
#   within it is {{(pairs == backward_rss).idxmax()}}, with {{backward_rss}}.

# %% [markdown] tags=["explanation"]
# Best subsets compares all the pairs. Forward selection compares only those that contain the best
# single predictor, and here the best pair is not among them. Backward elimination compares only the
# pairs within the best model of three. A greedy search can match best subsets, but never beat its
# RSS.
