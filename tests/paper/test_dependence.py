"""A name that may move with a bound variable is not taken for a constant."""

import pytest

NAMES = "% verify: real a, x, y, t, x_t, a_k, b_{nk}, b^{(k)}, \\lambda_{\\min}\n"


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \frac{dy}{dx} = 0 \]",
        r"\[ \lim_{x \to 0} y = 0 \]",
        r"\[ y = O(1) \quad (x \to 0) \]",
        r"\[ |y - 2x| = o(x) \quad (x \to 0) \]",
        r"\[ \int_0^1 x_t \, dt = x_t \]",
        r"\[ \sum_{k=1}^2 b_{nk} = 2 b_{nk} \]",
        r"\[ y := x^2 \] \[ \frac{d}{dx}(xy) = y \]",
        "% verify: assume 2x = a, y = a + 1\n\\[ \\frac{d}{dx}(xy) = y \\]",
        "% verify: assume y = a_k, a_{k+1} \\le y \\forall k\n\\[ a_{k+2} \\le a_k \\]",
        r"\[ y := x + 1 \] \[ p(x) := xy \] \[ p(1) = y \]",
        r"\[ s := x^2 \] \[ \lim_{x \to 0} (x + s) = 0 \]",
        r"\[ s := a_k^2 \] \[ \sum_{k=1}^2 s = 2s \]",
        r"\[ V_k := b^{(k)} + k \] \[ V_{k+1} = V_k + 1 \]",
        "% verify: assume \\int_0^1 x_t \\, dt = 0\n\\[ x_t^2 = 0 \\]",
    ],
)
def test_it_is_neither_passed_nor_accused(verdicts, text):
    assert set(verdicts(NAMES + text)) == {"u"}


@pytest.mark.parametrize(
    ("link", "true", "false"),
    [
        (r"\frac{d}{dx}(a x^2) = ", "2ax", "ax"),
        (r"\frac{d}{da}(a^2) = ", "2a", "a"),
        (r"\sum_{i=1}^2 \lambda_{\min} = ", r"2\lambda_{\min}", r"\lambda_{\min}"),
    ],
)
def test_a_constant_stays_one(verdicts, link, true, false):
    assert verdicts(rf"{NAMES}\[ {link}{true} \] \[ {link}{false} \]") == "pr"
