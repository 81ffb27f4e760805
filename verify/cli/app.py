"""The entry point: finds the commands, and turns bad input into one line and status 2."""

import atexit
import gc
import importlib
import pkgutil
import signal
import sys

import typer

from verify.cli import commands
from verify.errors import InputError


def application() -> typer.Typer:
    app = typer.Typer(
        help="Referee the mathematics of minimax optimisation.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for module in pkgutil.iter_modules(commands.__path__):
        app.command(module.name)(importlib.import_module(f"{commands.__name__}.{module.name}").command)
    return app


def main() -> None:
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))  # unwind, so that workers are stopped
    # SymPy's modules and caches are most of the heap, and none of it is garbage: look seldom, and not on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    try:
        application()(prog_name="verify")
    except InputError as error:
        typer.echo("verify: " + " ".join(str(error).split()), err=True)
        sys.exit(2)
