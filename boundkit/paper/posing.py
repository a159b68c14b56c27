"""From a link in its scope to the question that is asked of it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from boundkit.notation.expr import Expr, walk
from boundkit.notation.meaning.faults import Misread
from boundkit.notation.meaning.inference import learn
from boundkit.notation.meaning.members import plain_members, replacement
from boundkit.notation.meaning.reading import Reading, is_atom
from boundkit.notation.meaning.truths import has_order_term
from boundkit.notation.meaning.understood import understood
from boundkit.notation.meaning.vocabulary import ARRAYS, Vocabulary
from boundkit.notation.tree import heads
from boundkit.objects.nodes import TRUE, Node, Sequent, Symbol, subterms
from boundkit.objects.premises import core
from boundkit.objects.sorts import REAL, Kind
from boundkit.paper import signs
from boundkit.paper.assertions import Assertion
from boundkit.paper.atlas import Atlas
from boundkit.paper.chains import joined
from boundkit.paper.definitions import unfolded, written_out
from boundkit.paper.entries import with_entries
from boundkit.paper.finiteness import possibly_infinite
from boundkit.paper.memberships import in_their_domains
from boundkit.paper.premise_choice import choose, in_doubt, is_other_case
from boundkit.paper.premises import Premise, PremisePool
from boundkit.paper.questions import Link, Origin, Question
from boundkit.paper.relevance import relevant
from boundkit.paper.scoped_sentence import Posed

_ARROWS = ("→", r"\downarrow", r"\uparrow", r"\searrow", r"\nearrow")
_REAL_ENDS = ("x", "y", "z")  # a sum over n <= x does not make x an integer


def pose(
    setting: PremisePool,
    atlas: Atlas,
    posed: Posed,
    cited: Sequence[Assertion],
    stated: Sequence[Assertion] | None,
) -> Link:
    """`stated` has the hypotheses of the link's theorem; it is `None` if some were not read."""
    link = posed.fact
    setting = _fitting(setting, link.expr)
    unposed = Link(
        link.place, link.quote, caveat=link.caveat, formula=atlas.number(link.expr.args[1].start)
    )
    try:
        stated_link = _with_its_limit(setting, link)
        # A link that could not be read is read again, for the cause.
        truth = setting.truth(stated_link) or written_out(setting.reading.truth(stated_link))
    except Misread as fault:
        return replace(unposed, cause=str(fault))
    except RecursionError:
        return replace(unposed, cause="the formula is nested too deeply")
    if truth is TRUE:
        return replace(unposed, cause="it says only what kind of thing a letter is")
    candidates = choose(setting, link, truth, cited, posed.reasons)
    premises, tied, plain, question = _assembled(setting, link, truth, candidates)
    infinite = possibly_infinite(setting, link, tied)
    question = replace(
        question,
        asserted=posed.asserted and not any(is_other_case(setting, f, link) for f in link.context),
        in_chain=posed.in_chain,
        up_to_constant="~" in link.expr.args[1].text,
        natural_logarithms=tuple(plain[tied[t]] for t in _logarithms(setting.reading, tied)),
        decimals=_decimals(link.expr),
        infinite=tuple((plain[tied[t]], is_signed) for t, is_signed in infinite.items()),
        self_contained=stated is not None
        and _is_self_contained(setting, link, truth, candidates, stated),
        stated_by_user=not (link.hedged or link.caveat)
        and _is_stated_by_user(setting, truth, candidates),
    )
    if question.asserted and (doubted := in_doubt(setting, link, candidates)):
        more, *_, wider = _assembled(setting, link, truth, [*candidates, *doubted])
        if {premise.fact for premise in more} & {premise.fact for premise in doubted}:
            question = replace(question, with_doubted=wider)
    printed = setting.reading.printed
    notes = _notes(setting.reading, link.expr, truth, atlas)
    if tied[truth] is not truth:
        notes.append("an index with no range is taken to run over the entries of its vector")
    parts = set(subterms(truth))
    shown = (t for t in tied if t in printed and (t.op == "symbol" or t in parts))
    return replace(
        unposed,
        question=question,
        sources=[*map(_sources, premises), *[()] * (len(question.premises) - len(premises))],
        spellings={plain[tied[t]]: quote for t in shown if (quote := atlas.quote(printed[t]))},
        notes=notes,
    )


class _Assembled(NamedTuple):
    premises: Sequence[Premise]  # those that are relevant
    tied: Mapping[Node, Node]  # each term, with its vectors tied to their entries
    plain: Mapping[Node, Node]  # each of those, with plain names
    question: Question


