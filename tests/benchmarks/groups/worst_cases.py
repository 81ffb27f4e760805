"""``worst_case`` beside PEPit, from building the problem to the answer. Both call Clarabel, on one thread.

PEPit gives a float. We give that float, and an upper end with a certificate that the kernel has accepted. The rows
for both ends add the exact witness, and have no target. A method is written once, against the few calls of ``Ours``
and ``Peer``.
"""

from functools import partial

from measure import Case
from sympy import Eq, Rational

import verify
from verify import Cocoercive, Convex, Lipschitz, Monotone, Objective, Operator, Smooth, Stationary, norm2


class Ours:
    ratio, square = Rational, staticmethod(norm2)

    def __init__(self, kind, name):
        f, F = Objective(name), Operator(name)
        self.points, self.solution = verify.sequences(f"{name}_z"), verify.vectors(f"{name}_s")
        self.value, self.field = f, f.grad if kind == "smooth convex" else F
        self.start, self.count = self.points[0], 0
        classes = {
            "smooth convex": [Smooth(f, 1), Convex(f), Stationary(f, self.solution)],
            "monotone": [Monotone(F), Stationary(F, self.solution)],
            "cocoercive": [Cocoercive(F, 1), Stationary(F, self.solution)],
            "monotone Lipschitz": [Monotone(F), Lipschitz(F, 1), Stationary(F, self.solution)],
        }
        self.given = [*classes[kind], norm2(self.start - self.solution) <= 1]

    def named(self, point):
        self.count += 1
        self.given.append(Eq(self.points[self.count], point))
        return self.points[self.count]

    def resolvent(self, point):
        return self.named(point - self.field(self.points[self.count + 1]))

    def solve(self, quantity, both_ends=False):
        found = verify.worst_case(quantity, given=self.given)
        assert found.high - found.estimate < 1e-6, found.high
        assert not both_ends or found.low.is_finite
        return found


class Peer:
    def __init__(self, kind, name):
        from PEPit import PEP, functions, operators

        self.problem = PEP()
        declared, constants = {
            "smooth convex": (functions.SmoothConvexFunction, {"L": 1}),
            "monotone": (operators.MonotoneOperator, {}),
            "cocoercive": (operators.CocoerciveOperator, {"beta": 1}),
            "monotone Lipschitz": (operators.LipschitzStronglyMonotoneOperatorCheap, {"mu": 0, "L": 1}),
        }[kind]
        self.map = self.problem.declare_function(declared, **constants)
        self.value, self.field = self.map.value, self.map.gradient
        self.solution, self.start = self.map.stationary_point(), self.problem.set_initial_point()
        self.problem.set_initial_condition((self.start - self.solution) ** 2 <= 1)

    def ratio(self, p, q):
        return p / q

    def square(self, vector):
        return vector**2

    def named(self, point):
        return point

    def resolvent(self, point):
        from PEPit.primitive_steps import proximal_step

        return proximal_step(point, self.map, 1)[0]

    def solve(self, quantity):
        self.problem.set_performance_metric(quantity)
        value = self.problem.solve(verbose=0, solver="CLARABEL", max_threads=1)
        assert self.problem.wrapper.solver_name == "CLARABEL"
        return value


def gradient_descent(on, steps):
    x = on.start
    for _ in range(steps):
        x = on.named(x - on.field(x))
    return on.value(x) - on.value(on.solution)


def nesterov(on, steps):
    x = y = on.start
    for k in range(steps):
        x, old = on.named(y - on.field(y)), x
        y = on.named(x + on.ratio(k, k + 3) * (x - old))
    return on.value(x) - on.value(on.solution)


def proximal_point(on, steps):
    z = on.start
    for _ in range(steps):
        z, old = on.resolvent(z), z
    return on.square(z - old)


def halpern(on, steps):
    z = on.start
    for k in range(steps):
        z = on.named(on.ratio(1, k + 2) * on.start + on.ratio(k + 1, k + 2) * (z - 2 * on.field(z)))
    return on.square(2 * on.field(z))


def extragradient(on, steps):
    z, eta = on.start, on.ratio(1, 2)
    for _ in range(steps):
        z = on.named(z - eta * on.field(on.named(z - eta * on.field(z))))
    return on.square(on.field(z))


def optimistic_gradient(on, steps):
    z, old, eta = on.start, on.start, on.ratio(1, 3)
    for _ in range(steps):
        z, old = on.named(z - 2 * eta * on.field(z) + eta * on.field(old)), z
    return on.square(on.field(z))


METHODS = {
    gradient_descent: "smooth convex",
    nesterov: "smooth convex",
    proximal_point: "monotone",
    halpern: "cocoercive",
    extragradient: "monotone Lipschitz",
    optimistic_gradient: "monotone Lipschitz",
}


def answer(side, method, steps, name="f", **options):
    on = side(METHODS[method], name)
    return on.solve(method(on, steps), **options)


def ready(side, method, steps, **options):
    answer(side, method, 2, "g", **options)  # both sides import on first use; under another name, no term is shared
    return partial(answer, side, method, steps, **options)


def cases(seed):
    for method in METHODS:
        for steps in (5, 10, 20, 40):
            name, peers = f"{method.__name__}, {steps} steps", {"PEPit": partial(ready, Peer, method, steps)}
            yield Case(name, partial(ready, Ours, method, steps), peers, 4 if steps >= 20 else 1)
            if (method, steps) != (extragradient, 40):  # PEPit takes minutes and 10 GiB there, so it starts only once
                yield Case(f"{name}, both ends", partial(ready, Ours, method, steps, both_ends=True), peers)
