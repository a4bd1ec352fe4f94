import logging
import threading

import dask
import dask.dataframe as dd
import numpy as np
from distributed import Client, Event, LocalCluster, get_worker

import rparity as r


def test_a_worker_stopped_in_mid_fit_changes_nothing(table):
    formula, starts = "y ~ poly(x, 3) + g * z", range(0, 240, 30)
    alone = r.lm(formula, dd.from_map(lambda at: table.iloc[at : at + 30], starts, meta=table.iloc[:0]))

    def read(at):
        # Worker 0 finishes two partitions, whose results are lost with it, and halts in its third.
        worker = get_worker()
        worker.reads = getattr(worker, "reads", 0) + 1
        if worker.name == 0 and worker.reads == 3:
            Event("halted").set()
            worker.released.wait(20)
        return table.iloc[at : at + 30]

    local = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": logging.CRITICAL}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, processes=False, protocol="tcp", **local) as cluster,
        Client(cluster) as client,
        dask.config.set(scheduler=client),
    ):
        worker = cluster.workers[0]
        worker.released = threading.Event()

        def stop():
            if Event("halted", client).wait(20):
                cluster.sync(worker.close, executor_wait=False)
                worker.released.set()

        stopper = threading.Thread(target=stop)
        stopper.start()
        fit = r.lm(formula, dd.from_map(read, starts, meta=table.iloc[:0]))
        stopper.join()
        assert len(client.nthreads()) == 1
    np.testing.assert_array_equal(fit.solution.triangle, alone.solution.triangle)
