"""Derivatives, and the conditions under which they mean what they should."""

from __future__ import annotations

from functools import lru_cache

from boundkit.kernel.errors import Rejected, require
from boundkit.kernel.functions import FUNCTIONS, log
from boundkit.kernel.goals import Prop, defined
from boundkit.kernel.linear import rational
from boundkit.kernel.terms import BINDERS, ONE, ZERO, Term, app, num, substitute, subterms

# These three drop zeros and ones. Certificates depend on the shape that they give a derivative.


def _plus(a: Term, b: Term) -> Term:
    if a is ZERO:
        return b
    return a if b is ZERO else a + b


def _minus(a: Term, b: Term) -> Term:
    if b is ZERO:
        return a
    return -b if a is ZERO else a - b


def _times(a: Term, b: Term) -> Term:
    if ZERO in (a, b):
        return ZERO
    if a is ONE:
        return b
    return a if b is ONE else a * b


def _chain_rule(term: Term, x: Term) -> Term:
    total = ZERO
    for partial, argument in zip(FUNCTIONS[term.op].partials, term.args, strict=True):
        if x.name in argument.free:
            if partial is None:
                raise Rejected(f"{term.op} has no derivative here")
            total = _plus(total, _times(partial(*term.args), derivative(argument, x)))
    return total


def body_at(binder: Term, point: Term) -> Term:
    return substitute(binder.args[0], {binder.args[1].name: point})


def _moving_limits(binder: Term, x: Term) -> list[Term]:
    body, index, low, high = binder.args
    fixed_body = x is index or x.name not in body.free
    require(binder.op == "integral" and fixed_body, "a parameter of a binder may make it jump")
    return [limit for limit in (low, high) if x.name in limit.free]


@lru_cache(maxsize=20_000)
def derivative(term: Term, x: Term) -> Term:
    """The derivative in x, at points where the term is defined and `smoothness` holds."""
    if x.name not in term.free:
        return ZERO
    op = term.op
    if op == "var":
        return ONE
    if op in BINDERS:
        _moving_limits(term, x)
        low, high = (
            _times(body_at(term, t), derivative(t, x)) if x.name in t.free else ZERO
            for t in term.args[2:]
        )
        return _minus(high, low)
    if op in FUNCTIONS:
        return _chain_rule(term, x)
    if op == "neg":
        return _minus(ZERO, derivative(term.args[0], x))
    a, b = term.args
    da, db = derivative(a, x), derivative(b, x)
    if op in ("add", "sub"):
        return _plus(da, db) if op == "add" else _minus(da, db)
    if op == "mul":
        return _plus(_times(da, b), _times(a, db))
    if op == "div":
        return da / b if db is ZERO else _minus(da, _times(term, db)) / b
    if op == "pow" and (power := rational(b)) is not None:
        lowered = a if power == 2 else a ** num(power - 1)
        return _times(_times(num(power), lowered), da) if power else ZERO
    if op == "pow":
        return _times(term, _plus(_times(db, log(a)), _times(b / a, da)))
    if op in ("min", "max"):
        kink = _times((a - b) / app("abs", a - b), _minus(da, db))
        return (_plus if op == "max" else _minus)(_plus(da, db), kink) / 2
    raise Rejected(f"{op} has no derivative here")


@lru_cache(maxsize=20_000)
def smoothness(term: Term, x: Term) -> tuple[Prop, ...]:
    """Where the term is defined and these hold, it is analytic in x on a neighbourhood.

    Each is an open condition on a term that the earlier ones make continuous.
    """
    needs: list[Prop] = []
    for t in subterms(term):
        if x.name not in t.free or t.op in ("var", "neg", "add", "sub", "mul"):
            continue
        if t.op in BINDERS:
            for limit in _moving_limits(t, x):
                needs += [*smoothness(body_at(t, limit), x), defined(body_at(t, limit))]
        elif t.op == "div":
            needs.append(Prop("!=", t.args[1]))
        elif t.op in ("min", "max"):
            needs.append(Prop("!=", t.args[0] - t.args[1]))
        elif t.op == "pow":
            power = rational(t.args[1])
            if power is None or power.denominator != 1:
                needs.append(Prop(">", t.args[0]))
            elif power < 0:
                needs.append(Prop("!=", t.args[0]))
        else:
            f = FUNCTIONS[t.op]
            require(not f.jumps, f"{t.op} is not smooth")
            require(not (f.order and x.name in t.args[0].free), "an order must be fixed")
            needs += f.smooth(*t.args)
    return tuple(dict.fromkeys(needs))


def continuity(term: Term, x: Term) -> list[Prop]:
    """Where the term is defined and these hold, it is continuous in x within its domain."""
    needs: list[Prop] = []
    for t in subterms(term):
        if x.name not in t.free:
            continue
        require(t.op not in FUNCTIONS or not FUNCTIONS[t.op].jumps, f"{t.op} may jump")
        if t.op in BINDERS:
            needs += smoothness(t, x)
        elif t.op == "pow" and x.name in t.args[1].free:
            needs.append(Prop(">", t.args[0]))  # 0^0 is defined, but no limit
    return needs
