"""Proofs by SymPy and z3. Nothing here uses the exact kernel, so each can catch the other."""
