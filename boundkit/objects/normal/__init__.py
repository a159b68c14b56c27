"""Normal forms: a term as a polynomial in the parts that algebra cannot look into.

Wherever a term is defined and what its normal form `needs` is true, the two have one value. The
layers are polynomials, functions of reals, products of matrices, sums and expectations, and logic.
"""

from boundkit.objects.normal.algebra import ObjectAlgebra, algebra_for
from boundkit.objects.normal.polynomials import Form, Monomial

__all__ = ["Form", "Monomial", "ObjectAlgebra", "algebra_for"]
