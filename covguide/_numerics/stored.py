"""How a `Scatter` is laid out in a pickle. Every release must open what earlier ones wrote.

Version 1 has the count `n`, the mean as `origin` + `offset` in the data's units, and the scatter
`matrix`, whose column j is in steps of 2 ** `exponents`[j]. Any other keys are not needed.
"""

from typing import Any

import numpy as np

from covguide._numerics.units import Units


class Stored:
    """Gives a `Scatter` that layout, whatever its fields are."""

    def __getstate__(self: Any) -> dict[str, Any]:
        mean = self.units.moved_to(self.mean)
        place = {"origin": mean.origin, "offset": mean.remainder}
        return {"n": self.n, **place, "matrix": self.matrix, "exponents": self.units.exponents}

    def __setstate__(self, state: dict[str, Any]) -> None:
        exponents, zeros = state["exponents"], np.zeros_like(state["origin"])
        mean = Units(state["origin"], state["offset"], 0 * exponents).moved_to(zeros)
        units = mean.rescaled(exponents)
        vars(self).update(n=state["n"], mean=zeros, matrix=state["matrix"], units=units)
