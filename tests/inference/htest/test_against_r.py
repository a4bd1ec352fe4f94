"""The classical tests give R's numbers at full precision."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import rparity as r

pytestmark = pytest.mark.filterwarnings("ignore::rparity.RparityWarning")
COUNTS = [[12, 7], [5, 19]]
CALLS = {
    "welch": lambda d: r.t_test(d.x, d.y, mu=-0.5),
    "far_tail": lambda d: r.t_test(d.x + 50),
    "variances": lambda d: r.var_test(d.x, d.y, alternative="less"),
    "pearson": lambda d: r.cor_test(d.x, d.y),
    "kendall": lambda d: r.cor_test(d.x, d.y, method="kendall"),
    "kendall_ties": lambda d: r.cor_test(d.g, d.tied, method="kendall"),
    "spearman_counted": lambda d: r.cor_test(d.x[:9], d.y[:9], method="spearman"),
    "spearman_series": lambda d: r.cor_test(d.x, d.y, method="spearman"),
    "shapiro": lambda d: r.shapiro_test(d.y),
    "shapiro_few": lambda d: r.shapiro_test(d.y[:7]),
    "signed_rank": lambda d: r.wilcox_test(d.x, conf_int=True),
    "rank_sum": lambda d: r.wilcox_test(d.x, d.y, conf_int=True),
    "rank_sum_large": lambda d: r.wilcox_test([*d.x, *d.x + 0.01], [*d.y, *d.y - 2][:60], exact=True),
    "rank_sum_ties": lambda d: r.wilcox_test(d.tied, d.g, conf_int=True),
    "kruskal": lambda d: r.kruskal_test(d.tied, d.g),
    "bartlett": lambda d: r.bartlett_test(d.y, d.g),
    "chisq": lambda d: r.chisq_test(COUNTS),
    "prop": lambda d: r.prop_test(COUNTS),
    "binom": lambda d: r.binom_test(130, 1000, 0.3),
}


@pytest.fixture(scope="module")
def recorded(r_values):
    values = r_values("classical_tests")
    x, y = np.array(values["x"]), np.array(values["y"])
    return SimpleNamespace(**values | {"x": x, "y": y, "tied": (3 * y).round(), "g": [1, 2, 3, 4] * 10})


@pytest.mark.parametrize("name", CALLS)
def test_every_number(name, recorded):
    test = CALLS[name](recorded)
    fields = (test.statistic, test.parameter, test.p_value, test.conf_int, test.estimate)
    assert_allclose(np.hstack([each for each in fields if each is not None]), recorded.tests[name], 1e-10)


def test_fisher_p_values(recorded):
    sides = ("two.sided", "less", "greater")
    assert_allclose(
        [r.fisher_test(COUNTS, or_=2, alternative=s).p_value for s in sides], recorded.fisher, 1e-10
    )


def test_pairwise_p_values(recorded):
    found = r.pairwise_t_test(recorded.y, recorded.g, "none", pool_sd=False).p_value
    assert_allclose(found, np.array(recorded.pairwise, dtype=float), 1e-10)


def test_adjusted_p_values(recorded):
    for method, expected in recorded.adjusted.items():
        found = r.p_adjust([*r.pnorm(recorded.x - 2)[:12], None], method, 15)
        assert_allclose(found, np.array(expected, dtype=float), 1e-10, err_msg=method)
