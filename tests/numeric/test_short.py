from fractions import Fraction

from hypothesis import given, settings
from hypothesis import strategies as st

from boundkit.notation import parse_term
from boundkit.numeric.short import decimal, rounded, shortest, significant
from boundkit.sharp.family import number

seeded = settings(derandomize=True, max_examples=60, deadline=None)
fractions = st.fractions(-(10**6), 10**6, max_denominator=10**6)


@seeded
@given(fractions, st.integers(1, 12))
def test_rounding_goes_the_way_asked_by_less_than_a_digit(value, digits):
    down, up = rounded(value, digits, -1), rounded(value, digits, 1)
    assert down <= value <= up <= down + abs(value) / 10 ** (digits - 1)
    assert max(significant(down), significant(up)) <= digits


@seeded
@given(fractions, st.fractions(Fraction(1, 10**6), 10, max_denominator=10**6))
def test_the_shortest_decimal_lies_between(low, width):
    assert low <= shortest(low, low + width) <= low + width
    assert low <= shortest(low + width, low) <= low + width


@seeded
@given(fractions)
def test_a_value_reads_back_as_the_same_tree(value):
    for term in (number(value), decimal(rounded(value, 7))):
        assert parse_term(str(term)) is term
