"""The rules on spectra, under certificates that are corrupted or made for another statement."""

import random
from contextlib import suppress
from dataclasses import replace
from functools import cache

import pytest
from flint import fmpq
from sympy import I, Rational, Symbol, sqrt

from verify import Spectrum, Stability, eps
from verify.games import (
    I2,
    A,
    B,
    B_pinv,
    C,
    L,
    S_res,
    assumption_3,
    eta,
    invertible,
    mu,
    negative_semidefinite,
    nu,
    rho,
    sigma,
    strict_local_minimax,
)
from verify.games.terms import GAME, spectrum_goal, stability_goal, term
from verify.kernel import certificates, checker
from verify.kernel.goals import Goal, Step
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected
from verify.kernel.spectra.games import KEYS, MU, NU, SIGMA, has
from verify.kernel.spectra.normal_form import pseudoinverse_letter
from verify.kernel.spectra.scales import Scales
from verify.kernel.terms import BOUND, FALSE, ONE, ZERO, Term, equal, number, rebuilt, variable
from verify.language.printing import text
from verify.provers.draft import Draft, NoProof
from verify.provers.spectral.asymptotics import Prover, about_values
from verify.statements.stability import branches

c, root = Symbol("c", real=True), sqrt(eps)
PLAIN = [[eps * A, eps * C], [-C.T, -B]]
TRUE = {sigma: [I * sigma * root, -I * sigma * root], mu: [mu * eps], nu: [nu]}
THEOREM = Spectrum(PLAIN, TRUE)
NORMAL_FORM = Step("normal form", (Term("list", *GAME),))


def goal_of(statement):
    return spectrum_goal(statement._problem)


def in_normal_form(statement):
    (goal,) = checker.apply(meaning(goal_of(statement)), NORMAL_FORM)
    return goal


@cache
def honest():
    """The step that counts the roots in the true theorem."""
    return Prover(GAME).spectrum(meaning(goal_of(THEOREM)))[1]


def closes(goal, step):
    with suppress(Rejected, NoProof):
        return bool(Draft(goal, about_values).close(step.rule, *step.args))
    return False


def changed(whole, old, new):
    return rebuilt(whole, lambda same: same, {old: new})


FALSE_SPECTRA = {
    "one root twice": Spectrum(PLAIN, TRUE | {sigma: [I * sigma * root] * 2}),
    "a sign": Spectrum(PLAIN, TRUE | {mu: [-mu * eps]}),
    "a rest": Spectrum(PLAIN, TRUE, rest=eps**9),
    "a branch that may be 0": Spectrum(PLAIN, TRUE, given=[assumption_3], nonzero="eventually"),
    "a branch with no value at μ = 1": Spectrum(PLAIN, TRUE | {mu: [eps * (mu**2 - mu) / (mu - 1)]}),
    "a matrix with no value at c = 0": Spectrum([[eps * A, eps * C / c], [-c * C.T, -B]], TRUE),
    "a limit that vanishes at c = 0": Spectrum(
        [[eps * A, c * eps * C], [-c * C.T, -B * c**2]], {**TRUE, sigma: [c * b for b in TRUE[sigma]], nu: [c**2 * nu]}
    ),
    "the eigenvalues of A": Spectrum(PLAIN, TRUE, where={mu: A}),
}


def test_the_honest_step_closes_the_theorem():
    assert closes(in_normal_form(THEOREM), honest())


@pytest.mark.parametrize("name", FALSE_SPECTRA)
def test_no_certificate_closes_a_false_spectrum(name):
    statement, rng = FALSE_SPECTRA[name], random.Random(0)
    goal, (game, spectra, *scales) = in_normal_form(statement), honest().args
    assert statement._proof().abstains
    assert not closes(goal, honest())
    for _ in range(15):
        k = rng.randrange(len(scales))
        moves, *weights = scales[k].args
        weights = [
            w.with_args(number(x.value + fmpq(rng.choice([0, 0, 0, 1, -1]), 2)) for x in w.args) for w in weights
        ]
        corrupted = Term("list", rng.choice([moves, Term("list")]), *weights)
        kept = spectra.with_args(rng.sample(spectra.args, rng.choice([2, 3, 3, 3])))
        assert not closes(goal, Step("count by scales", (game, kept, *scales[:k], corrupted, *scales[k + 1 :])))


