"""Pictures of one instance of a ``Spectrum``. They decide nothing."""

from verify.evidence import Plot
from verify.exact.convert import matrix_to_sympy
from verify.exact.newton import newton_polygon, polygon_plot
from verify.games.symbols import eta
from verify.statements.spectrum.decision import characteristic_polynomial
from verify.statements.spectrum.instance import Instance


def pictures(instance: Instance) -> list[Plot]:
    """The Newton polygon, and the eigenvalues' paths over extragradient's stable region 𝒫_η."""
    import numpy

    from verify.games import regions
    from verify.games.methods import eg

    matrices = numpy.sum(
        [
            numpy.multiply.outer(regions.TIMESCALES ** -float(order), numpy.array(matrix_to_sympy(term), float))
            for order, term in instance.matrix.items()
        ],
        axis=0,
    )
    paths = regions.follow(numpy.linalg.eigvals(matrices).astype(complex), "eigenvalues, τ = 1/ε from 1 to 10⁶")
    step = instance.parameters.get(eta, 1)
    return [
        polygon_plot(newton_polygon(characteristic_polynomial(instance))),
        regions.plane(f"Eigenvalue paths over 𝒫_η, η = {step}", [regions.region(eg, float(step), "𝒫_η"), *paths]),
    ]
