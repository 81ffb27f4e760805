"""From a quadratic form Q(s) that a late step contracts, to the rate of Theorem 6.1 on a quadratic game.

With s = τ_k^(−1/2), the potential Q(s_k, z_k)·k^(3/2)·e^(4√k) never rises from step K on. Before that, a step stretches
‖z‖ by a fixed factor at most. What does not depend on the game is a lemma on numbers, which is proved once for all.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from sympy import Add, And, Eq, Expr, Function, Implies, Le, Piecewise, Rational, S, Symbol, exp, sqrt, symbols

from proofs_checks.alt2eg.run_examples import increasing, k, x, y
from proofs_checks.alt2eg.thm_6_1_example_1 import c, links, s, s_k, t
from verify import Claim, Every, ForAll, Induction
from verify.games import Gradients, alt2_eg, eta

Lemma = Claim | ForAll
Values = Mapping[Symbol, Expr]

j, n, K = symbols("j n K", integer=True, positive=True)
a, b, m = symbols("a b m", real=True)
base, power, delta, D, G = symbols("R p delta D G", positive=True)
# The values of Q and of ‖z‖²: now, after a step, at step K and at step 1.
V, V_next, V_K, N, N_K, N_1 = symbols("V V_next V_K N N_K N_1", real=True)


def at_most(low: Expr | int, high: Expr | int) -> Le:
    """SymPy would try to decide ``low <= high``, which takes longer than the proof."""
    return Le(low, high, evaluate=False)


def within(bound: Expr | int, *values: Expr) -> list[Expr]:
    return [side for value in values for side in (at_most(-bound, value), at_most(value, bound))]


def put(expression: Any, values: Values) -> Any:
    """Substitute as the kernel does, simplifying nothing. A lemma's instance then meets a hypothesis at a glance."""
    if expression in values or not expression.args:
        return S(values.get(expression, expression))
    return expression.func(*(put(part, values) for part in expression.args), evaluate=False)


def squared_norm(*parts: Expr) -> Expr:
    return Add(*(part**2 for part in parts))


def weight(n: Expr) -> Expr:
    return n ** Rational(3, 2) * exp(4 * sqrt(n))


scaling = ForAll([a, b, m], given=[a <= b, m >= 0], then=a * m <= b * m)
counts = ForAll([n], then=at_most(1, n))
falling = ForAll([k, base, power], given=[base <= k], then=at_most(k**-power, base**-power))
root = ForAll(
    [k, base, power],
    given=[at_most(base**power, k)],
    then=at_most(k ** (-1 / power), 1 / base),
    using=[(falling, {base: base**power, power: 1 / power})],
)
schedule = [t <= s, k * s**4 >= 1, (k + 1) * t**4 >= k * s**4]  # what is used of s = s_k and t = s_{k+1}


def times(low: Expr, high: Expr, multiplier: Expr) -> tuple[Lemma, Values]:
    return scaling, {a: low, b: high, m: multiplier}


def evidently(nonnegative: Expr, variables: Sequence[Symbol] = ()) -> ForAll:
    """The lemma that a sum of squares, with weights that are declared nonnegative, is nonnegative."""
    return ForAll(variables or sorted(nonnegative.free_symbols, key=str), then=at_most(0, nonnegative))


def at(lemma: Lemma, values: Values) -> tuple[Lemma, Values]:
    """The lemma at those of the values that it has a variable for."""
    statement: Any = getattr(lemma, "statement", lemma)
    return lemma, {v: values[v] for v in statement.variables if v in values}


def instance(of: ForAll, values: Values, variables: Sequence[Symbol], given: Sequence[Any], *using: Any) -> ForAll:
    """The conclusion of a lemma at some values, where the lemmas before it meet its hypotheses."""
    return ForAll(variables, given=given, then=put(of.then, values), using=[*using, at(of, values)])


def small_from(variables: Sequence[Symbol], given: Sequence[Expr], bound: Expr) -> tuple[Expr, ForAll]:
    """How large K must be for s_k ≤ bound from there on, and the lemma that says so."""
    least = (1 / bound) ** (4 + 4 * c)
    return at_most(least, K), ForAll(
        [*variables, c, K, k],
        given=[*given, at_most(least, K), at_most(K, k)],
        then=at_most(s_k, bound),
        using=[(root, {base: 1 / bound, power: 4 + 4 * c})],
    )


