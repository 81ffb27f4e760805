"""Expansions, from text to the kernel: each true statement is proved, and its false twin is not."""

import pytest
from sympy import Function, symbols

from verify import Equal, Notation, Verdict, check

read = Notation(symbols("t", positive=True), Function("h"))


@pytest.mark.parametrize(
    ("true", "false"),
    [
        (("lim_{t -> oo} h(1/t, 2 + 1/t)", "h(0, 2)"), ("lim_{t -> oo} h(1/t, 2 + 1/t)", "h(0, 0)")),
        (("h(1/t, 1/t^2)", "h(0, 0) + O(1/t, t -> oo)"), ("h(1/t, 1/t^2)", "h(0, 0) + o(1/t, t -> oo)")),
        (
            ("lim_{t -> oo} cases(1 if sin(t) > 0 or t > 3, 2 otherwise)", "1"),
            ("lim_{t -> oo} cases(1 if sin(t) > 0 and t > 3, 2 otherwise)", "1"),
        ),
        (
            ("lim_{t -> oo} cases(1 if t + 1 <= 1 + t, 2 otherwise)", "1"),
            ("lim_{t -> oo} cases(1 if t + 1 < 1 + t, 2 otherwise)", "1"),
        ),
        (("lim_{t -> oo} 0/(t + t)", "0"), ("lim_{t -> oo} 0/(t - t)", "0")),
    ],
)
def test_an_expansion_proves_only_the_true_one(no_crash, true, false):
    assert check(Equal(*map(read, true))).verdict is Verdict.PROVED
    assert not check(Equal(*map(read, false))).verdict.holds
