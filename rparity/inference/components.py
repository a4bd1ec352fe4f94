"""How much of the variance each principal component carries."""

import numpy as np
import pandas as pd

from rparity.arrays import Floats
from rparity.base.labelled import name_index, named_matrix
from rparity.generics import frozen, summary
from rparity.layout.missing import undefined
from rparity.models.prcomp import Prcomp, component_names

IMPORTANCE_ROWS = ("Standard deviation", "Proportion of Variance", "Cumulative Proportion")


@frozen
class PrcompSummary(Prcomp):
    """Principal components with their `importance`."""

    @property
    def importance_values(self) -> Floats:
        variances = self.sdev**2
        with np.errstate(invalid="ignore"):
            shares = variances / variances.sum()
        return undefined([self.sdev, shares.round(5), shares.cumsum().round(5)])

    @property
    def importance(self) -> pd.DataFrame:
        """Each component's standard deviation and share of the variance, and the running total of shares."""
        names = name_index(component_names(len(self.sdev)))
        return named_matrix(self.importance_values, name_index(IMPORTANCE_ROWS), names)


@summary.register(Prcomp)
def summarise_components(fit: Prcomp) -> PrcompSummary:
    return PrcompSummary(**vars(fit))
