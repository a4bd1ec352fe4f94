import unicodedata
from fractions import Fraction

from hypothesis import given
from hypothesis import strategies as st

from rparity.layout.numbers import format_numbers
from rparity.layout.text import display_width, escape, strwrap

finite = st.floats(allow_nan=False, allow_infinity=False)


@given(st.lists(finite, min_size=1, max_size=6), st.integers(1, 22))
def test_numbers_share_a_width_and_keep_their_digits(values, digits):
    cells = format_numbers(values, digits)
    assert len(set(map(len, cells))) == 1
    for value, cell in zip(map(Fraction, values), cells, strict=True):
        assert abs(Fraction(cell) - value) <= abs(value) * 5 / 10**digits


@given(st.lists(st.floats(), min_size=1, max_size=4), st.integers(1, 15))
def test_a_long_vector_is_formatted_like_its_distinct_values(values, digits):
    assert format_numbers(values * 100, digits) == format_numbers(values, digits) * 100


@given(st.text())
def test_no_control_character_survives_escaping(text):
    assert not any(unicodedata.category(character) == "Cc" for character in escape(text))


@given(st.lists(st.text("ab점", min_size=1, max_size=4), min_size=1), st.integers(10, 40))
def test_wrapping_keeps_the_words_within_the_width(words, width):
    lines = strwrap(" ".join(words), width)
    assert " ".join(lines).split() == words
    assert max(map(display_width, lines)) < width
