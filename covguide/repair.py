"""From correlations that no table could have to the nearest that one could."""

from typing import Any

import numpy as np

from covguide.frames import labelled
from covguide.inputs import as_table
from covguide.objects import is_column
from covguide.reading import Data
from covguide.spectrum import ROUNDING, SLACK, as_symmetric, labels_for, standardised
from covguide.table import Floats

BOLD_STEPS, MOST_STEPS = 1_000, 10_000


def nearest_correlation(matrix: Data) -> Any:
    """The valid correlation matrix nearest to one that is indefinite.

    > minimise ∑ (Rᵢⱼ − Aᵢⱼ)² over positive semi-definite R with ones on the diagonal

    A must be symmetric, with ones on its diagonal. The method follows Higham (2002): clip the
    negative eigenvalues, correct the diagonal, and repeat. A valid matrix comes back as it was,
    and a data frame keeps its labels. A repaired matrix lies on the edge of the valid ones, so it
    is singular: it gives samples and principal axes, but no density and no distance.

    ```pycon
    >>> import covguide as cg
    >>> cg.nearest_correlation([[1, 1, 0], [1, 1, 1], [0, 1, 1]]).round(4)
    array([[1.    , 0.7607, 0.1573],
           [0.7607, 1.    , 0.7607],
           [0.1573, 0.7607, 1.    ]])
    ```
    """
    r, names = as_symmetric(matrix, "The matrix", "correlation_matrix")
    if (wrong := np.abs(r.diagonal() - 1) > SLACK).any():
        j = int(wrong.argmax())
        raise ValueError(
            f"The matrix has {r[j, j]:g} on its diagonal for {labels_for(names, len(r))[j]}, "
            "not 1. If it holds covariances, divide each by its two standard deviations first."
        )
    np.fill_diagonal(r, 1)
    values = np.linalg.eigvalsh(r)
    if values[0] < -ROUNDING * values[-1]:
        r = _alternate(r)
    return labelled(r, as_table(matrix, "raise").header) if is_column(matrix) else r


@np.errstate(all="ignore")
def _alternate(r: Floats) -> Floats:
    """Clip the negative eigenvalues, move the diagonal to make up for it, and start again.

    With steps of 1 this is Higham's method, which always settles. The first steps are sized by
    how much the last one helped (Barzilai and Borwein's rule), which settles far sooner.
    """
    diagonal, step, before = np.ones(len(r)), 1.0, None
    for count in range(MOST_STEPS):
        np.fill_diagonal(r, diagonal)
        values, vectors = np.linalg.eigh(r)
        root = vectors * np.sqrt(np.maximum(values, 0))
        short = 1 - np.vecdot(root, root)  # how far the clipped diagonal falls short of 1
        if np.abs(short).max() < 1e-12 * len(r):
            return standardised(root @ root.T).clip(-1, 1)  # scaling keeps it semi-definite
        if before is not None:
            gain = before - short
            bold = count < BOLD_STEPS and gain @ before > 0
            step = max(1, step * (gain @ before) / (gain @ gain)) if bold else 1
        diagonal, before = diagonal + step * short, short
    raise ValueError(
        "The matrix is too far from any correlation matrix to repair. "
        "Check that its entries lie between −1 and 1."
    )
