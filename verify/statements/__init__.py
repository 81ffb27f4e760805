"""What can be claimed: one module, or one package, for each kind of statement."""
