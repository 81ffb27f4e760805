"""Quadratic games f = ½xᵀAx + xᵀCy + ½yᵀBy, and the symbols and hypotheses in which claims about them are written."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
