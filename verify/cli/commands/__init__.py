"""One module a command. Each has a ``command`` function, and imports the heavy libraries only inside it."""
