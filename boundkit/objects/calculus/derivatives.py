"""Derivatives and gradients by the chain rule, and functions that a hypothesis defines."""

from __future__ import annotations

from functools import reduce

from boundkit.kernel.calculus import derivative, smoothness
from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.terms import ARITY, BINDERS, app, num, var
from boundkit.objects.binding import at, bind, is_finite, renamed
from boundkit.objects.calculus.setting import SLOPES, RewriteSite, conjuncts, membership
from boundkit.objects.domains import conditions, rational
from boundkit.objects.lemmas import from_kernel
from boundkit.objects.nodes import (
    ONE,
    Node,
    everything,
    node,
    rebuilt,
    subterms,
    zero,
)
from boundkit.objects.sorts import REAL

MAX_UNFOLDINGS = 50


def definition_of(setting: RewriteSite, call: Node) -> tuple[Node, list[tuple[Node, Node]]] | None:
    """By a fact "f(u, v) = ... for all u in U, v in V": the value of a call of f, and each of its
    arguments with the set in which it must lie."""
    for fact in setting.facts:
        bound, equation = [], fact
        while equation.op == "forall":
            bound.append(equation.args[1])
            equation = equation.args[0]
        head = equation.args[0] if equation.op == "=" else equation
        if not bound or head.op != "symbol" or equation.op != "=" or head.symbol != call.symbol:
            continue
        if len(bound) == len(set(bound)) == len(head.args) and set(bound) == set(head.args):
            if call.symbol not in equation.args[1].free:
                places = []
                for arg in (call.args[head.args.index(variable)] for variable in bound):
                    places.append((arg, fact.args[2]))
                    fact = at(fact, arg)
                return fact.args[1], places
    return None


def unfold(setting: RewriteSite) -> Node:
    """A call of a function that a fact defines is its definition there.

    Premises: the arguments are defined, and in their sets.
    """
    require(setting.target.op == "symbol", "only a function can be unfolded")
    if (found := definition_of(setting, setting.target)) is None:
        raise Rejected("no hypothesis defines this function")
    for arg, domain in found[1]:
        facts, exact = membership(arg, domain)
        for need in (*conditions(arg), *exact, *facts):
            setting.need_or_defer(need)
    return found[0]


def _times(a: Node, b: Node) -> Node:
    if a is -ONE:
        return -b
    if a is ONE:
        return b
    return a if b is ONE else a * b


def _dot(a: Node, b: Node) -> Node:
    return _times(a, b) if a.sort == REAL else node("inner", a, b)


