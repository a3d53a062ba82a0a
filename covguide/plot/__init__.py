"""Pictures of covariance. Each function draws on a Matplotlib Axes and returns it.

Every colour comes from the colour cycle or from rcParams, so the pictures follow your style.
"""

from covguide.plot.reports import distances, quantiles
from covguide.plot.shapes import ellipse, heatmap, scatter

__all__ = ["distances", "ellipse", "heatmap", "quantiles", "scatter"]
