"""``verify index``."""

from typing import Annotated

import typer

from verify.cli import output


def command(
    names: Annotated[list[str], typer.Argument(metavar="PAPER...", help="The first segment of its claims' ids.")],
) -> None:
    """Index an installed package of claims, so that runs import only the files they need."""
    from verify.errors import InputError
    from verify.suite.papers import INDEX, Paper, installed
    from verify.suite.storage import write_atomically

    packages = installed()
    for name in names:
        if name not in packages:
            raise InputError(f"{name} is no installed paper; there are {', '.join(sorted(packages))}")
    for paper in (Paper.of(packages[name]) for name in names):
        write_atomically(paper.folder / INDEX, paper.index())
        output.console().print(f"Index: {paper.folder / INDEX}")
