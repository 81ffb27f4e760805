"""The ``Spectrum`` statement: eigenvalue asymptotics of a game's matrix as ε → 0⁺."""
