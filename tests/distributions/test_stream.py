import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import rparity as r
from rparity.distributions.stream import current_stream, draw_seeds, temporary_stream


def simulate(seed=None):
    if seed is not None:
        r.set_seed(seed)
    return np.concatenate([np.append(r.rnorm(30), r.rexp(5)) for _ in range(200)])


def test_threads_cannot_disturb_one_another():
    expected = [simulate(seed) for seed in range(6)]
    r.set_seed(0)
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(simulate, range(6))), expected)
    np.testing.assert_array_equal(simulate(), expected[0])


def test_a_thread_without_a_seed_has_a_stream_of_its_own():
    def in_new_thread():
        with ThreadPoolExecutor(1) as pool:
            return pool.submit(r.runif, 4).result()

    r.set_seed(1)
    assert len({*in_new_thread(), *in_new_thread(), *r.runif(4)}) == 12


def test_a_saved_state_replays_also_after_pickling():
    simulate(2)
    state = current_stream().save()
    expected = simulate()
    for saved in (state, pickle.loads(pickle.dumps(state))):
        current_stream().restore(saved)
        np.testing.assert_array_equal(simulate(), expected)


def test_a_temporary_stream_leaves_no_trace():
    inner, _, outer = simulate(7), simulate(1), simulate()
    simulate(1)
    with temporary_stream(7):
        np.testing.assert_array_equal(simulate(), inner)
    np.testing.assert_array_equal(simulate(), outer)


def test_seeds_for_tasks_follow_the_stream():
    r.set_seed(1)
    seeds = draw_seeds(50)
    r.set_seed(1)
    assert seeds == draw_seeds(50)
    assert len(set(seeds)) == 50


@pytest.mark.parametrize(
    "arguments", [(2**31,), (np.nan,), ("a",), (1, "Knuth-TAOCP"), (1, None, None, "Rounding")]
)
def test_seeds_and_kinds_that_we_cannot_honour_are_refused(arguments):
    with pytest.raises(r.RparityError, match=r"seed|kind"):
        r.set_seed(*arguments)


def test_scipy_stats_is_not_imported():
    code = "import sys, rparity as r; r.pt(r.rt(r.sample(5), 3), 3); sys.exit('scipy.stats' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
