"""Reading the arguments that are not observations: means, matrices, counts, keys and options."""

from collections.abc import Hashable, Iterable
from itertools import compress
from numbers import Real
from typing import Any

import numpy as np

from covguide._input import read
from covguide._input.libraries import counts_from_zero, has_numbers, is_series, row_by_name, wrap
from covguide._input.table import Table
from covguide._text.words import likewise, listed
from covguide._types import Column, Data, Floats, Mask, Names


def slack(table: Table) -> float:
    """Two correlations this close are one, written down in single precision or less."""
    return max(1e-6, 4 * table.precision)


def numbers(data: Data, what: str) -> tuple[Floats, Table]:
    """A matrix in which nothing may be missing, and the table that has its labels."""
    table = read.as_it_is(data if read.is_column(data) or np.ndim(data) else [data])
    unsound = ~np.isfinite(matrix := table.floats())
    if spoiled := [table.labels[j] for j in np.flatnonzero(unsound.any(axis=0))]:
        columns = f" entry of {listed(spoiled)}" if table.names else ""
        raise ValueError(
            f"{what} has a missing or infinite value. Give a number for each{columns}."
        )
    return matrix, table


def vector(values: Column, what: str, p: int, names: Names | None) -> tuple[Floats, Names | None]:
    """One number for each column, matched by name where both sides have names, and the names."""
    if (named := row_by_name(wrap(values), names)) is not None:
        named = read.chosen(named, names, what)
        names, values = tuple(named), list(named.values())
    column = numbers(values, what)[0]
    if column.shape != (p, 1):
        raise ValueError(f"{what} must be a flat list with one number for each column, {p} in all.")
    return column[:, 0], names


@np.errstate(all="ignore")
def symmetric(data: Data, what: str, maker: str) -> tuple[Floats, Table]:
    """A symmetric matrix, such as the function `maker` gives, and the table that has its labels."""
    matrix, table = numbers(data, what)
    if table.n != table.p:
        raise ValueError(
            f"{what} must be square, but it is {table.n} × {table.p}. "
            f"For a table of observations, take {maker} first."
        )
    if table.names and not counts_from_zero(table.index) and set(table.index) == set(table.names):
        matrix = matrix[table.index.get_indexer(list(table.names))]
    spread = np.sqrt(np.abs(matrix.diagonal()))
    if (lopsided := np.abs(matrix - matrix.T) > slack(table) * np.outer(spread, spread)).any():
        i, j = np.argwhere(lopsided)[0]
        raise ValueError(
            f"{what} is not symmetric: it has both {matrix[i, j]} and {matrix[j, i]} for "
            f"{table.labels[i]} and {table.labels[j]}. Make them equal."
        )
    return np.where(np.tri(table.p, dtype=bool), matrix, matrix.T) + 0.0, table  # never −0.0


@np.errstate(all="ignore")
def covariances(cov: Data) -> tuple[Floats, Table]:
    """A symmetric matrix that gives no column, and no two columns, a negative variance."""
    matrix, table = symmetric(cov, "cov", "covariance_matrix")
    variances, labels = matrix.diagonal(), table.labels
    if negative := list(compress(labels, variances < 0)):
        raise ValueError(
            f"cov is not positive semi-definite: {negative[0]} "
            f"has a negative variance. Check the diagonal.{likewise(negative)}"
        )
    bound = np.outer(np.sqrt(variances), np.sqrt(variances))
    if (excessive := np.abs(matrix) - bound > slack(table) * bound).any():
        i, j = np.argwhere(excessive)[0]
        raise ValueError(
            f"cov is not positive semi-definite: {labels[i]} and {labels[j]} would correlate "
            f"beyond ±1. Keep their covariance within ±{bound[i, j]:.4g}."
        )
    return matrix, table


def correlations(data: Data) -> tuple[Floats, Table]:
    """A symmetric matrix with ones on its diagonal."""
    matrix, table = symmetric(data, "The matrix", "correlation_matrix")
    diagonal, remedy = matrix.diagonal(), "Such a column has no correlations, so leave it out"
    if not (wrong := diagonal <= 0).any():
        wrong = np.abs(diagonal - 1) > slack(table)
        remedy = "If it holds covariances, divide each by its two standard deviations first"
    if labels := list(compress(table.labels, wrong)):
        raise ValueError(
            f"The matrix has {diagonal[wrong][0]:g} on its diagonal for {labels[0]}, not 1. "
            f"{remedy}.{likewise(labels)}"
        )
    np.fill_diagonal(matrix, 1)
    return matrix, table


