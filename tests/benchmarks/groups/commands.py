"""The command and the pytest plugin, by the wall clock, from start to exit, in an empty folder.

Where the peer is our own smaller or serial run, the ratio shows how the cost scales.
"""

import atexit
import os
import random
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import matplotlib
import matrices
from measure import Case

THEOREM = """
from sympy import Rational
from verify import Claim, Spectrum, eps
from verify.games import A, B, C, eta, mu, nu, sigma

g = eps ** Rational(1, 3)
split = Claim("mine.split", "A cube-root inner step splits each pair", Spectrum(
    [[eps * A, eps * C], [-C.T + eta * g * C.T * A, -B + eta * g * C.T * C]],
    branches={{sigma: [eta * sigma**2 * g, g**2 / eta], mu: [mu * eps], nu: [nu]}},
), uses={uses})
"""
MANY = """
from sympy import symbols
from verify import Claim, ForAll

t = symbols("t", real=True)
claims = [Claim(f"many.c{{k}}", "A bound", ForAll([t], then=t**2 + k * t + k**2 > 0)) for k in range(1, {count} + 1)]
"""
RATE = """
from sympy import Eq, symbols
from verify import Claim, Lipschitz, Monotone, Operator, Rate, Stationary, norm2, sequences, vectors

F, s, (z, w) = Operator("F"), vectors("s"), sequences("z w")
k, (eta, L) = symbols("k", integer=True, nonnegative=True), symbols("eta L", positive=True)
rate = Claim("mine.rate", "Extragradient's last iterate", Rate(
    on=k,
    steps=[Eq(w[k], z[k] - eta * F(z[k])), Eq(z[k + 1], z[k] - eta * F(w[k]))],
    given=[Monotone(F), Lipschitz(F, L), Stationary(F, s), {share} * eta**2 * L**2 <= 1],
    then=norm2(F(z[k])) <= 3 * norm2(z[0] - s) / (eta**2 * (k + 1)),
    potential={potential},
))
"""
POTENTIAL = "norm2(z[k] - s) + (k + 1) * eta**2 / 2 * norm2(F(z[k]))"
CHAINS = (
    r"(a + {n} b)^2 &= a^2 + 2 \cdot {n} a b + {n}^2 b^2 \\ &\le 2 a^2 + 2 \cdot {n}^2 b^2",
    r"\|x - {n} y\|^2 &= \|x\|^2 - 2 \cdot {n} \langle x, y \rangle + {n}^2 \|y\|^2"
    r" \\ &\le 2 \|x\|^2 + 2 \cdot {n}^2 \|y\|^2",
)


def paper(links, rng):
    """Chains of two links, on numbers and on vectors in turn."""
    numbers = rng.sample(range(2, 1000), links // 2)
    displays = (rf"\begin{{align}} {CHAINS[k % 2].format(n=n)} \end{{align}}" for k, n in enumerate(numbers))
    lines = [r"\documentclass{article}", r"\begin{document}", "% verify: real a, b", "% verify: vector x, y"]
    return {"paper.tex": "\n".join([*lines, *displays, r"\end{document}"])}


def execute(lines, files):
    """The last of the command lines is timed. The first starts with an empty cache folder."""
    folder = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, folder)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")
    settings = os.environ | {"XDG_CACHE_HOME": str(folder / ".cache"), "MPLCONFIGDIR": matplotlib.get_cachedir()}
    run = partial(subprocess.run, cwd=folder, env=settings, check=True, capture_output=True)
    for line in lines[:-1]:
        run([sys.executable, "-m", *line.split()])
    return partial(run, [sys.executable, "-m", *lines[-1].split()])


def command(*lines, files=()):
    return partial(execute, lines, dict(files))


def table(rows):
    return "\n".join(",".join(str(entry).replace("epsilon", "eps") for entry in row) for row in rows)


def game(size, entry, shifts=(0, 0)):
    a, b, c = ([[entry() for _ in range(size)] for _ in range(size)] for _ in range(3))
    a, b = (
        [[m[min(i, j)][max(i, j)] + shift * (i == j) for j in range(size)] for i in range(size)]
        for m, shift in zip((a, b), shifts, strict=True)
    )
    return {"a.csv": table(a), "b.csv": table(b), "c.csv": table(c)}


