"""The search for an exact point at which hypotheses hold and a conclusion fails."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, combinations_with_replacement, islice, product
from random import Random

import sympy
from sympy.core.function import AppliedUndef

from verify.errors import InputError
from verify.exact.algebraic import Algebraic, Inconclusive, Root
from verify.exact.convert import rational, to_sympy
from verify.exact.evaluate import Undefined, enclose, truth, value
from verify.sampling import parameters
from verify.symbolic.calculus import Calculus
from verify.symbolic.complex_parts import Unsupported
from verify.symbolic.solver import satisfy
from verify.symbolic.substitution import OPERATORS, by_symbols, sidewise, substituted

Assignment = Mapping[sympy.Symbol, sympy.Expr]
# SymPy writes out a power or a product in full, so a symbol in an exponent or a range stays this small.
_TAME = 100
_INFINITE = (sympy.oo, -sympy.oo)


def exact(number: sympy.Expr) -> sympy.Expr:
    """Both libraries number the real roots of an irreducible polynomial in ascending order."""
    roots = number.atoms(sympy.CRootOf)
    return number.xreplace({x: Root(sympy.Tuple(*x.poly.all_coeffs()[::-1]), sympy.Integer(x.index)) for x in roots})


def _algebraic(number: sympy.Expr) -> Algebraic:
    return Algebraic.of(rational(number)) if number.is_Rational else value(exact(number), {})


def _degree(call: AppliedUndef, integrands: sympy.Tuple) -> int:
    """Low enough that the integrals stay easy: a function that an integrand divides by is a constant."""
    if any(power.has(call.func) and not power.exp.is_positive for power in integrands.atoms(sympy.Pow)):
        return 0
    return 1 if integrands.has(call.func) else 3 if len(call.args) == 1 else 2


def _polynomial(function: type[AppliedUndef], arity: int, degree: int) -> tuple[sympy.Lambda, list[sympy.Symbol]]:
    """A general polynomial in place of an undefined function, squared and shifted if that has a sign."""
    slots = sympy.symbols(f"u:{arity}", real=True)
    monomials = [m for k in range(degree + 1) for m in combinations_with_replacement(slots, k)]
    weights = [sympy.Symbol(f"{function.__name__}[{k}]", real=True) for k in range(len(monomials))]
    body = sympy.Add(*(weight * sympy.Mul(*m) for weight, m in zip(weights, monomials, strict=True)))
    facts = function.default_assumptions
    if facts.get("real") is False or any(facts.get(fact) is not None for fact in ("integer", "rational", "algebraic")):
        raise InputError(f"the undefined function {function} is real and smooth; only its sign can be declared")
    if facts.get("nonnegative") or facts.get("nonpositive") or facts.get("nonzero"):
        body = (body**2 + (sympy.Rational(1, 4) if facts.get("nonzero") else 0)) * (
            -1 if facts.get("nonpositive") else 1
        )
    return sympy.Lambda(slots, body), weights


class Points:
    """Exact points for a statement. An undefined function is a polynomial, whose coefficients join the variables."""

    def __init__(
        self,
        variables: Sequence[sympy.Symbol],
        given: Sequence[sympy.Basic],
        then: sympy.Basic,
        hints: Sequence[sympy.Expr] = (),
    ) -> None:
        self.stated = [by_symbols(part) for part in (*given, then)]
        self.hints = hints
        self.variables = list(variables)
        self.functions: dict[type[AppliedUndef], sympy.Lambda] = {}
        integrands = sympy.Tuple(*(node.function for part in self.stated for node in part.atoms(sympy.Integral)))
        for call in sympy.ordered(set().union(*(part.atoms(AppliedUndef) for part in self.stated))):
            if call.func not in self.functions:
                self.functions[call.func], weights = _polynomial(call.func, len(call.args), _degree(call, integrands))
                self.variables += weights

    @cached_property
    def conditions(self) -> list[sympy.Basic]:
        """The hypotheses and, last, the conclusion, with each operator evaluated that can be before values go in."""
        conditions: list[sympy.Basic] = []
        for part in self.stated:
            if part.has(*OPERATORS, AppliedUndef):
                part = sidewise(part, self._with_polynomials)
                with suppress(Unsupported):
                    part = Calculus(conditions, self.hints, fold=False).evaluate(part)
            conditions.append(part)
        return conditions

    def _with_polynomials(self, side: sympy.Expr) -> sympy.Expr:
        return side.replace(
            lambda call: isinstance(call, AppliedUndef), lambda call: self.functions[call.func](*call.args)
        )

    @cached_property
    def is_slow(self) -> bool:
        """Whether an operator must be evaluated anew at each point."""
        return any(self._is_slow)

    @cached_property
    def _is_slow(self) -> list[bool]:
        slow = (sympy.Derivative, sympy.Subs, sympy.Integral, sympy.Limit)
        return [
            part.has(*slow) or any(fold.has(sympy.oo) for fold in part.atoms(sympy.Sum, sympy.Product))
            for part in self.conditions
        ]

    @cached_property
    def _tame(self) -> set[sympy.Symbol]:
        nodes = set().union(*(part.atoms(sympy.Pow, sympy.Sum, sympy.Product) for part in self.conditions))
        return set().union(*((node.exp if node.is_Pow else sympy.Tuple(*node.limits)).free_symbols for node in nodes))

    def _admits(self, variable: sympy.Symbol, number: sympy.Expr) -> bool:
        if variable in self._tame and not (number.is_Rational and max(abs(number.p), number.q) <= _TAME):
            return False
        return parameters.admits(variable, number)

    @cached_property
    def pools(self) -> dict[sympy.Symbol, list[sympy.Expr]]:
        """Each variable's values, simplest first, without those that a hypothesis on it alone rules out."""
        extra = parameters.landmarks(self.conditions)
        pools = {}
        for variable in self.variables:
            own = [k for k, part in enumerate(self.conditions[:-1]) if part.free_symbols == {variable}]
            pool = [
                x for x in parameters.values(variable, extra) if variable not in self._tame or self._admits(variable, x)
            ]
            pools[variable] = [
                x
                for x in pool
                if all(self._is_slow[k] or self._truth(k, {variable: x}, {variable: _algebraic(x)}) for k in own)
            ]
        return pools

    def _decide(self, index: int, point: Assignment, numbers: Mapping[sympy.Symbol, Algebraic]) -> bool:
        condition = self.conditions[index]
        if self._is_slow[index]:
            condition = Calculus(fold=False).evaluate(substituted(condition, point))
        return truth(condition, numbers)

    def _truth(self, index: int, point: Assignment, numbers: Mapping[sympy.Symbol, Algebraic]) -> bool | None:
        try:
            return self._decide(index, point, numbers)
        except (Undefined, Inconclusive, Unsupported):
            return None

    def _broken(self, point: Assignment) -> tuple[int | None, dict[sympy.Symbol, Algebraic]]:
        """The first hypothesis that is not true at the point."""
        numbers = {variable: _algebraic(number) for variable, number in point.items()}
        return next((k for k in range(len(self.conditions) - 1) if not self._truth(k, point, numbers)), None), numbers

    def admits(self, point: Assignment) -> bool:
        """Whether the point satisfies the symbols' assumptions and the hypotheses."""
        return all(self._admits(*pair) for pair in point.items()) and self._broken(point)[0] is None

    def holds(self, point: Assignment) -> bool | None:
        """The exact truth of the conclusion at an admitted point; None where it has no value, or balls cannot tell."""
        return self._truth(-1, point, {variable: _algebraic(number) for variable, number in point.items()})

    def solver_guess(self) -> Assignment:
        """Where z3 expects a counterexample, with polynomials for the undefined functions."""
        *given, then = self.conditions
        return satisfy([*given, sympy.Not(then, evaluate=False)]).point

    def algebraic_guesses(self) -> Iterator[Assignment]:
        """The same with small exponents and ranges put in, so that z3 sees powers and products as they are."""
        tame = [variable for variable in self.variables if variable in self._tame]
        for numbers in islice(product(*(self.pools[variable][:2] for variable in tame)), 4 if tame else 0):
            fixed = dict(zip(tame, numbers, strict=True))
            *given, then = (substituted(part, fixed) for part in self.conditions)
            yield {**satisfy([*given, sympy.Not(then, evaluate=False)]).point, **fixed}

    def is_inhabited(self) -> bool:
        """Whether a point that satisfies the hypotheses is found, near the solver's guess or by a longer search."""
        return any(True for _ in chain(self.near(satisfy(self.conditions[:-1]).point), self.draws(60, seed=0)))

    def has_value_somewhere(self, seed: int, divisors: Sequence[sympy.Expr]) -> bool:
        """Whether at some point the hypotheses hold and each side of the conclusion has a value."""
        *given, then = self.conditions
        sides = [side for relation in sympy.And.make_args(then) for side in relation.args if side not in _INFINITE]
        # Evaluation may have cancelled a divisor.
        sides += [sympy.Pow(d, -1, evaluate=False) for d in divisors if not d.has(*OPERATORS, AppliedUndef)]

        def has_values(point: Assignment) -> bool:
            numbers = {variable: _algebraic(number) for variable, number in point.items()}
            try:
                ready = [Calculus(fold=False).evaluate(substituted(s, point)) for s in sides] if self.is_slow else sides
                return all(side in _INFINITE or enclose(side, numbers).is_finite() for side in ready)
            except (Undefined, Inconclusive, Unsupported):
                return False

        if any(map(has_values, self.draws(20, seed))):
            return True
        defined = [sympy.Eq(side, side, evaluate=False) for side in sides]
        return any(map(has_values, self.near(satisfy([*given, *defined]).point)))

    def undefined(self, point: Assignment) -> bool:
        """Whether the conclusion divides by zero at the point, or orders numbers that are not real."""
        try:
            self._decide(-1, point, {variable: _algebraic(number) for variable, number in point.items()})
        except (Undefined, Inconclusive, Unsupported) as error:
            return isinstance(error, Undefined)
        return False

    def refutes(self, point: Assignment) -> bool:
        return self.admits(point) and self.holds(point) is False

    def draws(self, count: int, seed: int) -> Iterator[Assignment]:
        """Up to ``count`` different admitted points. A draw that breaks a hypothesis is mended, not thrown away."""
        random, seen = Random(seed), []
        for attempt in range(3 * count if all(self.pools.values()) else 0):
            reach = 1 + 8 * attempt  # simple values first
            point = {variable: random.choice(pool[:reach]) for variable, pool in self.pools.items()}
            for _ in range(2 * len(self.conditions)):
                broken, numbers = self._broken(point)
                if broken is None or not self._mend(point, numbers, broken, random):
                    break
            if broken is None and point not in seen:
                seen.append(point)
                yield point
                if len(seen) == count:
                    return

    def _mend(self, point: dict, numbers: dict[sympy.Symbol, Algebraic], broken: int, random: Random) -> bool:
        """Change one variable of a broken hypothesis: to a root if it is an equation, and else at random."""
        hypothesis = self.conditions[broken]
        symbols = hypothesis.free_symbols
        mentioned = [variable for variable in self.variables if variable in symbols]
        if isinstance(hypothesis, sympy.Eq) and not self._is_slow[broken]:
            gap = hypothesis.lhs - hypothesis.rhs
            for variable in random.sample(mentioned, min(len(mentioned), 6)):
                with suppress(Undefined, Inconclusive):
                    a, b = (value(gap, numbers | {variable: Algebraic.of(x)}).rational for x in (1, 2))
                    if a is None or b is None or a == b:
                        continue
                    root = 1 + a / (a - b)  # the secant's root, which is exact if the equation is linear
                    moved = numbers | {variable: Algebraic.of(root)}
                    if self._admits(variable, to_sympy(root)) and all(
                        self._truth(k, point | {variable: to_sympy(root)}, moved) for k in range(broken + 1)
                    ):
                        point[variable] = to_sympy(root)
                        return True
        if mentioned:
            variable = random.choice(mentioned)
            point[variable] = random.choice(self.pools[variable])
        return bool(mentioned)

    def near(self, guess: Assignment) -> Iterator[Assignment]:
        """Admitted points from the solver's guess, which may miss variables or be fractional where it must be whole."""
        options = []
        for variable in self.variables:
            number = guess.get(variable, next(iter(self.pools[variable]), sympy.S.One))
            whole = variable.is_integer and not number.is_Integer
            options.append([sympy.floor(number), sympy.ceiling(number)] if whole else [number])
        points = (dict(zip(self.variables, numbers, strict=True)) for numbers in product(*options))
        return (point for point, _ in zip(points, range(64), strict=False) if self.admits(point))

    def shrunk(self, point: Assignment) -> Assignment:
        """A counterexample with each value, in turn, made as simple as it can be."""
        for variable, pool in self.pools.items():
            simpler = pool[: pool.index(point[variable])] if point[variable] in pool else pool
            trials = ({**point, variable: number} for number in simpler[: 1 if self.is_slow else 16])
            point = next((trial for trial in trials if self.refutes(trial)), point)
        return point
