"""Make a yardstick, measure each row by it, and ask how often chance goes so far."""

from typing import Literal

import numpy as np

from covguide._input import parameters, read
from covguide._input.table import Table
from covguide._types import Data, Mask, MissingOrKeep
from covguide.fitting import robust_fit, sample_fit
from covguide.gaussian import centre_of
from covguide.moments import standardised
from covguide.outliers.adaptive import adaptive_fit
from covguide.outliers.cloud import Cloud
from covguide.outliers.report import Outliers, Workings
from covguide.outliers.yardstick import Yardstick

REMEDIES = "drop", "keep"


def find_outliers(
    data: Data,
    *,
    reference: Data | Outliers | None = None,
    method: Literal["adaptive", "robust", "sample"] = "adaptive",
    alpha: float = 0.01,
    missing: MissingOrKeep = "raise",
) -> Outliers:
    """The rows that lie too far out to belong with the rest.

    > flagged when P(an ordinary row has at least this d) < alpha

    | `method` | An ordinary row is from | The fit uses |
    |---|---|---|
    | `"adaptive"` | A cloud that may be skewed and long-tailed | The bulk of the rows |
    | `"robust"` | A Gaussian | The tightest half, and all that agree with it |
    | `"sample"` | A Gaussian | Every row, so outliers can hide one another |

    The adaptive method leaves out yes-or-no columns and others with too little spread, and takes
    logarithms of skewed ones. A constant, or a total of other columns, becomes a rule that a row
    is flagged for breaking. The report names those columns. Beyond 5,000 rows, or 50 for each
    column if that is more, it fits a sample of them. It and the robust fit need 3 rows for each
    column, and their p-values are approximate. Those of the sample fit are exact without gaps.

    `reference` is a table of normal rows to fit in place of `data`, or an earlier report, whose
    fit and method are then used again. Columns are matched by name.

    With `missing="keep"`, each row is judged on the cells that it has. The robust method then
    fits the complete rows, and the others fit every cell.

    ```pycon
    >>> import covguide as cg
    >>> hours = [1, 2, 3, 4, 5, 1, 2, 3, 4, 5, 1]
    >>> score = [2, 4, 5, 4, 5, 3, 3, 4, 5, 6, 19]
    >>> cg.find_outliers({"hours": hours, "score": score}).flagged.nonzero()
    (array([10]),)
    ```
    """
    read.choice("method", method, ("adaptive", "robust", "sample"))
    parameters.share("alpha", alpha, example=0.01)
    if reference is None:
        table = read.table(data, missing, 2, REMEDIES).copy()
        yardstick, fitted = fit(table, method)
        read.require_rows(table.n, len(yardstick.used) + 2)  # any fewer all lie equally far out
    else:
        yardstick = from_reference(reference, method, missing)
        p, names = len(yardstick.scale), yardstick.names
        table = read.points(data, p, names, missing, int(missing != "keep"), REMEDIES).copy()
        fitted = np.zeros(table.n, dtype=bool)

    distance, p_value, cells = map(table.aligned, yardstick.measure(table, fitted))
    flagged = p_value < alpha
    for array in distance, p_value, flagged:
        array.flags.writeable = False
    gaussian = yardstick.gaussian
    left_out, transformed = dict(yardstick.left_out), dict(yardstick.transformed)
    workings = Workings(table, yardstick, cells, new=reference is not None)
    return Outliers(distance, p_value, flagged, gaussian, alpha, left_out, transformed, workings)


def fit(table: Table, method: str) -> tuple[Yardstick, Mask]:
    """The fit, and which rows went into it. A shrunk fit has no p-values, so it is not offered."""
    if method == "adaptive":
        return adaptive_fit(table)
    fitted = np.ones(table.n, dtype=bool)
    if method == "sample":
        gaussian = sample_fit(table)
    else:
        if table.gaps is not None:
            fitted[table.gaps.any(axis=1)] = False
            table = table.where(fitted)
        gaussian, kept = robust_fit(table)
        fitted[fitted] = kept
    origin, scale, used = centre_of(gaussian), np.sqrt(gaussian.cov.diagonal()), [*range(table.p)]
    cloud = Cloud(np.zeros(table.p), standardised(gaussian.cov), np.inf, int(fitted.sum()))
    return Yardstick(method, gaussian, table.names, origin, scale, used, cloud), fitted


def from_reference(reference: Data | Outliers, method: str, missing: MissingOrKeep) -> Yardstick:
    if not isinstance(reference, Outliers):
        try:
            return fit(read.table(reference, missing, 2, REMEDIES), method)[0]
        except (TypeError, ValueError) as error:
            error.add_note("This is in the reference table.")
            raise
    yardstick = reference.workings.yardstick
    if method not in ("adaptive", yardstick.method):
        raise ValueError(
            f'The reference is a report by method="{yardstick.method}", not "{method}". '
            "Leave method out, or pass the reference's table."
        )
    return yardstick
