"""Statements about block matrices and their determinants, in every dimension."""
