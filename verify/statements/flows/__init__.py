"""Statements about flows and hidden games."""
