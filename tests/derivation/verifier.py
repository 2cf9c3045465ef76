"""Parse every formula of a derivation from its TeX, and verify it as displayed."""

import re
from decimal import Context, Decimal
from fractions import Fraction

import numpy as np
from scipy import stats

NUMERAL = r"-?\d+(?:\.\d+)?(?: \\times 10\^\{-?\d+\})?"
MATRIX = r"\\begin\{bmatrix\}(.*?)\\end\{bmatrix\}"


def invert_matrix(matrix):
    rows = np.hstack([matrix, np.identity(len(matrix), dtype=object)])
    for k in range(len(rows)):
        rows[k] /= rows[k, k]
        for other in set(range(len(rows))) - {k}:
            rows[other] -= rows[other, k] * rows[k]
    return rows[:, len(rows) :]


def build_symbol_table(data, at, intercept, level=0.95):
    """Map each TeX symbol to its value. Centered sums are computed from the deviations."""
    y, *columns = (np.array([Fraction(str(v)) for v in data[name].tolist()]) for name in data)
    X = np.array([np.full(len(y), Fraction(1))] * intercept + columns).T
    XtX, Xty = X.T @ X, X.T @ y[:, None]
    theta = invert_matrix(XtX) @ Xty
    new_row = [Fraction(str(value)) for value in at.values()]
    symbol_table = {
        "n": len(y),
        "X": X,
        "y": y[:, None],
        r"X^\top": X.T,
        r"X^\top X": XtX,
        r"X^\top y": Xty,
        r"(X^\top X)^{-1}": invert_matrix(XtX),
        r"\theta": theta,
        r"\hat{y}": theta[:, 0] @ ([1] * intercept + new_row),
    }
    for i, row in enumerate(XtX):
        symbol_table[rf"b_{i}"] = symbol_table[rf"\theta_{i + 1 - intercept}"] = theta[i, 0]
        symbol_table[rf"\text{{row {i + 1}}}"] = Xty[i, 0]
        symbol_table |= {rf"\text{{row {i + 1}, column {j}}}": v for j, v in enumerate(row, 1)}
    symbol_table |= {f"X_{j}": value for j, value in enumerate(new_row, 1)}
    raw = {f"X_{j}": column for j, column in enumerate(columns, 1)} | {"y": y}
    for a, A in raw.items():
        symbol_table[rf"\Sigma {a}"], symbol_table[rf"\bar{{{a[0]}}}{a[1:]}"] = (
            A.sum(),
            A.sum() / len(y),
        )
        for b, B in raw.items():
            product = f"{a}^2" if a == b else f"{a} {b}"
            symbol_table[rf"\Sigma {product.lower()}"] = (A - A.sum() / len(y)) @ (
                B - B.sum() / len(y)
            )
            symbol_table[rf"\Sigma {product}"] = A @ B
    if len(columns) == 2 and intercept:
        symbol_table["D"] = (XtX[0] @ np.cross(XtX[1], XtX[2])) / len(y)
    row = np.array([Fraction(1)] * intercept + new_row)
    symbol_table |= {f"x_{j}": x - columns[j - 1].sum() / len(y) for j, x in enumerate(new_row, 1)}
    return symbol_table | build_inference_symbols(X, y, row, intercept, level)


def compute_root(value):
    context = Context(prec=150)
    return Fraction(context.sqrt(context.divide(value.numerator, value.denominator)))


def get_t_quantile(probability, df):
    return Fraction(stats.t.ppf(float(probability), int(df)))


