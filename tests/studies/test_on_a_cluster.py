import logging

import joblib
from distributed import Client, LocalCluster, get_worker
from pandas.testing import assert_frame_equal

import rparity as r


def fit_that_uses_joblib(formula, data, spread):
    """As a random forest does. Work that it sent to the cluster would never find a free thread."""
    if spread:
        assert get_worker()
        assert joblib.effective_n_jobs(-1) == 1
    return r.lm(formula, data)


def test_a_method_that_uses_joblib_itself_runs_on_a_dask_cluster():
    def study(**settings):
        r.set_seed(1)
        return r.cross_validate("dist ~ speed", r.data("cars"), method=fit_that_uses_joblib, **settings)

    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", **local) as cluster,
        Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        spread = study(spread=True, n_jobs=-1)
    assert_frame_equal(spread.table, study(spread=False).table)