class Differentiation:
    """The chain rule in one variable x, from the outside in.

    `needs` gathers strict inequalities between terms that are themselves differentiated. Where
    they hold and the term is defined, they hold nearby, and the term is differentiable there.
    """

    def __init__(self, setting: RewriteSite, x: Node, *, nearby: bool) -> None:
        self.setting, self.x = setting, x
        self.nearby = nearby  # the result will be differentiated again
        self.needs: list[Node] = []
        self._unfoldings = 0

    def pull(self, term: Node, weight: Node) -> Node:
        """The gradient in x of <weight, term>, with the weight held still."""
        if self.x.symbol not in term.free:
            return zero(self.x.sort)
        require(term.sort.kind in ("real", "vector"), f"a {term.sort.kind} varies")
        if term is self.x:
            return weight
        if term.op == "sum":
            return self._sum(term, weight)
        parts = [self.pull(*part) for part in self._parts(term, weight)]
        kept = [part for part in parts if part is not zero(self.x.sort)]
        return reduce(lambda a, b: a + b, kept) if kept else zero(self.x.sort)

    def _moves(self, term: Node) -> bool:
        return self.x.symbol in term.free

    def _parts(self, term: Node, w: Node) -> list[tuple[Node, Node]]:
        """Arguments and their weights, whose gradients add up to the term's."""
        op, a, b = term.op, term.args[0], term.args[-1]
        if op in ("add", "sub"):
            return [(a, w), (b, w if op == "add" else -w)]
        if op == "neg":
            return [(a, -w)]
        if op == "mul" and a.sort.kind == "matrix":
            return [(a, w), (b, node("transpose", a) * w)]
        if op == "mul":
            factor, other = (a, b) if a.sort == REAL else (b, a)
            return [(factor, _dot(w, other)), (other, _times(factor, w))]
        if op == "div":
            self.needs += [node("!=", b, 0)] if self._moves(b) else []
            return [(a, w / b), (b, -_dot(w, a) / b**2)]
        if op == "inner":
            return [(a, _times(w, b)), (b, _times(w, a))]
        if op == "pow" and a.op == "norm" and rational(b) == 2:
            return [(a.args[0], 2 * w * a.args[0])]
        if op == "norm":
            self.needs.append(node(">", term, 0))
            return [(a, w / term * a)]
        if op in ARITY and op not in BINDERS:
            return self._scalar(term, w)
        if op == "integral":
            return self._integral(term, w)
        if op in SLOPES and not is_bare(self.setting, term):
            return self._inner_slope(term, w)
        require(op == "symbol" or op in SLOPES, f"no rule differentiates {op}")
        return self._unknown(term, w)

    def keep_inside(self, point: Node, domain: Node) -> None:
        """Ask for strict inequalities, between continuous terms, that put the point in the set."""
        facts, exact = membership(point, domain)
        for fact in (*exact, *facts):
            require(fact.op in ("<", "<=", ">", ">=", "!="), "the set is not plainly open")
            self.needs.append(node(fact.op if fact.op == "!=" else fact.op[0], *fact.args))
            for side in fact.args:
                self.pull(side, ONE)

    def _is_counting(self, power: Node) -> bool:
        """Whether the facts say that an exponent is a positive integer."""
        least = (f.args[1] for f in self.setting.facts if f.op == ">=" and f.args[0] is power)
        whole = node("integer", power) in self.setting.facts
        return whole and any((rational(bound) or 0) >= 1 for bound in least)

    def _scalar(self, term: Node, w: Node) -> list[tuple[Node, Node]]:
        """By the kernel's table of derivatives, and of where they are valid."""
        base, power = term.args[0], term.args[-1]
        if term.op == "pow" and self._is_counting(power):  # the base may then have any sign
            return [(base, _times(w, power * base ** (power - 1)))]
        values, found = dict(zip("uv", term.args, strict=False)), []
        known = {name: rational(arg) for name, arg in values.items()}
        shape = app(term.op, *(var(n) if c is None else num(c) for n, c in known.items()))
        for name, arg in values.items():
            if self._moves(arg):
                for kind, side in smoothness(shape, var(name)):
                    self.needs.append(node(kind, from_kernel(side, values), 0))
                found.append((arg, _times(w, from_kernel(derivative(shape, var(name)), values))))
        return found

    def _sum(self, term: Node, w: Node) -> Node:
        domain = term.args[2]
        require(
            is_finite(domain) and not self._moves(domain), "the sum is not over a fixed finite set"
        )
        found: list[Node] = []

        def each(k: Node) -> Node:
            outer, self.needs = self.needs, []
            slope = self.pull(at(term, k), w)
            found.append(node("mapping", node("and", *self.needs), k, domain))
            self.needs = outer
            return slope

        total = bind("sum", domain, each)
        self.needs.append(bind("forall", domain, lambda k: at(found[0], k)))
        return total

    def _integral(self, term: Node, w: Node) -> list[tuple[Node, Node]]:
        """The fundamental theorem, where the integrand is fixed, and continuous at a moving end."""
        body, t, limits = term.args
        require(limits.op == "between" and t.sort == REAL, "the integral is not between limits")
        require(t is self.x or not self._moves(body), "the integrand moves")
        found = []
        for end, sign in zip(limits.args, (-1, 1), strict=True):
            if self._moves(end):
                function = node("mapping", body, t, everything(REAL))
                self.needs += slope_of(
                    self.setting, node("derivative", function, end), nearby=True
                )[1]
                found.append((end, sign * _dot(w, at(term, end))))
        return found

    def _inner_slope(self, term: Node, w: Node) -> list[tuple[Node, Node]]:
        formula, needs = slope_of(self.setting, term, nearby=True)
        self.needs += needs
        # The formula is valid nearby if all that the needs speak of is continuous.
        self.pull(at(term.args[0], term.args[1]), ONE)
        self.pull(term.args[1], term.args[1])
        require(not self._moves(term.args[0].args[2]), "the function's domain moves")
        return [(formula, w)]

    def _unknown(self, term: Node, w: Node) -> list[tuple[Node, Node]]:
        if term.op == "symbol" and (found := definition_of(self.setting, term)):
            self._unfoldings += 1
            require(self._unfoldings < MAX_UNFOLDINGS, "the definitions go too deep")
            for arg, domain in found[1]:
                if self._moves(arg) or self._moves(domain):
                    self.keep_inside(arg, domain)
                    self.pull(arg, arg)  # for its needs: the definition may not mention it
                else:
                    self.needs.append(node("in", arg, domain))
            return [(found[0], w)]
        moving = [k for k, arg in enumerate(term.args) if self._moves(arg)]
        require(len(moving) == 1 and term.sort == REAL, "no rule differentiates this function")
        (place,), args = moving, term.args
        require(args[place].sort.kind in ("real", "vector"), "no rule differentiates this function")
        sort = term.symbol.arguments[place] if term.op == "symbol" else args[place].sort
        function = bind(
            "mapping",
            everything(sort),
            lambda y: rebuilt(term, (*args[:place], y, *args[place + 1 :])),
        )
        slope = node("derivative" if sort == REAL else "gradient", function, args[place])
        if not self.setting.is_differentiable(function):
            require(
                not self.nearby and _is_written(self.setting, slope), "it is not differentiable"
            )
        self.needs.append(node("has_value", slope))
        return [(args[place], _times(w, slope))]


