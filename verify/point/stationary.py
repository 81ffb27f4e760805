"""Every real stationary point of a payoff whose gradient is a polynomial or a quotient of polynomials."""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy
from flint import fmpq_mpoly_ctx

from verify.exact.numbers.convert import polynomial_to_sympy
from verify.point.constants import Constants, atoms, compose
from verify.point.payoff import Location, Payoff
from verify.point.systems import RealSolution, TooManySolutions, real_solutions

# How many real points z3 is asked for where the complex ones are infinitely many, and how many of those are shown.
_QUERIES, _SAMPLES = 16, 4
_CRAMER = 8


@dataclass(frozen=True)
class Found:
    """Certified stationary points. ``note`` says why the list is or may not be ``complete``."""

    locations: tuple[Location, ...]
    complete: bool
    note: str


class _System:
    """The gradient's numerators over ℚ.

    One more unknown stands for the generator of the coefficients' field, and one for 1 over the denominators.
    """

    def __init__(self, payoff: Payoff, quotients: Sequence[tuple[sympy.Expr, sympy.Expr]]) -> None:
        self.payoff, self.field = payoff, Constants()
        theta, inverse = sympy.Symbol("#theta"), sympy.Symbol("#inverse")
        self.unknowns = (*payoff.variables, theta, inverse)
        bottoms = {factor.as_base_exp()[0] for _, bottom in quotients for factor in sympy.Mul.make_args(bottom)}
        equations = [*(top for top, _ in quotients), inverse * sympy.Mul(*bottoms) - 1]
        constants = set().union(*map(atoms, equations)) - set(self.unknowns)
        self.field.adjoin(constants)
        images = {atom: polynomial_to_sympy(self.field.elements[atom], theta) for atom in constants}
        minimal = polynomial_to_sympy(self.field.theta.polynomial, theta)
        self.equations = [*(e.xreplace(images) for e in equations), minimal]

    def solve(self, *further: sympy.Expr) -> list[Location]:
        ring = fmpq_mpoly_ctx.get(("x", len(self.unknowns)), "degrevlex")
        images = dict(zip(self.unknowns, ring.gens(), strict=True))
        solutions = real_solutions([compose(e, images, ring.constant(1)) for e in (*self.equations, *further)])
        locations = [self._location(s) for s in solutions if s.coordinates[-2] == self.field.theta]
        return [location for location in locations if self.payoff.singularity(location) is None]

    def _location(self, solution: RealSolution) -> Location:
        variables = self.payoff.variables
        named = dict(zip(variables, solution.coordinates, strict=False))
        quotients = {
            variable: (numerator.coeffs(), solution.denominator.coeffs())
            for variable, numerator in zip(variables, solution.numerators, strict=False)
        }
        coordinates = (number.as_expr() if number.degree == 1 else variable for variable, number in named.items())
        return Location(tuple(coordinates), Constants(named, solution.theta, quotients))

    def enumerate(self, why: str) -> Found:
        """Ask z3 for a real solution, find all that share its coordinates' minimal polynomials, and exclude those."""
        from verify.provers.real.solver import satisfy

        real = {unknown: sympy.Symbol(f"x{k}", real=True) for k, unknown in enumerate(self.unknowns)}
        given = [sympy.Eq(equation.xreplace(real), 0) for equation in self.equations if equation != 0]
        locations: list[Location] = []
        for _ in range(_QUERIES):
            answer = satisfy(given)
            if answer.status == "vacuous":
                return Found(tuple(locations), True, "z3 shows that there is no other real stationary point")
            if answer.status != "proved":
                break
            minimal = [sympy.minimal_polynomial(answer.point.get(real[v], 0), v) for v in self.payoff.variables]
            locations += self.solve(*minimal)
            given.append(sympy.Or(*(sympy.Ne(polynomial.xreplace(real), 0) for polynomial in minimal)))
        return Found(tuple(nearest_first(locations)[:_SAMPLES]), False, f"{why}; these are samples")


def nearest_first(locations: Sequence[Location]) -> list[Location]:
    def key(location: Location) -> tuple:
        values = [location.constants.approximate(coordinate, 12) for coordinate in location.coordinates]
        return sum(value**2 for value in values), values

    return sorted(locations, key=key)


def _of_quadratic(payoff: Payoff) -> Found | None:
    """By Cramer's rule, which serves any real coefficients."""
    hessian = payoff.hessian
    if hessian.free_symbols or hessian.rows > _CRAMER or not Constants().sign(volume := hessian.det("berkowitz")):
        return None
    slope = sympy.Matrix(payoff.gradient).xreplace(dict.fromkeys(payoff.variables, sympy.S.Zero))
    point = slope if slope.is_zero_matrix else -hessian.adjugate() * slope / volume
    location = Location(tuple(map(sympy.cancel, point)))
    inside = (location,) if payoff.singularity(location) is None else ()
    return Found(inside, True, "f is quadratic with an invertible Hessian")


def solve_exactly(payoff: Payoff) -> Found | None:
    """None if the gradient is not a quotient of polynomials with algebraic coefficients, nor linear."""
    if not all(slope.is_rational_function(*payoff.variables) for slope in payoff.gradient):
        return None
    quotients = [slope.as_numer_denom() for slope in payoff.gradient]
    parts = set().union(*(atoms(part) for quotient in quotients for part in quotient)) - set(payoff.variables)
    if any(part.free_symbols or not Constants().is_algebraic(part) for part in parts):
        return _of_quadratic(payoff)
    system = _System(payoff, quotients)
    try:
        return Found(tuple(nearest_first(system.solve())), True, "the gradient's zeros were solved for exactly")
    except TooManySolutions as error:
        found = system.enumerate(str(error))
        return found if found.complete or found.locations else None