def _assembled(
    setting: PremisePool, link: Assertion, truth: Node, candidates: Sequence[Premise]
) -> _Assembled:
    """The link with its relevant premises, and with those that go without saying."""
    inside = in_their_domains(setting.reading, link.expr, truth)
    premises = relevant(truth, joined(truth, candidates), inside)
    truths = [premise.truth for premise in premises]
    truths += [
        t
        for t in inside
        if t not in truths and any(core(t).args[1] in subterms(p) for p in (truth, *truths))
    ]
    tied = with_entries(Sequent((truth,), tuple(truths)))
    whole = understood(Sequent((tied[truth],), tuple(tied[t] for t in truths)))
    implied = (h for h in whole.hypotheses[len(truths) :] if str(h.args[0]) not in _REAL_ENDS)
    whole = Sequent(whole.conclusions, (*whole.hypotheses[: len(truths)], *implied))
    plain = replacement(whole, _plain_names(setting.reading, whole))
    roles = [p.fact.opener if p.fact.role == "assumed" else p.fact.role for p in premises]
    roles += ["understood"] * (len(whole.hypotheses) - len(premises))
    sequent = Sequent((plain[tied[truth]],), tuple(plain[h] for h in whole.hypotheses))
    question = Question(
        link=sequent.conclusions[0],
        premises=sequent.hypotheses,
        roles=tuple(roles),
        distant=frozenset(n for n, premise in enumerate(premises) if not premise.near),
        unchecked=frozenset(n for n, premise in enumerate(premises) if premise.unchecked),
        parameters=signs.parameters(sequent, roles),
        signs=signs.customary_signs(sequent, roles),
    )
    return _Assembled(premises, tied, plain, question)


def _fitting(setting: PremisePool, link: Expr) -> PremisePool:
    """With the sorts that the link itself shows, if it makes less sense with those of its passage.

    One general case, or one misprint, should not cost every link round it. A matrix stays one.
    """
    if not (faults := _faults(setting, link)):
        return setting
    vocabulary = setting.reading.vocabulary
    keys = {key for inner in walk(link) if (key := vocabulary.key(inner))}
    kept: dict[str, Kind] = {
        key: kind for key in keys if (kind := vocabulary.known(key)) in ("matrix", "point")
    }
    kept |= {key: "set" for key in keys if vocabulary.kinds.get(key) == "set" and "(" not in key}
    if any(inner.text == "cross" for inner in walk(link)):  # of two vectors, it does not commute
        kept |= {key: "vector" for key in keys if vocabulary.known(key) == "vector"}
    local = Vocabulary(kinds=dict(kept), indexed_above=vocabulary.indexed_above)
    learn(local, [link], [])
    kinds: dict[str, Kind] = {key: local.known(key) or "real" for key in sorted(keys)}
    changed = {
        key: kind for key, kind in kinds.items() if kind != (vocabulary.known(key) or "real")
    }
    other = setting.with_kinds(changed) if changed else setting
    return other if _faults(other, link) < faults else setting


def _faults(setting: PremisePool, link: Expr) -> int:
    """The size of what is left unread."""
    if (truth := setting.truth(link)) is None:
        return link.end - link.start
    printed = setting.reading.printed
    atoms = (t for t in subterms(truth) if t.op == "symbol" and is_atom(t.symbol) and t in printed)
    return sum(printed[atom].end - printed[atom].start for atom in atoms)


def _with_its_limit(setting: PremisePool, link: Assertion) -> Expr:
    """A link with an O(...) needs an "as n -> oo" on one of its letters."""
    left, sign, *rest = link.expr.args
    if "~" in sign.text:
        return link.expr.with_args(left, Expr("sign", sign.text.replace("~", "=")), *rest)
    if not has_order_term(link.expr):
        return link.expr
    for fact in (*link.conditions, *setting.scope.hypotheses()):
        expr = fact.expr
        if (
            expr.kind == "chain"
            and expr.args[1].text in _ARROWS
            and expr.args[0].letters & link.expr.letters
        ):
            return Expr("tending", "", (link.expr, expr))
    return link.expr


def _sources(premise: Premise) -> list[Origin]:
    def source(fact: Assertion) -> Origin:
        in_words = premise.unchecked or fact.hedged
        caveat = fact.caveat or ("under conditions in words" if in_words else "")
        return Origin(fact.place, fact.quote, fact.role, fact.step, caveat)

    return [source(fact) for fact in (premise.fact, *premise.through)]


def _plain_names(reading: Reading, sequent: Sequent) -> dict[Node, Node]:
    """Variables for the atoms and members of sequences that need not be functions here."""
    symbols = [
        t.symbol for t in subterms(*sequent.conclusions, *sequent.hypotheses) if t.op == "symbol"
    ]
    atoms = dict.fromkeys(symbol for symbol in symbols if is_atom(symbol))
    equated = {
        side for h in sequent.hypotheses if h.op == "=" for side in h.args if side.is_variable
    }
    # If i = j is known, then so is x_i = x_j, which two plain names would forget.
    tied = {
        t.symbol
        for t in subterms(*sequent.conclusions, *sequent.hypotheses)
        if t.op == "symbol" and equated.intersection(t.args)
    }
    return plain_members(sequent, (reading.sequences - tied) | set(atoms), letters=True)


