import dask
import dask.dataframe as dd
import pytest

import rparity as r


@pytest.mark.parametrize(
    "call",
    [
        lambda d: r.t_test(d.speed),
        lambda d: r.sd(d.speed.values),
        lambda d: r.cor(d.speed, d.dist),
        lambda d: r.table(d.speed),
        lambda d: r.table(d.speed, d.dist),
        lambda d: r.quantile(d.speed),
        lambda d: r.factor(d.speed),
        lambda d: r.rprint(d.speed),
        lambda d: r.pnorm(d.speed),
        lambda d: r.data_frame(x=d.speed),
    ],
)
def test_a_dask_vector_is_refused_before_any_of_it_is_computed(call):
    def scheduler(*_, **__):
        pytest.fail("It was computed.")

    frame = dd.from_pandas(r.data("cars"), npartitions=2)
    with dask.config.set(scheduler=scheduler), pytest.raises(r.RparityError, match=r"Dask.*compute\(\)"):
        call(frame)
