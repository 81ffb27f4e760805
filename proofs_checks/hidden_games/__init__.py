"""Pan's review of Flokas, Vlatakis-Gkaragkounis and Piliouras, Solving Min-Max Optimization with Hidden Structure"""