def stiff_game(size, rng):
    """A strict local minimax point at which the x step is too long at τ = 1, so that stability changes."""
    return game(size, partial(rng.gauss, 0, size**-0.5), (rng.uniform(25, 60), -3))


def cases(seed):
    case, rng = partial(Case, wall=True), random.Random(seed)
    run, mine = f"verify run --seed {seed}", {"mine.py": THEOREM.format(uses=[])}
    yield case("verify --help", command("verify --help"), seconds=0.3)
    yield case("a ten-line claim", command(f"{run} mine.py", files=mine), seconds=3)
    using = {"mine.py": THEOREM.format(uses=["alt2eg.lemma-B.3"])}
    again = command(f"{run} mine.py", f"{run} mine.py", files=using)
    yield case("a ten-line claim that uses a bundled one", again, seconds=3)
    yield case("the same before the paper has an index", command(f"{run} mine.py", files=using))
    yield case("a ten-line claim under pytest", command("pytest mine.py", files=mine), seconds=3)
    plain = {"test_plain.py": "def test_plain():\n    assert 1 + 1 == 2\n"}
    without = {"no plugin": command("pytest -p no:minimax-verify", files=plain)}
    yield case("an unrelated pytest run", command("pytest", files=plain), without, 0.9)
    yield case("every mutant of a ten-line claim", command("verify mutate mine.py", files=mine))

    yield case("spectrum 2×2", command("verify spectrum [[0,1],[eps,0]]"))
    for size, terms in ((24, 3), (48, 1)):
        files = {"m.csv": table(matrices.h_alt(size, rng).tolist())}
        yield case(
            f"spectrum {size}×{size}, --terms {terms}", command(f"verify spectrum m.csv --terms {terms}", files=files)
        )
    yield case("point, from a formula", command("verify point --f=-x^2+2*x*y --min x --max y"))
    entries = {"integers": partial(rng.randint, -5, 5), "floats": rng.gauss}
    for size, kind in ((3, "integers"), (8, "integers"), (8, "floats")):
        files = game(size, entries[kind])
        yield case(f"point {size}+{size}, {kind}", command("verify point --A a.csv --B b.csv --C c.csv", files=files))
    for size, options, seconds in ((100, "--tau 3", 10), (50, "", 30), (100, "", None)):
        line = command(f"verify point --A a.csv --B b.csv --C c.csv {options}", files=stiff_game(size, rng))
        yield case(f"point {size}+{size}, floats, {'rates' if options else 'brackets'}", line, seconds=seconds)

    few, many = (command(f"{run} many.py", files={"many.py": MANY.format(count=count)}) for count in (100, 1000))
    yield case("1000 claims", many, {"100 claims": few}, 1 / 12)
    few, many = (command(f"{run} mine.py --profile deep --batches {count}", files=mine) for count in (2, 20))
    yield case("10,000 draws", many, {"1000 draws": few}, 1 / 12)

    for potential, seconds in ((POTENTIAL, 3), (None, 20)):
        files = {"rate.py": RATE.format(share=rng.randint(2, 9), potential=potential)}
        name = f"a rate {'with' if potential else 'without'} its potential"
        yield case(name, command(f"{run} rate.py", files=files), seconds=seconds)
        yield case(f"{name}, under pytest", command("pytest rate.py", files=files), seconds=seconds)
    few, many = (command(f"{run} paper.tex", files=paper(links, rng)) for links in (20, 200))
    yield case("a paper of 200 links", many, {"20 links": few}, 1 / 12, seconds=30)
    yield case("a paper of 200 links, under pytest", command("pytest paper.tex", files=paper(200, rng)), seconds=30)

    yield case("the classics, quick", command(f"{run} classics"), seconds=60)
    papers = f"{run} alt2eg hidden extensions"
    serial = {"one worker": command(f"{papers} --jobs 1")}
    yield case("both papers, quick", command(f"{papers} --jobs 2"), serial, 1.6, seconds=20, mebibytes=1024)
    recheck = command(f"{run} --certificates proofs", "verify recheck proofs --jobs 2")
    yield case("rechecking every bundled proof", recheck, seconds=3)
    yield case("both papers, full", command(f"{papers} --jobs 2 --profile full"), seconds=90, mebibytes=1024)
