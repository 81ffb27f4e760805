"""Section 3.1: what Assumptions 1 and 2 are said to imply."""

from proofs_checks.alt2eg.vector_notation import L, assumption_1, f, star, u, v, x, x_star, y, y_star
from verify import Claim, Inequality, dot, norm

lipschitz = Claim(
    "alt2eg.assumption-1.lipschitz",
    "Assumption 1 makes F Lipschitz with constant L",
    Inequality(
        norm(f.grad_x(u, v) - f.grad_x(x, y), -f.grad_y(u, v) + f.grad_y(x, y)) <= L * norm(u - x, v - y),
        given=assumption_1,
    ),
)

minty = Claim(
    "alt2eg.assumption-2.minty",
    "Assumption 2 implies the Minty variational inequality",
    Inequality(dot(f.grad_x(x, y), x - x_star) - dot(f.grad_y(x, y), y - y_star) >= 0, given=[star]),
)