def build_inference_symbols(X, y, row, intercept, level):
    """Compute the statistics from the residuals, by the textbook definitions."""
    (n, p), inverse = X.shape, invert_matrix(X.T @ X)
    theta = inverse @ X.T @ y
    fitted, center, k, df = X @ theta, y.sum() / n * intercept, p - intercept, n - p
    e, alpha = y - fitted, 1 - Fraction(str(level))
    rss, ess, tss = e @ e, sum((fitted - center) ** 2), sum((y - center) ** 2)
    words = {"RSS": rss, "ESS": ess, "TSS": tss, "MSR": ess / k, "df": df}
    symbols = {"p": p, "k": k, r"\alpha": alpha, r"\Sigma e^2": rss, r"y^\top y": y @ y}
    symbols |= {"y_1": y[0], r"\hat{y}_1": fitted[0], "e_1": e[0], "first row": X[0, intercept:]}
    symbols |= {r"\theta^\top X^\top y": fitted @ y, "h": (h := row @ inverse @ row)}
    symbols |= {"x": row[:, None], r"x^\top": row[None], "v": (inverse @ row)[:, None]}
    for (i, j), entry in np.ndenumerate(inverse):
        symbols[f"c_{{{i + 1 - intercept}{j + 1 - intercept}}}"] = entry
    tables = {"y": np.column_stack([y, fitted, e, e**2]), "term": []}
    regression, residual = [k, ess, ess / k], [df, rss]
    if tss:
        symbols["R^2"] = ess / tss
    if tss and df:
        symbols[r"\text{adjusted }R^2"] = 1 - (1 - ess / tss) * (n - intercept) / df
    if df:
        words["MSE"] = mse = rss / df
        residual.append(mse)
        symbols["s"], symbols["t^*"] = compute_root(mse), get_t_quantile(1 - alpha / 2, df)
        estimates = {r"\text{mean}": (row @ theta, h), r"\text{new}": (row @ theta, 1 + h)}
        for j, (b, c) in enumerate(zip(theta, inverse.diagonal(), strict=True), 1 - intercept):
            estimates[f"b_{j}"] = estimates[rf"\theta_{j}"] = b, c
            if rss:
                symbols[f"t_{j}"] = t = b / (error := compute_root(mse * c))
                tables["term"].append([b, error, t, Fraction(2 * stats.t.sf(abs(float(t)), df))])
        for label, (estimate, factor) in estimates.items():
            symbols[rf"\text{{SE}}({label})"] = error = compute_root(mse * factor)
            symbols[rf"\text{{lower}}({label})"] = estimate - symbols["t^*"] * error
            symbols[rf"\text{{upper}}({label})"] = estimate + symbols["t^*"] * error
    if df and rss:
        symbols["F"] = F = ess / k / mse
        regression += [F, Fraction(stats.f.sf(float(F), k, df))]
    tables["source"] = [regression, residual, [n - intercept, tss]]
    return (
        symbols | {rf"\text{{{word}}}": value for word, value in words.items()} | {"tables": tables}
    )


def parse_number(tex):
    return Decimal(re.sub(r" \\times 10\^\{(.*)\}", r"e\1", tex))


def parse_cells(tex):
    return [[cell.strip() for cell in row.split("&")] for row in tex.split("\\\\")]


def evaluate_tex(tex, symbol_table):
    """Evaluate `tex` in exact arithmetic, with the values in `symbol_table`."""
    values = []

    def store_value(value):
        values.append(value)
        return f"v[{len(values) - 1}]"

    def replace_token(match):
        if match["matrix"]:
            return store_value(
                np.array([[evaluate_tex(c, {}) for c in row] for row in parse_cells(match[2])])
            )
        return store_value(
            Fraction(parse_number(match[0])) if match["numeral"] else symbol_table[match[0]]
        )

    symbols = "|".join(map(re.escape, sorted(symbol_table, key=len, reverse=True))) or "(?!)"
    code = (
        re.sub(r"\\(times|cdot|,)(?! 10\^)", "*", tex).replace(r"\frac", "").replace(r"\sqrt", "R")
    )
    pattern = rf"(?P<matrix>{MATRIX})|{symbols}|(?P<numeral>(?<!\^){NUMERAL[2:]})"
    code = re.sub(pattern, replace_token, code, flags=re.S).replace("^", "**").replace("}{", ")/(")
    code = code.replace("{", "(").replace("}", ")").replace("] v", "] @ v").replace(") v", ")*v")
    return eval(code, {"v": values, "R": compute_root, "t": get_t_quantile})


def get_rounding_tolerance(tex):
    return Fraction(10) ** parse_number(tex).as_tuple().exponent / 2


def align_items(displayed, expected):
    """Pair `displayed` with `expected`. Items after an ellipsis are aligned from the end."""
    ellipsis_indices = [k for k, item in enumerate(displayed) if "dots" in str(np.ravel(item)[0])]
    if not ellipsis_indices:
        return list(zip(displayed, expected, strict=True))
    assert len(displayed) <= len(expected)
    head, tail = displayed[: ellipsis_indices[0]], displayed[ellipsis_indices[0] + 1 :]
    return list(zip(head + tail, [*expected[: len(head)], *expected[-len(tail) :]], strict=True))


