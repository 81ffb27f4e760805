"""Claims, their collection, the workers that check them, and the results."""
