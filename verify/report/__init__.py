"""Views of a run's results. Nothing here computes a verdict."""
