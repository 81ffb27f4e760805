"""The exact kernel on FLINT: matrices in ε, characteristic polynomials, Newton polygons, algebraic numbers."""
