"""Exact linear algebra. A vector is a list of Fractions, and a matrix is a list of rows."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from math import lcm, sumprod
from typing import Any

type Vector = list[Fraction]
type Matrix = list[Vector]


def compute_dot_product(left: Iterable[Any], right: Iterable[Any]) -> Any:
    return sum(a * b for a, b in zip(left, right, strict=True))


def multiply_vector(matrix: Matrix, vector: Vector) -> Vector:
    return [compute_dot_product(row, vector) for row in matrix]


def compute_quadratic_form(matrix: Matrix, vector: Vector) -> Fraction:
    """Return vᵀMv."""
    return compute_dot_product(vector, multiply_vector(matrix, vector))


def scale_matrix(matrix: Matrix, factor: Fraction) -> Matrix:
    return [[entry * factor for entry in row] for row in matrix]


def transpose_matrix(matrix: Matrix) -> Matrix:
    return list(map(list, zip(*matrix, strict=True)))


def flatten_matrix(matrix: Matrix) -> Vector:
    return list(chain.from_iterable(matrix))


def get_diagonal(matrix: Matrix) -> Vector:
    return [row[k] for k, row in enumerate(matrix)]


def compute_gram_matrix(columns: Matrix) -> Matrix:
    """Return the dot product of each pair of `columns`. Integers multiply faster than Fractions."""
    scaled = []
    for column in columns:
        scale = lcm(*{x.denominator for x in column})
        scaled.append(([x.numerator * (scale // x.denominator) for x in column], scale))
    return [[Fraction(int(sumprod(a, b)), s * t) for b, t in scaled] for a, s in scaled]


def compute_determinant(matrix: Matrix) -> Fraction:
    """Return the determinant by cofactor expansion along the first row."""
    total = Fraction(not matrix)
    for j in range(len(matrix)):
        minor = [row[:j] + row[j + 1 :] for row in matrix[1:]]
        total += (-1) ** j * matrix[0][j] * compute_determinant(minor)
    return total


def eliminate_column(rows: Matrix, k: int) -> Matrix:
    """Return `rows` after the Gauss-Jordan step that turns column `k` into a unit vector."""
    pivot_row = [entry / rows[k][k] for entry in rows[k]]
    return [
        pivot_row if i == k else [a - row[k] * b for a, b in zip(row, pivot_row, strict=True)]
        for i, row in enumerate(rows)
    ]


def iter_pivots(matrix: Matrix) -> Iterator[Fraction]:
    """Yield the pivots. Those of XᵀX are the RSS of each column on the columns before it."""
    while matrix:
        yield matrix[0][0]
        matrix = [row[1:] for row in eliminate_column(matrix, 0)[1:]]


def invert_matrix(matrix: Sequence[Sequence[Fraction]]) -> Matrix:
    """Return the inverse, without row exchanges: a positive definite XᵀX needs none."""
    size = len(matrix)
    rows = [[*row, *(Fraction(i == j) for j in range(size))] for i, row in enumerate(matrix)]
    for k in range(size):
        rows = eliminate_column(rows, k)
    return [row[size:] for row in rows]
