"""Beyond Kim and Kim: other powers of τ in the inner step"""
