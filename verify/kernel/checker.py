"""The check of a proof. A statement is proved only if ``check`` returns."""

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache

from verify.kernel.balls import Inconclusive
from verify.kernel.certificates import decode
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.meaning import meaning
from verify.kernel.refusal import Rejected, require
from verify.kernel.rules import RULES
from verify.kernel.terms import Term, is_bound

_signature = cache(inspect.signature)


@contextmanager
def _refusing() -> Iterator[None]:
    """What cannot be computed is refused."""
    try:
        yield
    except RecursionError:
        raise Rejected("the terms are nested too deeply") from None
    except Inconclusive as reason:
        raise Rejected(str(reason)) from None


def apply(goal: Goal, step: Step) -> list[Goal]:
    """The goals that a step leaves of a classical goal."""
    require(step.rule in RULES, "there is no such rule")
    return list(_left(RULES[step.rule], goal, step.args))


@lru_cache(maxsize=1 << 14)  # a prover tries each step before it is checked, and many proofs hold the same lemma
def _left(rule: Callable[..., list[Goal]], goal: Goal, args: tuple[Term, ...]) -> tuple[Goal, ...]:
    require(not any(is_bound(name) for part in args for name in part.free), "a bound variable stands free")
    try:
        _signature(rule).bind(goal, *args)
    except TypeError:
        raise Rejected("the rule takes another number of terms") from None
    with _refusing():
        return tuple(rule(goal, *args))


def check(statement: Goal, proof: Proof) -> None:
    """Raise ``Rejected`` unless the steps, in order, close the statement and every goal that arises from it."""
    with _refusing():
        goals = [meaning(statement)]
    for count, step in enumerate(proof, 1):
        require(goals, "the proof goes on after its end")
        try:
            goals += reversed(apply(goals.pop(), step))
        except Rejected as refusal:
            raise Rejected(f"step {count} ({step.rule[:40]}): {refusal}") from None
    require(not goals, "the proof leaves a goal open")


@lru_cache(maxsize=16)  # a statement asks, and then whoever weighs its evidence
def accept(text: str) -> None:
    """The same for a certificate as it is stored, so that what is checked is what others will read."""
    certificate = decode(text)
    check(certificate.goal, certificate.proof)


def uses_oracle(proof: Proof) -> bool:
    return any(step.rule.startswith("z3") for step in proof)