def slow_from(variables: Sequence[Symbol], bound: Expr) -> tuple[Expr, ForAll]:
    """How large K must be for k·s_k⁴ ≥ bound from there on, and the lemma that says so. It needs c > 0."""
    least = bound ** ((1 + c) / c)
    return at_most(least, K), ForAll(
        [*variables, c, K, k],
        given=[at_most(least, K), at_most(K, k)],
        then=put(at_most(bound, k * s**4), {s: s_k}),
        using=[(root, {base: bound, power: (1 + c) / c}), times(k ** (-c / (1 + c)), 1 / bound, bound * k * s_k**4)],
    )


starts = ForAll([c, k], given=[k >= 1], then=put(k * s**4 >= 1, {s: s_k}), using=[links["starts"]])
below_one = ForAll([c, k], given=[k >= 1], then=at_most(s_k, 1), using=[(falling, {base: 1, power: 1 / (4 + 4 * c)})])

is_definite, is_bounded = at_most(N, D * sqrt(k) * V), at_most(V, 2 * N)
has_grown, has_fallen = at_most(N, G ** (n - 1) * N_1), at_most(V * weight(n), V_K * weight(K))

# A form that degenerates as s² does, and that a step contracts by a multiple of s².
degenerates = ForAll(
    [s, k, D, N, V],
    given=[k * s**4 >= 1, N >= 0, at_most(s**2 * N, D * V)],
    then=is_definite,
    using=[
        ForAll([s, k], given=[k * s**4 >= 1], then=at_most(1, sqrt(k) * s**2)),
        times(1, sqrt(k) * s**2, N),
        times(s**2 * N, D * V, sqrt(k)),
    ],
)
outpaces = ForAll(
    [s, k, delta, V, V_next],
    given=[at_most(16 / delta**2, k * s**4), V >= 0, at_most(V_next, (1 - delta * s**2) * V)],
    then=at_most(V_next, (1 - 4 / sqrt(k)) * V),
    using=[
        ForAll([s, k, delta], given=[at_most(16 / delta**2, k * s**4)], then=at_most(4 / sqrt(k), delta * s**2)),
        times(4 / sqrt(k), delta * s**2, V),
    ],
)

potential_falls = ForAll(
    [k, V, V_next],
    given=[k >= 1, V >= 0, at_most(V_next, (1 - 4 / sqrt(k)) * V)],
    then=at_most(V_next * weight(k + 1), V * weight(k)),
    using=[
        links["exponential"],
        links["product"],
        times(1 - 2 / sqrt(k), exp(4 * sqrt(k) - 4 * sqrt(k + 1)), (k / (k + 1)) ** Rational(3, 2)),
        times(1 - 4 / sqrt(k), weight(k) / weight(k + 1), weight(k + 1) * V),
        times(V_next, (1 - 4 / sqrt(k)) * V, weight(k + 1)),
    ],
)

# The bound on ‖z_n‖², on each side of step K.
rises = ForAll(
    [k, base],
    given=[base >= 1, base <= k],
    then=at_most(base * exp(4 * sqrt(base)), weight(k)),
    using=[
        ForAll([k, base], given=[base <= k], then=at_most(exp(4 * sqrt(base)), exp(4 * sqrt(k)))),
        ForAll([k, base], given=[base >= 1, base <= k], then=at_most(base, k ** Rational(3, 2))),
        times(exp(4 * sqrt(base)), exp(4 * sqrt(k)), base),
        times(base, k ** Rational(3, 2), exp(4 * sqrt(k))),
    ],
)
decay = exp(-4 * sqrt(n)) / n
late_bound = ForAll(
    [n, K, D, G, V, V_K, N, N_K, N_1],
    given=[
        2 * D <= G,
        N_1 >= 0,
        put(has_grown, {N: N_K, n: K}),
        put(is_bounded, {V: V_K, N: N_K}),
        has_fallen,
        put(is_definite, {k: n}),
    ],
    then=at_most(N, G**K * weight(K) * N_1 * decay),
    using=[
        times(2 * D, G, G ** (K - 1) * N_1 / D),
        times(V_K, G**K * N_1 / D, weight(K)),
        times(V * weight(n), G**K * N_1 * weight(K) / D, D * decay),
    ],
)
early_bound = ForAll(
    [n, K, G, N, N_1],
    given=[at_most(1, n), n <= K, G >= 1, N_1 >= 0, has_grown],
    then=late_bound.then,
    using=[
        (falling, {k: G, base: 1, power: K - n + 1}),
        times(G ** (n - K - 1), 1, G**K * N_1),
        (rises, {k: K, base: n}),
        times(n * exp(4 * sqrt(n)), weight(K), G**K * N_1 * decay),
    ],
)


