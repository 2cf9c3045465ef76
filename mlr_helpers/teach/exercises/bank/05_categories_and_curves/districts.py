"""Rents in three districts."""

from mlr_helpers.teach.exercises import Choice, Draw, Numbers, Part


def generate(draw: Draw) -> Part:
    b0, slope = 10 * draw.integer(25, 45), draw.integer(6, 14)
    harbor, park = -5 * draw.integer(8, 35), 5 * draw.integer(4, 25)
    area = 5 * draw.integer(8, 18)
    center = b0 + slope * area
    rents = Numbers(
        "dummies",
        "Predict with dummies",
        marks=1,
        key={"Centre": center, "Harbour": center + harbor, "Park": center + park},
        decimals=0,
        mistakes=[
            (
                "A dummy's coefficient is added to the intercept. It does not take its place.",
                [center, slope * area + harbor, slope * area + park],
            ),
            (
                "A flat lies in one district only, so at most one of its dummies is 1.",
                [center, center + harbor, center + harbor + park],
            ),
        ],
        follows={"Harbour": lambda v: v["Centre"] + harbor, "Park": lambda v: v["Centre"] + park},
    )
    baseline = Numbers(
        "baseline",
        "Change the reference level",
        marks=2,
        key={"Intercept": b0 + park, "area": slope, "Centre": -park, "Harbour": harbor - park},
        decimals=0,
        mistakes=[
            (
                "The intercept belongs to the reference level, so it changes with that level.",
                [b0, slope, -park, harbor - park],
            ),
            (
                "Harbour is still compared with Centre. Compare it with the new reference level.",
                [b0 + park, slope, -park, harbor],
            ),
            (
                "Check the signs. Each dummy is its own district less the reference level.",
                [b0 + park, slope, park, park - harbor],
            ),
        ],
        follows={"Harbour": lambda v: v["Centre"] + harbor},
    )
    trap = Choice(
        "trap",
        "A dummy for every district",
        marks=1,
        right="The three dummies add up to the column of ones, so many different sets of "
        "coefficients give the same predictions.",
        wrong={
            "Each dummy holds only zeros and ones, so its column varies too little for a slope to "
            "be measured along it.": "The model with two dummies had such columns, and it fitted.",
            "One more coefficient needs more rows, so the fit would go through if enough extra "
            "flats were added to the table.": "Write out the row of X for a flat in each district. "
            "Would any new flat break the pattern?",
            "Centre has no effect on the rent, so its coefficient is zero and the fit would have "
            "to divide by that zero.": "Any district could be the reference level. The trouble is "
            "in the columns of X, whatever the rents are.",
        },
    )
    table = {
        "term": ["Intercept", "area", "district[Harbour]", "district[Park]"],
        "coefficient": [b0, slope, harbor, park],
    }
    return Part([rents, baseline, trap], {"rent_model": table}, {"flat": {"area": area}})


# %% [markdown]
# ## Rents in three districts
#
# A town has three districts: Centre, Harbour and Park. This model predicts a flat's monthly rent,
# in euros, from its area in square metres and its district.

# %%
rent_model = sheet.table("rent_model").set_index("term")
rent_model

# %% [markdown] question="dummies"
# With a pencil, predict the rent of a flat with the area below, in each of the three districts.

# %%
flat = sheet.given("flat")
flat

# %% tags=["answer"]
### BEGIN SOLUTION
b0, b_area, b_harbor, b_park = rent_model["coefficient"]
rent_center = b0 + b_area * flat.area
rent_harbor, rent_park = rent_center + b_harbor, rent_center + b_park
print(f"Centre €{rent_center}, Harbour €{rent_harbor}, Park €{rent_park}")
### END SOLUTION
sheet.check("dummies", [rent_center, rent_harbor, rent_park])

# %% [markdown] tags=["working"]
# - Centre, where both dummies are zero:
#   ${{b0}} + {{b_area}} \times {{flat.area}} = {{rent_center}}$
# - Harbour: ${{[rent_center, b_harbor]:sum}} = {{rent_harbor}}$
# - Park: ${{[rent_center, b_park]:sum}} = {{rent_park}}$

# %% [markdown] tags=["explanation"]
# Centre has no dummy, so it is the reference level: there, both dummies are zero. Each other
# district adds its own coefficient, which is its difference from Centre for flats of the same area.

# %% [markdown] question="baseline"
# The same flats are fitted again, with Park as the reference level. Without fitting anything, give
# the new intercept, the slope for area, and the coefficients of `district[Centre]` and
# `district[Harbour]`.

# %% tags=["answer"]
### BEGIN SOLUTION
b0, b_area, b_harbor, b_park = rent_model["coefficient"]
intercept, area = b0 + b_park, b_area
center, harbor = 0 - b_park, b_harbor - b_park
print(f"Intercept {intercept}, area {area}, Centre {center}, Harbour {harbor}")
### END SOLUTION
sheet.check("baseline", [intercept, area, center, harbor])

# %% [markdown] tags=["working"]
# - The intercept is that of Park's line: ${{[b0, b_park]:sum}} = {{intercept}}$.
# - The slope for area stays ${{area}}$.
# - Centre less Park is $0 - {{b_park:p}} = {{center}}$.
# - Harbour less Park is ${{b_harbor}} - {{b_park:p}} = {{harbor}}$.

# %% [markdown] tags=["explanation"]
# The three parallel lines stay where they are, and only their description changes. The intercept
# moves to Park's line, and each dummy becomes its district's difference from Park. As a check, the
# new coefficients give the same rents as the old ones.

# %% [markdown] question="trap"
# Someone keeps the intercept and adds a third dummy, for Centre. The fit is refused. Why?

# %% tags=["answer"]
### BEGIN SOLUTION
choice = sheet.letter("trap", "column of ones")
print(choice)
### END SOLUTION
sheet.check("trap", choice)

# %% [markdown] tags=["explanation"]
# Every flat is in exactly one district, so the three dummies add up to one in every observation,
# however many there are. This perfect multicollinearity is the dummy variable trap. Add any amount
# to all three of their coefficients, take it from the intercept, and no prediction changes. Leaving
# out one dummy, or the intercept, removes the choice.