def test_each_part_of_a_certificate_is_checked():
    goal, (game, spectra, first, slow, last) = in_normal_form(THEOREM), honest().args
    (move,), rows, columns = slow.args[0].args, *slow.args[1:]
    scales = Scales(goal, GAME, KEYS)

    def with_slow(moves=(move,), rows=rows):
        return Step("count by scales", (game, spectra, first, Term("list", Term("list", *moves), rows, columns), last))

    i, j, block = move.args
    refusals = {
        "not in one key": with_slow(()),
        "has no limit": with_slow(rows=rows.with_args(number(w.value - 100) for w in rows.args)),
        "needs a weight": with_slow(rows=rows.with_args(rows.args[1:])),
        "does not fit": with_slow([move.with_args([i, i, Term("identity", scales.parts[1].size)])]),
        "no such block": with_slow([move.with_args([-ONE, j, block])]),
        "holds a value of a key": with_slow([move.with_args([i, j, scales.parts[1].value * block])]),
        "no sum of powers": with_slow([move.with_args([i, j, Term("call", scales.s, labels=("exp",)) * block])]),
        "no finite sum": with_slow([move.with_args([i, j, (1 + scales.s) ** -1 * block])]),
        "needs a certificate": Step("count by scales", (game, spectra, first, slow)),
    }
    for why, step in refusals.items():
        with pytest.raises(Rejected, match=why):
            checker.apply(goal, step)
    assert not closes(goal, with_slow(rows=rows.with_args(number(w.value + 1) for w in rows.args)))


def test_two_values_of_a_key_may_not_share_a_first_term_unnoticed():
    """With ν and −ν the first terms meet. The kernel leaves the goal that they do not."""
    matrix = [[eps * (A - C * B_pinv * C.T), 0], [0, B * B + eps * B]]
    statement = Spectrum(matrix, {mu: [mu * eps], nu: [nu**2 - nu * eps]}, given=[invertible(B)])
    assert statement._proof().abstains
    assert replace(statement, given=[invertible(B), nu > 0])._proof().verdict == "proved"


def test_a_matrix_that_mixes_the_players_is_refused():
    goal, (d1, d2) = in_normal_form(THEOREM), GAME.C.args
    for wrong in (Term("matrix", d1, d1, labels=("X", "")), GAME.B, GAME.A**-1):
        matrix = changed(goal.then.args[1], GAME.A, wrong)
        with pytest.raises(Rejected):
            checker.apply(goal.showing(goal.then.with_args([goal.then.args[0], matrix, *goal.then.args[2:]])), honest())
    square = Goal(tuple(changed(part, d2, d1) for part in goal.given), FALSE)
    with pytest.raises(Rejected, match="no variable"):
        checker.apply(square, Step("normal form", (changed(NORMAL_FORM.args[0], d2, d1),)))


def test_a_hypothesis_on_a_matrix_that_is_named_like_the_pseudoinverse_says_nothing_of_that():
    goal = in_normal_form(Spectrum(PLAIN, TRUE))
    real, namesake = (Term("trace", M) for M in (Term("pseudoinverse", GAME.B), pseudoinverse_letter(GAME)))
    matrix = goal.then.args[1] + real * Term("identity", GAME.C.args[0] + GAME.C.args[1])
    false = goal.assuming(equal(namesake, 0)).showing(changed(goal.then, goal.then.args[1], matrix))
    with pytest.raises(Rejected, match="name of B†"):
        checker.apply(false, honest())


