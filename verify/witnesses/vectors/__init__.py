"""Witnesses against statements about vectors."""