def check_entries(grid, expected, relation):
    pairs = [pair for rows in align_items(grid, expected) for pair in align_items(*rows)]
    errors = [(cell, abs(evaluate_tex(cell, {}) - exact_value)) for cell, exact_value in pairs]
    assert all(not error or error <= get_rounding_tolerance(cell) for cell, error in errors)
    assert any(error for _, error in errors) == (relation != "=")


def check_formula(tex, symbol_table):
    name, *rest = re.split(r" (=|\\approx) ", tex)
    links, expected, exact = list(zip(rest[::2], rest[1::2], strict=True)), symbol_table[name], True
    if name == r"\hat{y}_1":
        symbol_table = symbol_table | {
            f"X_{j}": x for j, x in enumerate(symbol_table["first row"], 1)
        }
    for relation, operand in links:
        exact = exact and relation == "="
        if re.fullmatch(MATRIX, operand, re.S) and operand.count("begin") == 1:
            check_entries(parse_cells(re.match(MATRIX, operand, re.S)[1]), expected, relation)
        elif "dots" in operand:
            continue
        elif relation == "=":
            error = abs(evaluate_tex(operand, symbol_table) - expected)
            is_irrational = "sqrt" in operand or "SE" in operand  # computed to 150 digits
            assert exact and np.all(error <= abs(expected) * Fraction(is_irrational, 10**100))
        elif re.fullmatch(NUMERAL, operand):
            assert abs(evaluate_tex(operand, {}) - expected) <= get_rounding_tolerance(operand)
        elif re.fullmatch(NUMERAL, result := links[-1][1]):
            # Rounded operands must reproduce every digit of the displayed result.
            error = abs(evaluate_tex(operand, symbol_table) - evaluate_tex(result, {}))
            assert error <= get_rounding_tolerance(result)
        elif "bmatrix" in operand:
            assert np.all(
                abs(evaluate_tex(operand, symbol_table) - expected) <= abs(expected) / 10**5
            )
        else:
            check_equation(operand, symbol_table)


def check_equation(tex, symbol_table):
    terms = re.findall(rf"(- ?)?\(?(?<![_\d])({NUMERAL})", tex)
    for (minus, magnitude), exact_value in zip(terms, symbol_table[r"\theta"].flat, strict=True):
        assert abs(
            evaluate_tex(magnitude, {}) * (-1 if minus else 1) - exact_value
        ) <= get_rounding_tolerance(magnitude)


def check_cell(cell, expected):
    relation, number = re.fullmatch(r"(\\approx|[≈<])?\s*(.*)", cell.strip("$")).groups()
    value = evaluate_tex(number := number.replace("−", "-"), {})
    if relation == "<":
        assert expected < value
    else:
        assert abs(value - expected) <= (get_rounding_tolerance(number) if relation else 0)


def check_inference_tables(markdown, expected_tables):
    """Check the tables of residuals, of t statistics and of ANOVA. The first header names each."""
    for table in re.findall(r"(?:^\|.*\n?)+", markdown, re.M):
        header, _, *rows = (
            [cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines()
        )
        if "$X_1$" not in header:
            name = header[0].strip("$")
            rows = [[cell for cell in row[name != "y" :] if cell] for row in rows]
            for index, row in enumerate(rows):
                if "dots" not in row[0]:
                    is_tail = any("dots" in earlier[0] for earlier in rows[:index])
                    expected = expected_tables[name][index - len(rows) * is_tail]
                    for cell, value in zip(row, expected, strict=True):
                        check_cell(cell, value)


def check_table(markdown, data):
    header, _, *rows = (line.strip("| ").split(" | ") for line in re.findall(r"\|.*", markdown))
    for row, values in align_items(rows, data.astype(object).to_numpy()):
        symbol_table = dict(zip(["y", "X_1", "X_2"], map(Fraction, map(str, values)), strict=False))
        for name, cell in zip(header, row, strict=True):
            exact_value = evaluate_tex(name.strip("$").replace(" ", "*"), symbol_table)
            check_cell(cell, exact_value)


def check_derivation(markdown, symbol_table):
    check_inference_tables(markdown, symbol_table["tables"])
    formulas = re.findall(r"\$\$\n(.*?)\n\$\$", markdown, re.S)
    assert len(formulas) >= 8
    for tex in formulas:
        if "aligned" in tex:
            tex = re.sub(r"\\(begin|end)\{aligned\}|\\\\|&(\\quad)?", " ", tex)
        for formula in " ".join(tex.removesuffix(r"\quad \text{exactly}").split()).split(r"\quad"):
            check_formula(formula.strip(), symbol_table)