def counts(successes: Data, trials: Data) -> tuple[Floats, Floats]:
    """Two tables of groups × treatments, checked against each other."""
    (won, a), (tried, b) = numbers(successes, "successes"), numbers(trials, "trials")
    if won.shape != tried.shape or a.p != 2 or not a.n:
        raise ValueError(
            "successes and trials must each have a row per group and 2 columns, "
            f"but their shapes are {won.shape} and {tried.shape}."
        )
    if a.names and b.names:
        tried = tried[:, order(b.names, a.names, "trials")]
    if a.index is not None and b.index is not None and not a.index.equals(b.index):
        raise ValueError("successes and trials have different indexes. Align their groups.")
    if (wrong := (tried <= 0) | (won < 0) | (won > tried)).any():
        i, j = np.argwhere(wrong)[0]
        raise ValueError(
            f"Row {i}, column {j} has {won[i, j]:g} successes in {tried[i, j]:g} trials. "
            "Each cell needs some trials, and from none to that many successes."
        )
    return won, tried


def order(names: Names, wanted: Names, what: str) -> list[int]:
    """Where each wanted column stands among the names."""
    return list(read.chosen({name: j for j, name in enumerate(names)}, wanted, what).values())


def positions(keys: Hashable | Iterable[Hashable], names: Names | None, p: int) -> list[int]:
    """The columns that some names or positions pick. If any name is a number, a key is a name."""
    place: dict[Hashable, int] = {} if has_numbers(names) else {j: j for j in range(p)}
    place |= {name: j for j, name in enumerate(names or ())}
    picked, one_name = [], isinstance(keys, str) or (type(keys) is tuple and keys in (names or ()))
    for key in keys if isinstance(keys, Iterable) and not one_name else [keys]:
        if key not in place or isinstance(key, bool | np.bool_):
            choices = listed([repr(name) for name in names or range(p)], "or")
            raise ValueError(f"There is no column {key!r}. Choose from {choices}.")
        picked.append(place[key])
    if not picked or len(set(picked)) < len(picked):
        raise ValueError("Name at least one column, and none of them twice.")
    return picked


def known(given: Any, names: Names | None, p: int) -> tuple[list[int], Table | None]:
    """The columns whose values are given, and those values as one row."""
    # A series may be a column, so its row labels are never taken for positions.
    named = row_by_name(given := wrap(given), names or tuple(range(p)))
    if named is None or (is_series(given) and names and not set(named) <= set(names)):
        raise TypeError("given must be a dict from column to value, such as {0: 1.5}, or a row.")
    if not named:
        return [], None
    if len(picked := positions(named, names, p)) == p:
        raise ValueError("Every column is given, so none is left. Leave at least one out.")
    row = {(names or range(p))[j]: [value] for j, value in zip(picked, named.values(), strict=True)}
    return picked, numbers(row, "given")[1]


def position(row: Hashable, table: Table, kept: Mask) -> int:
    """Where the row with this label stands in the caller's table. It must not have been dropped."""
    if not isinstance(row, Hashable) or isinstance(row, bool | np.bool_):
        raise TypeError(f"row must be the label of one row, not a {type(row).__name__}.")
    if table.index is None:
        if not isinstance(row, int | np.integer) or not 0 <= row < len(kept):
            raise ValueError(f"There is no row {row!r}. Give a position from 0 to {len(kept) - 1}.")
        i = int(row)
    elif row not in table.index:
        raise ValueError(
            f"There is no row {row!r}. Give a label from the table's index, "
            f"such as {table.label(0)!r}."
        )
    else:
        i, *others = np.atleast_1d(np.arange(len(kept))[table.index.get_loc(row)])
        if others:
            raise ValueError(
                f"{len(others) + 1} rows have the label {row!r}. "
                "Call reset_index(drop=True) on the table first."
            )
    if not kept[i]:
        raise ValueError(
            f"Row {row!r} was dropped for a missing value, so it has no distance. "
            "Fill the value in, or explain another row."
        )
    return i


def number(option: str, value: Any, example: str) -> None:
    if np.ndim(value) or not isinstance(np.asarray(value).item(), Real):
        raise TypeError(f"{option} must be a number, such as {example}, not {value!r}.")


def share(option: str, value: float, example: float = 0.95) -> None:
    number(option, value, str(example))
    if not 0 < value < 1:
        raise ValueError(f"{option} must lie between 0 and 1, such as {example}, not {value}.")


def ddof(value: float, rows: float = np.inf, weighted: bool = False) -> float:
    """What is taken from the number of rows, once sure that some are left."""
    number("ddof", value, "1 to divide by n − 1 or 0 to divide by n")
    if not 0 <= value < rows:
        there = f"{rows:.4g} rows that the weights amount to" if weighted else f"{rows} rows"
        raise ValueError(f"ddof must be at least 0 and less than the {there}, not {value}.")
    return value
