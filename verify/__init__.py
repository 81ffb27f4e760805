"""Referee the mathematics of minimax optimisation.

The public names are listed in ``__init__.pyi`` and load on first use, so that the command and the pytest plugin
start without SymPy.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