def _is_self_contained(
    setting: PremisePool,
    link: Assertion,
    truth: Node,
    premises: Sequence[Premise],
    stated: Sequence[Assertion],
) -> bool:
    """Whether the link's sentence or theorem says all that there is to know of its letters."""
    own = [*stated, *link.conditions]
    if link.hedged or link.caveat or any(f.hedged or _is_unread(setting, f) for f in own):
        return False
    open_cases = [f for f in link.context if f.is_supposition and f not in own]
    if any(f.vague or setting.truth(f.expr) is None for f in open_cases):
        return False
    definitions = [p.truth for p in premises if p.fact.role == "definition" and p.near]
    bare = unfolded(truth, definitions)
    if any(is_atom(s) or (s.arguments and s not in setting.reading.sequences) for s in bare.free):
        return False
    kinds = setting.reading.vocabulary.kinds
    if any(s.sort == REAL and kinds.get(s.name) in ARRAYS for s in bare.free):
        return False  # what is said of a vector was not read as a range of its entries
    ranged = {
        stem.rstrip("_"): fact
        for fact in own
        if fact.role != "definition" and (fact.says_something or fact.opener == "for")
        for stem in fact.subjects
    }
    if not all(symbol.name in ranged for symbol in bare.free):
        return False
    described = {
        stem.rstrip("_") for fact in (*own, *link.context) if fact.vague for stem in fact.subjects
    }
    if described.isdisjoint(symbol.name for symbol in bare.free):
        return True
    # Words may tie such letters together, but hardly so as to equate two formulas in them.
    if truth.op != "=" or any(side.op == "symbol" or not side.free for side in truth.args):
        return False
    if any(fact.opener == "some" for fact in own):
        return False
    left, right = (side.free for side in truth.args)
    return left <= right or right <= left


def _is_unread(setting: PremisePool, fact: Assertion) -> bool:
    is_limit = fact.expr.kind == "chain" and fact.expr.args[1].text in _ARROWS
    return fact.says_something and not is_limit and setting.truth(fact.expr) is None


def _is_stated_by_user(setting: PremisePool, truth: Node, premises: Sequence[Premise]) -> bool:
    definitions = [p.truth for p in premises if p.fact.role == "assumed" and p.fact.opener == "let"]
    stems = {stem.rstrip("_") for fact in setting.assumed for stem in fact.stems}
    bare = unfolded(truth, definitions)
    plain = all(
        t.op != "symbol"
        or (
            not is_atom(t.symbol)
            and (not t.args or (t.symbol in setting.reading.sequences and t.free <= bare.free))
        )
        for t in subterms(bare)
    )
    return plain and all(symbol.name in stems and symbol.sort == REAL for symbol in bare.free)


def _logarithms(reading: Reading, terms: Iterable[Node]) -> tuple[Node, ...]:
    r"""Those printed as \log, with no base stated."""
    found = []
    for term in terms:
        printed = reading.printed.get(term) if term.op == "log" else None
        if term.op == "log" and not (
            printed and printed.kind == "call" and heads.spelled(printed.args[0]) == "ln"
        ):
            found.append(term)
    return () if reading.vocabulary.log_base else tuple(found)


def _decimals(link: Expr) -> int | None:
    """The digits after the point of the shortest decimal in an equation."""
    digits = [
        len(found[1])
        for e in walk(link)
        if e.kind == "number" and (found := re.search(r"\.(\d+)", e.text))
    ]
    if any(side.kind == "postfix" and side.text == "%" for side in link.args):
        digits = [min(digits, default=0) + 2]  # of a percentage
    return min(digits) if digits and link.args[1].text == "=" else None


def _notes(reading: Reading, link: Expr, truth: Node, atlas: Atlas) -> list[str]:
    """What the reading took for granted."""
    vocabulary, notes = reading.vocabulary, []
    parts, computed_with = list(subterms(truth)), set(_outside_indices(truth, reading.sequences))
    reals = {
        t.symbol: atlas.quote(reading.printed[t]) if t in reading.printed else t.symbol.name
        for t in parts
        if t.op == "symbol"
        and t in computed_with
        and t.sort == REAL
        and t.symbol in truth.free
        and not _said(vocabulary.kinds, t.symbol)
    }
    if names := ", ".join(filter(None, reals.values())):
        notes.append(f"taken to be real: {names}")
    if any(t.op == "norm" and t.args[0].sort.kind == "vector" for t in parts):
        notes.append("a norm with no subscript is taken to be Euclidean")
    if any(expr in reading.implied for expr in walk(link)):
        notes.append("a sum with no range is taken to run as the others over its index do")
    return notes


def _outside_indices(term: Node, sequences: Collection[Symbol]) -> Iterator[Node]:
    """The subterms, but for those of subscripts, which may be only a name as in T_{in}."""
    if not (term.op == "symbol" and term.symbol in sequences):
        for arg in term.args:
            yield from _outside_indices(arg, sequences)
    yield term


def _said(kinds: Collection[str], symbol: Symbol) -> bool:
    return is_atom(symbol) or any(f"{symbol.name}{end}" in kinds for end in ("", "_", "()", "_()"))
