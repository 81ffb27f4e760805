"""Kim and Kim, Double-Step Alternating Extragradient with Increasing Timescale Separation (ICML 2024)"""
