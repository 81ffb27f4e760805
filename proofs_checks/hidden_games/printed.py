"""The main results in the review's own formulas, for the report. A model transcribed them."""

_CONVEX_CONCAVE = r"L \text{ convex concave}"
_STRICTLY = r"L \text{ strictly convex concave}"
_SOLUTION = r"(p, q) \in \operatorname{Solution}(L)"
_SAFE = r"(\theta(0), \phi(0)) \text{ safe for } (p, q)"
_DISTANCE = r"r(t) = \|F(\theta(t)) - p\|^2 + \|G(\phi(t)) - q\|^2"
_REGULARISED = r"L'(x, y) = L(x, y) + \frac{\lambda}{2}\|x\|^2 - \frac{\lambda}{2}\|y\|^2"

lemma_9 = {
    "given": [_CONVEX_CONCAVE, _SOLUTION, _SAFE],
    "where": (
        r"H(F, G) = \sum_{i=1}^N \int_{p_i}^{f_i} \frac{z - p_i}{\|\nabla f_i(X_{\theta_i(0)}(z))\|^2} \, dz"
        r" + \sum_{j=1}^M \int_{q_j}^{g_j} \frac{z - q_j}{\|\nabla g_j(X_{\phi_j(0)}(z))\|^2} \, dz"
    ),
    "then": r"H \text{ does not increase}",
}
thm_10 = {"given": [_CONVEX_CONCAVE, _SOLUTION, _SAFE], "then": r"(p, q) \text{ is stable for (2)}"}
thm_11 = {
    "given": [r"f_i, g_j \text{ sigmoids}", _CONVEX_CONCAVE, _SOLUTION, r"\text{some } " + _SAFE],
    "then": r"(F^{-1}(p), G^{-1}(q)) \text{ is stable for (1)}",
}
thm_12 = {
    "given": [
        _SOLUTION,
        r"f_i, g_j \text{ proper}",
        r"R_{f_i}, R_{g_j} \text{ their regular values}",
        r"\xi > 0",
        r"[p_i - \xi, p_i + \xi] \subseteq R_{f_i}",
        r"[q_j - \xi, q_j + \xi] \subseteq R_{g_j}",
    ],
    "where": _DISTANCE,
    "then": r"\forall \epsilon > 0 \ \exists \delta > 0: \quad r(0) < \delta \implies \forall t \ge 0: r(t) < \epsilon",
}
thm_14 = {
    "given": [_STRICTLY, rf"Z = \{{{_SOLUTION} : {_SAFE}\}} \ne \emptyset", r"\text{the dynamics (1)}"],
    "then": r"\lim_{t \to \infty} (F(\theta(t)), G(\phi(t))) \in Z",
}
cor_15 = {
    "given": [_STRICTLY, r"\text{every start is safe for some } " + _SOLUTION],
    "then": [
        r"\{(\theta^*, \phi^*) : (F(\theta^*), G(\phi^*)) \in \operatorname{Solution}(L)\}",
        r"\text{is globally asymptotically stable}",
    ],
}
thm_16 = {
    "given": [_CONVEX_CONCAVE, r"\nabla^2 L \text{ invertible at each equilibrium}"],
    "where": _REGULARISED,
    "then": [
        r"\forall \epsilon > 0 \ \exists \lambda > 0",
        r"L' \text{ has equilibria within } \epsilon \text{ of those of } L",
    ],
}
thm_17 = {
    "given": [r"(p, q) \text{ the equilibrium of } L'", _SAFE],
    "where": [_REGULARISED, _DISTANCE],
    "then": r"r(t) \le c_0 \exp(-\lambda c_1 t)",
    "for some": r"c_0, c_1 > 0 \text{ that depend on the start}",
}