def _is_written(setting: RewriteSite, slope: Node) -> bool:
    """Whether the claim itself speaks of this function's derivative, and so takes it to exist."""
    written = subterms(*setting.sequent.conclusions, *setting.sequent.hypotheses)
    functions = (renamed(t.args[0]) for t in written if t.op in SLOPES)
    return renamed(slope.args[0]) in functions


def is_bare(setting: RewriteSite, slope: Node) -> bool:
    """Whether this is just f'(p), f''(p), ... of an unknown f, which no rule makes plainer."""
    if slope.args[0].op != "mapping":
        return True
    body, x, _ = slope.args[0].args
    if not all(arg is x or x.symbol not in arg.free for arg in body.args) or x not in body.args:
        return False
    if body.op in SLOPES:
        return is_bare(setting, body)
    return body.op == "symbol" and definition_of(setting, body) is None


def slope_of(setting: RewriteSite, slope: Node, *, nearby: bool) -> tuple[Node, list[Node]]:
    """A formula for a derivative or a gradient, and the statements under which it is right."""
    function, point = slope.args
    require(function.op == "mapping", "the function has no formula")
    found: list[Node] = []

    def formula(x: Node) -> Node:
        chain = Differentiation(setting, x, nearby=nearby)
        value = chain.pull(at(function, x), ONE)
        chain.keep_inside(x, function.args[2])
        found.append(node("mapping", node("and", *chain.needs), x, everything(x.sort)))
        return value

    gradient = bind("mapping", everything(function.args[1].sort), formula)
    defined = [*conditions(point), *conditions(function.args[2]), *conditions(at(function, point))]
    needs = [at(found[0], point)]
    for condition in defined:
        inner = condition.args[0] if condition.op == "has_value" else condition
        if inner.op in SLOPES and not is_bare(setting, inner):  # it exists if the rules give it
            needs += slope_of(setting, inner, nearby=False)[1]
        else:
            needs.append(condition)
    return at(gradient, point), needs


def differentiate(setting: RewriteSite) -> Node:
    """A derivative or a gradient is what the chain rule gives.

    Premises: the function is defined at the point, which is inside its domain; each operation
    that varies is smooth there; and each unknown function is differentiable.
    """
    require(setting.target.op in SLOPES, "this is no derivative")
    require(not is_bare(setting, setting.target), "this derivative is as plain as it can be")
    formula, needs = slope_of(setting, setting.target, nearby=False)
    for need in dict.fromkeys(conjuncts(node("and", *needs))):
        setting.need_or_defer(need)
    setting.notes.append(f"{setting.target} = {formula}")
    return formula
