"""A statement with its proof, as JSON. Each half lists its terms once, and refers to them by their place."""

import json
from dataclasses import dataclass
from typing import Any

from verify.errors import InputError
from verify.kernel.goals import Goal, Proof, Step
from verify.kernel.refusal import require
from verify.kernel.terms import Term, subterms

FORMAT = 2
MAX_BYTES = 64 << 20


@dataclass(frozen=True)
class Certificate:
    goal: Goal
    proof: Proof


def _table(*terms: Term) -> tuple[list[Any], dict[Term, int]]:
    """A row is an operator, its labels, and the places of its arguments. A number's label is its value in decimal."""
    places = {term: place for place, term in enumerate(subterms(*terms))}
    return [[term.op, list(term.labels), [places[part] for part in term.args]] for term in places], places


def encode(certificate: Certificate) -> str:
    goal, proof = certificate.goal, certificate.proof
    (stated, at), (used, of) = _table(*goal.terms), _table(*(part for step in proof for part in step.args))
    document = {
        "format": FORMAT,
        "goal": {"terms": stated, "given": [at[part] for part in goal.given], "then": at[goal.then]},
        "proof": {"terms": used, "steps": [[step.rule, [of[part] for part in step.args]] for step in proof]},
    }
    return json.dumps(document, separators=(",", ":")) + "\n"


def _picked(terms: list[Term], places: list[Any]) -> tuple[Term, ...]:
    picked = [terms[place] for place in places if type(place) is int and 0 <= place < len(terms)]
    require(len(picked) == len(places), "a term refers to no earlier one")
    return tuple(picked)


def _terms(rows: list[Any]) -> list[Term]:
    terms: list[Term] = []
    for row in rows:
        match row:
            case [str(op), list(labels), list(places)] if all(isinstance(label, str) for label in labels):
                terms.append(Term(op, *_picked(terms, places), labels=tuple(labels)))
            case _:
                raise InputError("a term is not an operator, its labels and its arguments")
    return terms


def _step(row: Any, terms: list[Term]) -> Step:
    match row:
        case [str(rule), list(places)]:
            return Step(rule, _picked(terms, places))
    raise InputError("a step is not a rule and its terms")


def decode(content: str | bytes) -> Certificate:
    """Read a certificate, and check nothing but its form."""
    require(len(content) <= MAX_BYTES, f"it is past the limit of {MAX_BYTES >> 20} MiB")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not JSON: {error}") from None
    match document:
        case {"format": version} if version != FORMAT:
            raise InputError(f"it has format {str(version)[:20]}, and this release reads format {FORMAT}")
        case {
            "format": _,
            "goal": {"terms": list(stated), "given": list(given), "then": then},
            "proof": {"terms": list(used), "steps": list(steps)},
        }:
            *hypotheses, conclusion = _picked(_terms(stated), [*given, then])
            terms = _terms(used)
            return Certificate(Goal(tuple(hypotheses), conclusion), tuple(_step(row, terms) for row in steps))
    raise InputError("it does not hold a format, a goal and a proof")
