"""The main results in the paper's own formulas, for the report. A model transcribed them."""

_EPSILON = r"\epsilon = 1/\tau \to 0^+"
_NECESSARY = r"S_{\text{res}} \succeq 0, \quad B \preceq 0"
_FIXED = r"\text{Alt2-EG-FTS}, \quad (\tau_k, \gamma_k) = (\tau, \sqrt{\tau})"
_NONZERO = r"\text{nonzero for all but finitely many } \epsilon > 0"


def _as_in_4_2(matrix: str) -> dict[str, str | list[str]]:
    return {"given": [r"\text{Assumption 3}", _EPSILON], "eigenvalues of": matrix + r"\text{, as in Theorem 4.2}"}


def _type_i(first: str, second: str) -> list[str]:
    return [
        rf"\left|\lambda_j - \left({first} + {second}\right) \sqrt{{\epsilon}}\right| = o(\sqrt{{\epsilon}})",
        rf"\left|\lambda_{{j+d_1}} - \left({first} - {second}\right) \sqrt{{\epsilon}}\right| = o(\sqrt{{\epsilon}})",
        r"j = 1, \dots, q",
    ]


prop_3_1 = {
    "given": [r"w \in C^1", r"z^* \text{ an equilibrium of } z_{k+1} = w(z_k)"],
    "then": [
        r"z^* \text{ exponentially stable} \iff \rho(Dw(z^*)) < 1",
        r"\rho(Dw(z^*)) > 1 \implies z^* \text{ unstable}",
    ],
}
prop_4_1 = {
    "given": [r"f \in C^2", r"z^* \text{ an equilibrium}"],
    "then": r"\rho(Dw_\tau(z^*)) < 1 \iff \operatorname{spec}(H_\tau(z^*)) \subset \mathcal{P}_\eta",
}
thm_4_2 = {
    "given": [r"\text{Assumption 3}", _EPSILON],
    "eigenvalues of": r"H_\tau, \quad \lambda_j \text{ continuous in } \epsilon",
    "(i)": [
        r"|\lambda_j - i\sigma_j\sqrt{\epsilon}| = o(\sqrt{\epsilon})",
        r"|\lambda_{j+d_1} + i\sigma_j\sqrt{\epsilon}| = o(\sqrt{\epsilon}), \quad j = 1, \dots, q",
    ],
    "(ii)": r"|\lambda_{j+q} - \epsilon\mu_j| = o(\epsilon), \quad j = 1, \dots, d_1 - q",
    "(iii)": r"|\lambda_{j+d_1+q} - \nu_j| = o(1), \quad j = 1, \dots, r",
    "and": [r"\text{these are nonzero for all } \epsilon > 0", r"\text{the other } d_2 - r - q \text{ are } 0"],
}
prop_5_1 = _as_in_4_2(r"H_{\text{reg}1,\tau}") | {
    "but": [_NONZERO, r"\lambda_{j+d_1+r+q} = 2c\epsilon, \quad j = 1, \dots, d_2 - r - q"],
}
thm_5_2 = _as_in_4_2(r"H_{\text{reg}2,\tau}") | {
    "but (i)": [*_type_i("c", r"\sqrt{c^2 - \sigma_j^2}"), _NONZERO],
    "and": r"\lambda_{j+d_1+r+q} = 2c\sqrt{\epsilon}, \quad j = 1, \dots, d_2 - r - q",
}
thm_5_3 = _as_in_4_2(r"H_{\text{alt},\tau}") | {
    "but (i)": _type_i(r"\frac{\eta\sigma_j^2}{2}", r"\frac{\sqrt{\eta^2\sigma_j^4 - 4\sigma_j^2}}{2}"),
}
thm_5_4 = {
    "given": [r"\text{Assumptions 1 and 3′}", r"f \in C^2", r"z^* \text{ an equilibrium}", _FIXED],
    "then": _NECESSARY,
    "if and only if": [
        r"\exists \tau^* \ \forall \tau > \tau^* \ \forall \eta \in (0, 1/L)",
        r"z^* \text{ is exponentially stable}",
    ],
}
thm_5_5 = {
    "given": [r"\text{Assumptions 1 and 3}", r"z^* \in \mathcal{T}^*", r"0 < \eta < (\sqrt{5}-1)/2\sqrt{2}L", _FIXED],
    "then": r"\exists \tau^* > 0 \ \forall \tau > \tau^*: \quad \mu(\{z_0 : z_k \to z^*\}) = 0",
    "and if 𝒯* is finite": (
        r"\exists \tau^* > 0 \ \forall \tau > \tau^*: \quad \mu(\{z_0 : \lim_k z_k \in \mathcal{T}^*\}) = 0"
    ),
}
thm_6_1 = {
    "given": [
        r"\text{Assumptions 1 and 3′}",
        r"f \in C^3",
        r"z^* \text{ an equilibrium}",
        _NECESSARY,
        r"\text{Alt2-EG-ITS}, \quad (\tau_k, \gamma_k) = (k^{1/(2+2c)}, k^{1/(4+4c)})",
        r"c > 0",
        r"0 < \eta < 1/L",
    ],
    "then": r"z^* \text{ is asymptotically stable}",
    "at the rate": r"O\left(\frac{1}{\sqrt{k}} e^{-2\sqrt{k}}\right)",
}
thm_7_1 = {
    "given": [r"\text{Assumptions 1 and 2}", r"\tau_k \ge 1", r"\gamma_k \ge 1"],
    "Alt2-EG-FTS": (
        r"0 < \eta < \frac{\sqrt{\gamma}}{\sqrt{2+\gamma}L}"
        r" \implies \lim_{k \to \infty} \|F_{\text{alt},\gamma}(x_k, y_k)\| = 0"
    ),
    "Alt2-EG-ITS": (
        r"0 < \eta < \frac{1}{L}, \ \sum_{k=0}^\infty \frac{1}{\tau_k^2} = \infty"
        r" \implies \liminf_{k \to \infty} \|F_{\text{alt},\gamma_k}(x_k, y_k)\| = 0"
    ),
}
lemma_b_8 = {"given": ["a < 0", r"\eta > 0"], "then": r"\mathcal{O}_a^\# \cap \mathcal{P}_\eta = \emptyset"}
lemma_c_1 = {
    "given": [
        r"\text{Assumptions 1 and 3′}",
        r"z^* \text{ an equilibrium}",
        _NECESSARY,
        r"\text{Alt2-EG-ITS}, \quad \gamma_k = \sqrt{\tau_k}, \quad \tau_k \uparrow \infty",
    ],
    "then": [
        r"\exists K > 0 \ \forall \eta \in (0, 1/L) \ \forall k \ge K \ \forall c > 0",
        r"\|A_k\| \le 1 - \frac{2}{\tau_k^{1+c}}",
    ],
}
