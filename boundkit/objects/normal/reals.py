"""Powers, roots, absolute values, exponentials and logarithms.

Each is given arguments at which it is defined. A factor comes out of a root or a logarithm only
if its sign is known.
"""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache, reduce

from flint import fmpq, fmpz

from boundkit.kernel.errors import require
from boundkit.objects.binding import CACHED
from boundkit.objects.nodes import ONE, Node, node, number
from boundkit.objects.normal.polynomials import (
    MAX_POWER,
    Exponent,
    Form,
    Polynomials,
    Powers,
    as_node,
    constant,
    exact,
    fraction,
    is_compound,
    leading,
    scaled,
    total,
    value_of,
)

NORMS = ("norm", "p_norm", "frobenius", "some_norm", "dual_norm")
_NEVER_NEGATIVE = ("abs", "sqrt", "exp", "pi", "indicator", "size", *NORMS)
_KEEP_SIGNS = ("sum", "product", "average", "expectation", "expectation_given", "maximum", "sup")
_MAX_FACTORED_BITS = 64


@lru_cache(maxsize=CACHED)
def is_never_negative(term: Node) -> bool:
    """Whether a real term is >= 0 by its shape alone."""
    if term.op == "number":
        return term.value >= 0
    if term.op in ("add", "mul", "div"):
        return all(map(is_never_negative, term.args))
    if term.op == "pow":
        even = term.args[1].op == "number" and term.args[1].value % 2 == 0
        return even or is_never_negative(term.args[0])
    if term.op in _KEEP_SIGNS:
        return is_never_negative(term.args[0])
    return term.op in _NEVER_NEGATIVE


def _prime_powers(value: fmpq) -> dict[Node, Exponent]:
    """A positive number as a product of powers, of primes if it is short."""
    found: dict[Node, Exponent] = {}
    for whole, sign in ((fmpz(value.p), 1), (fmpz(value.q), -1)):
        parts = whole.factor() if whole.bit_length() <= _MAX_FACTORED_BITS else [(whole, 1)]
        found |= {number(int(p)): sign * int(k) for p, k in parts}
    return found


