"""The ``verify`` command: parse, call, print."""