def algorithm_1(objective: Expr) -> Expr:
    """The step from (x(j), y(j)) to (x(j + 1), y(j + 1)), for an objective in two numbers."""
    X, Y = symbols("x y", cls=Function)
    gradients = Gradients(*(lambda u, v, z=z: objective.diff(z).xreplace({x: u, y: v}) for z in (x, y)))
    x_next, y_next = alt2_eg.rule(gradients, eta, increasing(c).subs(k, j), X(j), Y(j))
    return And(Eq(X(j + 1), x_next, evaluate=False), Eq(Y(j + 1), y_next, evaluate=False))


@dataclass(frozen=True, kw_only=True)
class Argument:
    """A run, a form ``Q`` in s and the coordinates ``z``, and lemmas on that form, whose parameters have ``values``.

    The iterates are the undefined functions with the names of the coordinates.
    """

    run: Expr  # what holds at each index j
    z: Sequence[Symbol] = (x, y)
    parameters: Sequence[Symbol] = ()
    given: Sequence[Expr] = ()
    thresholds: Sequence[Expr]  # how large K must be
    example: Values
    values: Values = field(default_factory=dict)
    Q: Expr
    is_late: ForAll  # that k ≥ K meets the hypotheses of the next three
    nonnegative: ForAll  # 0 ≤ Q
    definite: Lemma  # ‖z‖² ≤ D·√k·Q
    upper: ForAll  # Q ≤ 2‖z‖²
    schedule: Sequence[Lemma]  # what else the next one needs of s and t
    step: ForAll  # Q(t, Az) ≤ (1 − 4/√k)·Q(s, z)
    stretches: ForAll  # ‖Az‖² ≤ G·‖z‖², at every step
    D: int
    G: int

    def _iterate(self, n: Expr) -> dict[Symbol, Expr]:
        return {name: Function(name.name)(n) for name in self.z}

    def _size(self, n: Expr) -> Expr:
        return squared_norm(*self._iterate(n).values())

    def _point(self, n: Expr) -> Values:
        return {**self.values, k: n, s: s_k.xreplace({k: n}), t: s_k.xreplace({k: n + 1}), **self._iterate(n)}

    def _at(self, n: Expr, *lemmas: Lemma) -> list[tuple[Lemma, Values]]:
        point = self._point(n)
        return [at(lemma, point) for lemma in lemmas]

    def rate(self) -> ForAll:
        """‖z_n‖² ≤ G^K·K^(3/2)·e^(4√K)·‖z₁‖²·e^(−4√n)/n, for every n."""
        variables, size = [*self.parameters, c, K, n], self._size
        given = [*self.given, *self.thresholds, Every([j], then=self.run)]
        forms = {name: put(self.Q, self._point(index)) for name, index in ((V, n), (V_next, n + 1), (V_K, K))}
        values = {**forms, N: size(n), N_K: size(K), N_1: size(1), D: self.D, G: self.G, k: n}
        bound, late = put(late_bound.then, values), [*given, n >= K]

        grows = ForAll(
            variables,
            given=given,
            then=at_most(size(n + 1), self.G * size(n)),
            using=[counts, *self._at(n, below_one, self.stretches)],
        )
        growth = Induction(
            variables, on=n, start=1, given=given, then=put(has_grown, values), using=[(grows, {n: "n - 1"})]
        )
        on_a_step = self._at(n, self.is_late, *self.schedule, self.nonnegative, self.step)
        falls = instance(potential_falls, values, variables, late, counts, *on_a_step)
        potential = Induction(
            variables, on=n, start=K, given=late, then=put(has_fallen, values), using=[(falls, {n: "n - 1"})]
        )
        # A certificate repeats a lemma's proof at each use, so the growth is taken once, at the earlier of n and K.
        earlier = Piecewise((n, n <= K), (K, True))
        grown = [*given, put(has_grown, {**values, n: earlier, N: size(earlier)})]
        after = ForAll(
            variables,
            given=grown,
            then=Implies(n > K, bound, evaluate=False),
            using=[
                counts,
                *self._at(n, self.is_late, starts, self.definite),
                *self._at(K, self.is_late, self.upper),
                potential,
                at(late_bound, values),
            ],
        )
        before = ForAll(
            variables,
            given=grown,
            then=Implies(n <= K, bound, evaluate=False),
            using=[counts, at(early_bound, values)],
        )
        return ForAll(
            variables, given=given, then=bound, using=[(growth, {n: earlier}), before, after], example=self.example
        )