class Reals(Polynomials):
    def atom(self, term: Node) -> Form:
        """A term that has no further normal form, or what an equation says that it is."""
        raise NotImplementedError

    def given_sign(self, term: Node) -> str:
        """ ">" or ">=" if that is given of an atom or a polynomial, and otherwise ""."""
        raise NotImplementedError

    def atom_sign(self, atom: Node) -> str:
        if atom.op in ("exp", "pi") or (atom.op == "number" and atom.value > 0):
            return ">"
        if atom.op == "log" and atom.args[0].op == "number" and atom.args[0].value > 1:
            return ">"
        return self.given_sign(atom) or (">=" if is_never_negative(atom) else "")

    def power_sign(self, atom: Node, k: Exponent) -> str:
        if k < 0 and k % 2 != 1:
            return ">"
        sign = self.atom_sign(atom) or (">=" if k % 2 != 1 else "")
        return ">" if sign and k < 0 else sign

    def powers_sign(self, powers: Powers) -> str:
        signs = {self.power_sign(atom, k) for atom, k in powers}
        if "" in signs:
            return ""
        return ">=" if ">=" in signs else ">"

    def sign(self, form: Form) -> str:
        """ ">" or ">=" if that is evident of a real form, and otherwise ""."""
        if all(c > 0 for c in form.values()):
            signs = {self.powers_sign(powers) for powers, _ in form}
            if "" not in signs:
                return ">" if ">" in signs else ">="
        if len(form) == 1:  # such as -x, for x < 0
            negated = leading(form) < 0
            return self.given_sign(as_node(self.without_positive_factors(form))) if negated else ""
        shared, rest = self.content(form)
        if not rest or not (outer := self.powers_sign(tuple(shared.items()))):
            return ""
        inner = self.given_sign(as_node(scaled(rest, 1 / abs(leading(rest)))))
        return inner and (">" if inner == outer == ">" else ">=")

    def factored(self, form: Form) -> tuple[fmpq, dict[Node, Exponent]]:
        """A real form that is not 0, as a number times powers of atoms. The last may be compound;
        it is turned so that it is >= 0, if it is known which way that is."""
        shared, rest = self.content(form)
        require(rest, "this term is 0")
        if (value := value_of(rest)) is not None:
            return value, shared
        if len(rest) == 1:  # clearing a denominator made terms cancel
            scale, more = self.factored(rest)
        else:
            scale = leading(rest)
            if self.given_sign(as_node(scaled(rest, -1 / scale))):
                scale = -scale
            more = {as_node(scaled(rest, 1 / scale)): 1}
        return scale, {a: shared.get(a, 0) + more.get(a, 0) for a in shared | more}

    def power(self, base: Form, k: Exponent) -> Form:
        if k.denominator == 1 and k >= 0 and (k <= MAX_POWER or len(base) != 1):
            return self.whole_power(base, k.numerator)
        if not base:
            require(k > 0, "0 has no negative power")
            return base
        scale, powers = self.factored(base)
        if k.denominator == 1:
            outside = self.whole_power(constant(scale), k.numerator)
            return self.times(outside, self.monomial({a: j * k for a, j in powers.items()}))
        # A factor that may be 0 would hide the sign of the others.
        all_known = scale > 0 and all(self._is_root_of_power(a, j) for a, j in powers.items())
        known = {
            a: j
            for a, j in powers.items()
            if all_known or (self._is_root_of_power(a, j) and self.power_sign(a, j) == ">")
        }
        rest = {a: j for a, j in powers.items() if a not in known}
        if scale > 0 and len(rest) == 1 and all(j % 2 == 1 for j in rest.values()):
            known |= rest  # an odd power that is >= 0
        elif rest or scale < 0:
            inside = as_node(scaled(self.monomial(rest), 1 if scale > 0 else -1))
            require(is_compound(inside), "this root has no normal form")
            known[inside] = known.get(inside, 0) + 1
        roots = [{a: j * k for a, j in part.items()} for part in (_prime_powers(abs(scale)), known)]
        return self.times(*map(self.monomial, roots))

    def _is_root_of_power(self, atom: Node, k: Exponent) -> bool:
        """Whether the atom is >= 0, so that (atom^k)^j is atom^(k*j)."""
        return k.denominator != 1 or bool(self.atom_sign(atom))

    def absolute_powers(self, powers: dict[Node, Exponent]) -> Form:
        factors = [
            self.monomial({atom: k})
            if k % 2 != 1 or self.atom_sign(atom)
            else self.power(self.atom(node("abs", atom)), k)
            for atom, k in powers.items()
        ]
        return reduce(self.times, factors, constant(1))

    def absolute(self, form: Form) -> Form:
        for signed in (form, scaled(form, -1)):
            if self.sign(signed):
                return signed
        scale, powers = self.factored(form)
        return scaled(self.absolute_powers(powers), abs(scale))

    def exp(self, form: Form) -> Form:
        factors = []
        for monomial, c in form.items():
            part = as_node({monomial: fmpq(1)})
            base = self.form(part.args[0]) if part.op == "log" else self.atom(node("exp", part))
            factors.append(self.power(base, fraction(c)))
        return reduce(self.times, factors, constant(1))

    def log(self, form: Form) -> Form:
        """The argument is positive, so that a factor which is >= 0 is positive too."""
        scale, powers = self.factored(form)
        known = {a: k for a, k in powers.items() if self._is_root_of_power(a, k)}
        rest = {a: k for a, k in powers.items() if a not in known}
        parts = [*_prime_powers(abs(scale)).items(), *known.items()]
        if scale > 0 and len(rest) == 1 and all(k % 2 == 1 for k in rest.values()):
            parts += rest.items()
        elif rest or scale < 0:
            parts.append((as_node(scaled(self.monomial(rest), 1 if scale > 0 else -1)), 1))
        return total(scaled(self._log_of_atom(atom), exact(k)) for atom, k in parts)

    def _log_of_atom(self, atom: Node) -> Form:
        return self.form(atom.args[0]) if atom.op == "exp" else self.atom(node("log", atom))

    def general_power(self, base: Form, exponent: Form) -> Form:
        if (k := value_of(exponent)) is not None:
            return self.power(base, fraction(k))
        if self.sign(base) == ">":
            return self.exp(self.times(exponent, self.log(base)))
        return self.atom(as_node(base) ** as_node(exponent))

    def real_function(self, op: str, args: list[Form]) -> Form | None:
        """The normal form of one of the kernel's functions, if it has laws here."""
        if op == "e":
            return self.atom(node("exp", ONE))
        if op == "pow":
            return self.general_power(*args)
        if op == "sqrt":
            return self.power(args[0], Fraction(1, 2))
        if op in ("abs", "exp", "log"):
            return {"abs": self.absolute, "exp": self.exp, "log": self.log}[op](args[0])
        if op in ("log2", "log10"):
            return self.times(self.log(args[0]), self.power(self.log(constant(int(op[3:]))), -1))
        if op in ("max", "min"):
            gap = self.absolute(total([args[0], scaled(args[1], -1)]))
            return scaled(total([*args, scaled(gap, 1 if op == "max" else -1)]), fmpq(1, 2))
        return None

    def without_positive_factors(self, form: Form) -> Form:
        """A form, not 0, divided by what is evidently positive in it. Its sign is unchanged."""
        shared, rest = self.content(form)
        kept = {a: k for a, k in shared.items() if self.power_sign(a, k) != ">"}
        result = self.times(self.monomial(kept), rest)
        return scaled(result, 1 / abs(leading(result))) if result else result
