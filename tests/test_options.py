import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import rparity as r
from rparity.options import current_options


def digits_in_another_thread():
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(lambda: current_options().digits).result()


def test_a_block_puts_back_only_what_it_set():
    with r.options(digits=3):
        r.options(scipen=5)
        assert current_options().digits == 3
    assert (current_options().digits, current_options().scipen) == (7, 5)


def test_a_plain_call_reaches_other_threads_and_a_block_does_not():
    r.options(digits=5)
    with r.options(digits=3):
        assert digits_in_another_thread() == 5
    assert digits_in_another_thread() == 5


def test_the_last_plain_call_wins_in_every_thread():
    r.options(digits=3)
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: bool(r.options(digits=5))).result()
        assert current_options().digits == 5
        r.options(digits=4)
        assert pool.submit(lambda: current_options().digits).result() == 4


def test_a_plain_call_reaches_other_threads_from_a_prompt_or_after_a_block():
    shown = r.options(digits=4)
    repr(shown)
    assert digits_in_another_thread() == 4
    with r.options(width=50):
        r.options(digits=9)
    assert digits_in_another_thread() == 9


def test_no_thread_ever_sees_anothers_block():
    seen, done, interval = set(), threading.Event(), sys.getswitchinterval()

    def watch():
        seen.add(current_options().digits)
        while not done.is_set():
            seen.add(current_options().digits)

    sys.setswitchinterval(1e-6)
    watcher = threading.Thread(target=watch)
    watcher.start()
    try:
        for _ in range(3000):
            with r.options(digits=3):
                pass
    finally:
        done.set()
        watcher.join()
        sys.setswitchinterval(interval)
    assert seen == {7}


@pytest.mark.parametrize(
    "bad",
    [
        {"digits": 23},
        {"width": 5},
        {"contrasts": ["contr.sum"]},
        {"OutDec": ","},
        {"contrasts": 3},
        {"show_signif_stars": "no"},
    ],
)
def test_a_bad_option_changes_nothing(bad):
    with pytest.raises(r.RparityError, match=next(iter(bad))):
        r.options(scipen=3, **bad)
    assert current_options().scipen == 0
