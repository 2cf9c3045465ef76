"""Scores from a confusion matrix with a rare outcome."""

from mlr_helpers.teach.exercises import Draw, Numbers, Part


def generate(draw: Draw) -> Part:
    true_positives, false_negatives = draw.integer(15, 45), draw.integer(5, 20)
    true_negatives, false_positives = draw.integer(300, 450), draw.integer(25, 70)
    positives, negatives = true_positives + false_negatives, true_negatives + false_positives
    sensitivity, specificity = 100 * true_positives / positives, 100 * true_negatives / negatives
    accuracy = 100 * (true_positives + true_negatives) / (positives + negatives)
    baseline = 100 * negatives / (positives + negatives)
    precision = 100 * true_positives / (true_positives + false_positives)
    key = {"sensitivity": sensitivity, "specificity": specificity}
    question = Numbers(
        "confusion",
        "A confusion matrix",
        marks=2,
        key=key | {"baseline": baseline, "accuracy": accuracy},
        decimals=1,
        mistakes=[
            (
                "Sensitivity is a share of the faulty parts, not of the flagged ones.",
                [precision, specificity, baseline, accuracy],
            ),
            (
                "Specificity is the share of the sound parts that are passed.",
                [sensitivity, 100 - specificity, baseline, accuracy],
            ),
            (
                "Accuracy counts parts, so the larger group counts for more.",
                [sensitivity, specificity, baseline, (sensitivity + specificity) / 2],
            ),
        ],
    )
    table = {
        "part": ["faulty", "sound"],
        "flagged": [true_positives, false_positives],
        "passed": [false_negatives, true_negatives],
    }
    return Part([question], {"parts": table})


# %% [markdown] question="confusion"
# A factory flags a part if its fitted probability of being faulty reaches a threshold. The table
# counts the results on a test set. Give the sensitivity and the specificity. Then give the accuracy
# of simply passing every part (the baseline), and the model's own accuracy. Give all four as
# percentages, to {{decimals}}.

# %%
parts = sheet.table("parts").set_index("part")
parts

# %% tags=["answer"]
### BEGIN SOLUTION
found, cleared = parts.loc["faulty", "flagged"], parts.loc["sound", "passed"]
faulty, sound = parts.sum(axis=1)
total = faulty + sound
scores = 100 * np.array([found / faulty, cleared / sound, sound / total, (found + cleared) / total])
print(scores.round(1))
### END SOLUTION
sheet.check("confusion", scores)

# %% [markdown] tags=["working"]
# - Sensitivity: ${{found}} / {{faulty}}$, or {{scores[0]:.1f}}%
# - Specificity: ${{cleared}} / {{sound}}$, or {{scores[1]:.1f}}%
# - Baseline: ${{sound}} / {{total}}$, or {{scores[2]:.1f}}%
# - Accuracy: $({{found}} + {{cleared}}) / {{total}}$, or {{scores[3]:.1f}}%

# %% [markdown] tags=["explanation"]
# When one outcome is rare, a rule that never predicts it has a high accuracy, often higher than a
# useful model's. Yet it finds no faulty part at all. So report sensitivity and specificity too.
