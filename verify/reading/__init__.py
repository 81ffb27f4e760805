"""Users' text as exact values. Nothing read here is evaluated as Python."""