def test_the_values_of_a_family_may_not_move_and_its_variables_are_real():
    (step,) = [step for step in stable().proof if step.rule == "branch by branch"]
    lemma, *others = step.args
    moving = changed(lemma, GAME.values[NU], GAME.values[NU].with_args([lemma.args[0] * GAME.B]))
    with pytest.raises(Rejected, match="depend on ε"):
        checker.apply(meaning(stable().goal).assuming(moving), step._replace(args=(moving, *others)))
    for binder in (lemma, lemma.args[2].args[0]):
        with pytest.raises(Rejected, match="does not apply"):
            changed(binder, binder.args[0], variable("k", "integer", BOUND))


def test_the_normal_form_needs_symmetry_and_gives_only_what_follows():
    goal = meaning(goal_of(Spectrum(PLAIN, TRUE, given=[invertible(B), negative_semidefinite(B)])))
    with pytest.raises(Rejected, match="symmetric"):
        checker.apply(Goal(tuple(set(goal.given) - {has(GAME.A, "symmetric")}), goal.then), NORMAL_FORM)
    (known,), t = checker.apply(goal, NORMAL_FORM), variable("t")

    def follows(formula, key=NU):
        with suppress(NoProof):
            return bool(about_values(known.assuming(Term("among", t, GAME.values[key])).showing(formula)))
        return False

    assert all(map(follows, [t > 0, equal(GAME.counts[SIGMA], 0), equal(GAME.rest, 0)]))
    assert not any(map(follows, [FALSE, t > 1, has(GAME.S_res, "invertible"), has(GAME.H, "invertible")]))
    assert not follows(Term("!=", t, ZERO), MU)


def test_a_determinant_that_vanishes_at_one_eps_is_not_nonzero_always():
    positive = Symbol("c", positive=True)
    pair = [(positive + sign * sqrt(positive**2 - sigma**2)) * root for sign in (1, -1)]
    matrix = [[eps * A, eps * C], [-C.T, -B + 2 * positive * root * I2]]
    statement = Spectrum(matrix, TRUE | {sigma: pair}, rest=2 * positive * root, given=[invertible(S_res)])
    assert replace(statement, nonzero="eventually")._proof().verdict == "proved"
    assert replace(statement, nonzero="always")._proof().abstains


def gda_below(top, bound=rho < 1):
    return Stability("gda", bound, given=[strict_local_minimax, eta < top / L])._problem


@cache
def stable():
    return certificates.decode(branches.proof(gda_below(2)).certificate)


@pytest.mark.parametrize(
    "problem", [gda_below(Rational(201, 100)), gda_below(2, rho < Rational(99, 100)), gda_below(2, rho > 1)]
)
def test_a_proof_of_stability_serves_no_false_neighbour(problem):
    checker.check(stable().goal, stable().proof)
    assert branches.proof(problem).abstains
    with pytest.raises(Rejected):
        checker.check(stability_goal(problem), stable().proof)


def test_a_prover_cannot_lie_about_the_step_the_bound_or_the_values():
    (step,) = [step for step in stable().proof if step.rule == "branch by branch"]
    lemma, phi, tau, near, *values = step.args
    (goal,) = checker.apply(meaning(stable().goal), NORMAL_FORM)
    with pytest.raises(Rejected, match="no hypothesis"):
        checker.apply(goal, step)
    goal = goal.assuming(lemma)
    for wrong in (ONE, term(eta), tau):
        with pytest.raises(Rejected, match="new"):
            checker.apply(goal, step._replace(args=(lemma, phi, tau, near, *[wrong] * len(values))))
    equation, *_ = checker.apply(goal, step._replace(args=(lemma, Term("list", ZERO), tau, near, *values)))
    with pytest.raises(Rejected, match="different normal forms"):
        checker.apply(equation, Step("expand blocks"))
    left = checker.apply(goal, step._replace(args=(lemma, phi, tau, number(2), *values)))
    assert len([side for side in left if "dominated" in side.then.ops]) == 1


def test_the_goal_reads_as_the_statement():
    shown = text(goal_of(THEOREM).then)
    assert shown.startswith("as ε → 0⁺ the eigenvalues of [[ε·A, ε·C], [−Cᵀ, −B]] are")
    assert "(μ·ε + o(ε)) for each μ among the eigenvalues of S_res(A, B, C)" in shown
