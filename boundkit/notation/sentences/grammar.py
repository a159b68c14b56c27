"""The grammar of statements and of sentences. The patterns are those of `parsing`.

A `clause` is what can be claimed, and a `remark` is what can be supposed. With their ranges and
connectives, they make a `statement` and an `assumption`. The value of each is a tree of `logic`.
A `lead` stands before one, and a `limit` after it; their values are lists of conditions.
"""

from __future__ import annotations

from functools import partial

from boundkit.notation.expr import Expr, relation, spanning
from boundkit.notation.sentences import joining, phrase_actions
from boundkit.notation.sentences.logic import (
    NOTHING,
    both,
    condition,
    described,
    implication,
    joined,
    said_of,
    under,
)
from boundkit.notation.sentences.noun_phrases import GRAMMAR
from boundkit.notation.sentences.terminals import add

__all__ = ["GRAMMAR"]  # with the rules of this module added

# Words that join or frame statements, and have no value.
add(
    "if",
    "if [ , ] ( in addition | moreover | furthermore | also | additionally | further ) [ , ]",
    "if | !( TENDING ) when | whenever | provided [ that ] | ( as | so ) long as | once",
    "assuming [ that ] | as soon as | under the ( assumption/s | condition/s | constraint/s )"
    " [ that ] | subject to",
    "in the case [ that | where | when ]",
)
add("iff", "iff | if and only if | ( exactly | precisely ) when")
add("whereas", "[ , | ; ] ( and | while | whereas | but ) | ;")
add(
    "hence",
    "hence | thus | therefore | so | consequently | in particular | moreover | furthermore",
    "also | in addition | as a ( result | consequence ) | equivalently | or equivalently | i.e.",
    "that is | in other words | which ( implies | gives | means ) [ that ] | similarly | likewise",
)
add("holds", "[ always | also ] ( hold/s [ true ] | BE ( true | valid | satisfied ) )")
add("tag", "'(' ( i | ii | iii | iv | a | b | c | d | DIGITS ) ')'")
add(
    "theorem",
    "[ the | a ] ( cauchy schwarz | [ reverse ] triangle | am gm | union bound | young | hölder"
    " | jensen | markov | chebyshev | minkowski | bernoulli | weyl | pythagoras | pythagorean"
    " | linearity [ of expectation ] | telescoping"
    " | ( tower | chain | product ) ( rule | property ) | [ strong ] convexity | concavity"
    " | smoothness | independence | induction ) [ inequality | theorem ]",
)
add("reason", "( by | using | applying ) THEOREM [ of ( the LABELS | TERM ) ]")
add(
    "we_have",
    "we [ always | also | then | must | necessarily ] ( have | get | obtain ) [ that ]",
    "( show | prove ) that | one [ always | then ] has [ that ] | there holds"
    " | it [ always ] holds [ that ] | we can write",
    "( we | one ) [ can ] ( conclude/s | deduce/s | see/s | check | show | verify | know ) that",
    "it ( follows | is [ always ] ( true | the case ) | can be ( shown | seen | checked ) ) that",
    "it ( is [ well ] known | is easy to ( see | check | show | verify ) | must ( hold | be ) )"
    " that",
    "( differentiating | expanding | rearranging | summing | a direct computation ) gives",
    "THEOREM ( gives | yields | implies | shows | says | states ) [ that ]",
)
add(
    "following",
    "the following [ two | three ] [ [ LABELS ]"
    " ( [ chain of ] inequalities | inequality | bound/s | identity | identities | estimate/s"
    " | relation/s | equality | statement/s | decomposition ) ]",
)
add("here_is", "WE_HAVE [ FOLLOWING ] | FOLLOWING HOLDS")
add(
    "setting",
    "( with | for ) ( this | these | the above ) ( choice/s | notation | definition/s )",
    "under ( this | these | the above ) ( assumption/s | condition/s | hypotheses )"
    " | in ( this | that ) ( case | setting )",
)
add(
    "then",
    "[ , | : | ; ] [ then [ also | , ] ] [ SETTING [ , ] ] [ REASON [ , ] ] [ HERE_IS [ , | : ] ]",
)

# Ranges, and other conditions. A list of them has the outermost first.
add("ranged", "<noun_phrase>", {"<relation> [ <modifiers> ]": phrase_actions.bounded})
add(
    "quantifier",
    {
        "EVERY [ given | fixed ] | arbitrary": lambda: "all",
        "some | at least one": lambda: "some",
        "a | an | the": lambda: "given",
    },
)
add("also_a_range", "and | , [ and ] &( RANGE | KIND | TERM )")
# In "for every positive x <= y" only x is positive; after "for all", both are.
add(
    "first_range",
    {
        "&( every | each | a | an ) <quantifier> <adjectives> <name>": lambda word, kind, e: (
            word,
            phrase_actions.of_kind(kind, e),
        ),
        "[ <quantifier> ] <ranged>": lambda word, e: (word or "bare", e),
    },
)
add(
    "next_range",
    {
        "ALSO [ for ] <quantifier> <ranged>": lambda word, e: (word, e),
        "ALSO_A_RANGE <ranged> !( for | PREDICATE )": lambda e: ("and", e),
    },
)
add("ranges", {"<first_range> { <next_range> }": lambda a, rest: joining.ranges(a, *rest)})
add(
    "tending",
    {
        "( as | when | in the limit [ as | of ] ) <arrow>": partial(condition, "as"),
        "( as | when ) <names> ( ( tends | goes ) to | approaches ) <value>": lambda x, to: (
            condition("as", relation(x, "→", to))
        ),
        "( near | around ) <definition>": lambda e: condition(
            "as", relation(e.args[0], "→", e.args[2])
        ),
        "as <names> grows [ without bound ]": lambda x: condition(
            "as", relation(x, "→", Expr("sign", "∞"))
        ),
    },
)
add(
    "surely",
    "almost surely | a.s. | ( with probability | w.p. ) ONE | pointwise | everywhere",
)
add(
    "entrywise",
    {"componentwise | entrywise | coordinatewise | elementwise": partial(condition, "entrywise")},
)
add(
    "likely",
    {
        "<with_probability>": partial(condition, "likely"),
        "with &( positive | nonzero ) <adjective> probability": partial(condition, "likely"),
    },
)
add(
    "limit",
    "[ , ] ( for | AT | regardless of | irrespective of ) <ranges> | <steps>"
    " | '(' for <ranges> ')'",
    {
        "[ , ] ( SURELY | REASON | as well | too ) | '(' REASON ')'": list,
        "[ , ] ( [ asymptotically [ , ] ] <tending> | <likely> | <entrywise> )": lambda e: [e],
        "'(' <range> ')'": lambda e: joining.ranges(("bare", phrase_actions.bounded(e))),
        ", <range> !( PREDICATE | COMPLEMENT | for )": lambda e: joining.ranges(
            ("comma", phrase_actions.bounded(e))
        ),
        "[ , ] uniformly ( in | over | for ) <ranges>": lambda ranges: [
            condition("uniformly", *e.args[1:]) for e in ranges
        ],
        "[ , ] !( assuming ) IF !( ONE_CASE ) <assumption> | [ , ] IF <one_case>": lambda e: [
            condition("if", e)
        ],
        "[ , ] ( unless | except ( when | if | for | at ) ) <assumption>": joining.exception,
        "[ , ] ( where | with | in which | assuming [ that ] ) <assumption>"
        " | '(' where <assumption> ')'": lambda e: [condition("given", e)],
        "( on | throughout ) <region>": lambda e: [condition("throughout", e)],
    },
)
# What the formula after it is about.
add(
    "topic",
    "!( the ( step size | stepsize | learning rate ) ) ( the | its | their ) LABELS"
    " [ of ( TERM | the LABELS ) ] ( satisfies | satisfy | obey/s | admit/s | reads | becomes"
    " | decomposes as | can be [ upper | lower ] ( written | bounded | expressed | decomposed )"
    " ( as | by ) | is ( given by | bounded ( as | by ) ) | takes the form | is )"
    " [ FORMULA_NOUN | follows ] [ : ]",
)
add("one_case", "<remark> &( WHEREAS CLAUSE [ , ] IF )")
add("at", "( at | in ) &( EVERY | some )")
add("steps", {"after <names> ( iterations | steps | rounds )": joining.after_steps})
add(
    "lead",
    "( for | given | AT ) <ranges> | <steps>",
    {"unless <assumption> &( , )": joining.exception},
    {"SURELY": list, "<tending> | <likely> | <entrywise>": lambda e: [e]},
)

add(
    "clause",
    "[ FORMULA_NOUN ] <relation> [ HOLDS ]",
    {
        "we [ can | may ] [ upper ] bound <value> [ from above ] by <bound>": said_of,
        "we [ can | may ] lower bound <value> by <value>": lambda e, low: said_of(
            e, described(">=", low)
        ),
        "it holds <likely> that <clause_list>": lambda chance, e: joining.led([chance], e),
        "the ( equation | inequality ) <relation> has no [ real ] solution/s": joining.unsolvable,
        "TOPIC <relation>": lambda e: under([condition("topic")], e),
        "both <relation> and <relation> HOLDS": both,
        "<ordered> &( BE [ COUNT ] [ ADJECTIVES ] !( ONE_NOUN ) NOUN ) <predicates>": lambda e, d: (
            said_of(phrase_actions.all_ordered(e), d)
        ),
        "<name_list> !( is | has | satisfies | BE ( a | an ) ) <predicates>": said_of,
        "!( NAME ( AND | , ) ALIKE ) <things> <predicates>": said_of,
        "( at least one | one | some ) of <things> <predicate>": lambda things, d: said_of(
            things, phrase_actions.of_some(d)
        ),
        "[ either ] <term> or <term> <predicate>": lambda a, b, d: phrase_actions.alternatives(
            said_of(a, d), said_of(b, d)
        ),
        "not ( all | both ) [ of ] <things> <predicate>": lambda things, d: said_of(
            things, phrase_actions.not_all(d)
        ),
        "( none | neither ) of <things> <predicate>": lambda things, d: said_of(
            things, phrase_actions.denied(d)
        ),
        "there ( is | are | exist/s ) [ a | an | some ] <ranged>": joining.existence,
        "there ( ( is | are | exist/s ) no | ( does | do ) not exist [ a | an | any ] ) <ranged>": (
            joining.absence
        ),
    },
)
add(
    "gloss",
    "( of | for | at | from | by | to | after | between )"
    " ( <things> | [ a | an | the | one ] LABELS )",
)
add("method", "[ stochastic | projected | online ] gradient ( descent | ascent ) | sgd | update/s")
# What is supposed may leave out its verb, as in "and $A$ an event".
add(
    "remark",
    "<clause>",
    {
        "<name_list> !( a | an | VALUE !( - ) | LIKELY | on | throughout ) <complements>": said_of,
        "<value> &( a | an | the | ITS | ADJECTIVE | COMPARISON ) <complements>": said_of,
        "( a | an | any | the | some | !( set ) &( KIND | two | three | TERM KIND ) )"
        " <noun_phrase>": (lambda thing: said_of(thing, NOTHING)),
        "the &( step | stepsize | learning ) <one_kind> ( satisfies | is | is chosen such that )"
        " &( NAMING ) <name>": lambda kind, e: said_of(phrase_actions.of_kind(kind, e), NOTHING),
        "&( TERM ) <names> and &( NAMING ) <alike>": phrase_actions.shared,
        "all [ the | of the ] expectations [ involved ] ( exist | are finite )": lambda: NOTHING,
        "<definition> [ BE | , ] ( ( the | its | their | one step of ) LABELS | obtained )"
        " { <gloss> } [ <modifiers> ]": phrase_actions.glossed,
        "( the LABELS | METHOD ) [ as | by ] <definition> [ <modifiers> ]": lambda e, more: (
            phrase_actions.glossed(e, [], more)
        ),
    },
)
# Claims and hypotheses are joined in the same ways.
for _whole, _part in (("statement", "clause"), ("assumption", "remark")):
    _list, _for, _if = f"<{_part}_list>", f"<{_whole}_for>", f"<{_whole}_if>"
    _plain = f"<{_part}_plain>"
    add(f"{_part}_limited", {f"[ TAG ] <{_part}> {{ <limit> }}": joining.Limited})
    add(
        f"{_part}_any", _list, {f"[ either ] {_list} [ , ] or {_list}": phrase_actions.alternatives}
    )
    add(
        f"{_part}_plain",
        f"<{_part}_any>",
        {
            f"<remark_any> ( ( implies | imply ) [ that ] | only ( if | when ) ) <{_part}_any>": (
                joining.implying
            ),
            "<remark_any> [ , ] IFF <remark_any>": joining.equivalence,
        },
    )
    add(
        f"{_whole}_if",
        {
            f"IF <assumptions> &( [ , ] ( then | HERE_IS ) ) THEN ( {_for} | {_plain} )": (
                joining.implying
            ),
            f"IF <assumption> ( , | : ) ( {_for} | {_plain} )": joining.implying_unmarked,
        },
    )
    add(f"{_whole}_ifs", {f"{_if} {{ WHEREAS {_if} }}": joined})
    add(f"{_whole}_for", {f"<lead> THEN ( {_for} | {_plain} | <{_whole}_ifs> )": joining.led})
    add(
        _whole,
        f"{_plain} | <{_whole}_ifs>",
        {
            f"{_for} {{ WHEREAS {_for} }}": joined,
            f"{_plain} AND [ that ] [ , ] ( {_for} | {_if} )": both,
        },
    )
add("remark_plain", "&( the | its | their ) PARAPHRASE <assumptions>")
add(
    "remark_list",
    {
        "<remark_limited> { <next_remark> }": lambda a, b: joining.conjunction(a, *b),
        "<remark_limited> , <remark_limited> { , <remark_limited> } , and <remark_limited>": (
            lambda a, b, rest, last: joining.conjunction(a, b, *rest, last)
        ),
    },
)
# Within a claim, ", and" before a relation ends the conditions, and leads to another claim.
add(
    "next_remark",
    "( and [ that ] | , | , and ( &( RANGE | DEFINITION ) | !( RELATION ) ) ) <remark_limited>",
)
add("assumptions", {"<assumption> { ( ( , | ; ) and | ; ) [ that ] <assumption> }": joined})
add("clause_list", {"<clause_limited> { <next_claim> }": lambda a, b: joining.claims(a, *b)})
add(
    "next_claim",
    "( WHEREAS [ , ] [ HENCE [ , ] ] | , HENCE [ , ] | [ , ] &( TAG ) ) [ WE_HAVE ]"
    " <clause_limited>",
    ", <clause_limited> &( ALSO CLAUSE )",
)
add("inequality", "( the | this ) ( inequality | bound )")
add(
    "equality",
    {
        "( with equality | equality ( holds | is ( attained | achieved ) ) | it is an equality"
        " | INEQUALITY is ( tight | an equality ) ) [ throughout ] <equality_case>": lambda e: e,
        "( INEQUALITY is strict | with strict inequality ) ( unless | except ( when | at ) )"
        " <assumption>": lambda e: ("only", e),
        "( INEQUALITY is strict | with strict inequality ) ( if | when | whenever | for )"
        " <assumption>": lambda e: ("strict", e),
    },
)
add(
    "equality_case",
    {
        "( IFF | ( exactly | precisely ) ( at | for ) ) <assumption>": lambda e: ("iff", e),
        "only ( if | when | at | for ) <assumption>": lambda e: ("only", e),
        "( if | when | whenever | at | for ) <assumption>": lambda e: ("if", e),
    },
)
add(
    "clause_plain",
    {
        "<clause_list> [ , | ; ] [ and ] <equality>": joining.with_equality,
        "FOLLOWING HOLDS <limit> : <statement>": under,
        "&( the | its | their ) PARAPHRASE <statement>": partial(under, [condition("topic")]),
        "[ in order ] to ( have | ensure | guarantee | get ) [ that ] <clause_list> [ , ] it"
        " ( suffices | is ( enough | sufficient ) ) ( that | to ( have | take | choose | set ) )"
        " <assumption>": lambda effect, cause: implication(cause, effect),
        "a sufficient condition for <clause_list> [ to hold ] is [ that ] <assumption>": (
            lambda effect, cause: implication(cause, effect)
        ),
        "a necessary condition for <remark_list> [ to hold ] is [ that ] <clause_list>": (
            implication
        ),
        "so ( is | are | does | do ) <things>": lambda e: spanning("likewise", "", [e]),
    },
)

# The value of a sentence is a list of its parts, each a role and a statement.
add(
    "definitions",
    "( let | define | set | put | write | denote ) [ also | further | recursively | inductively ]"
    " <assumptions>",
    "GERUND <assumptions> | ( write | writing ) <definition> for the LABELS",
    "( fix | given | consider | take | choose | pick | here [ , ]"
    " | [ suppose [ that ] ] we are given ) ( <assumptions> | <names> )",
    {
        "( choose | pick | take | fix ) <things> so that <assumptions>": said_of,
        "denote by <value> <complements> | write <value> for <complements>": said_of,
        "define <things> ( by | as | via ) <assumption>": said_of,
        "denote <complement> by <value>": lambda d, thing: said_of(thing, d),
    },
)
add(
    "supposing",
    {
        "<definitions>": lambda e: ("let", e),
        "( suppose | assume | assuming ) [ also | further | moreover | in addition | additionally ]"
        " [ that ] [ , ] [ WE_HAVE ] <assumptions>": lambda e: ("suppose", e),
        "<lead> [ , ] <supposing>": joining.led_supposition,
    },
)
add(
    "gerund",
    "letting | defining | setting | putting | writing | denoting | taking | choosing",
    "with &( DEFINITION )",
)
add("further", "( now | further | furthermore | moreover | also | in addition | finally ) [ , ]")
add(
    "supposings",
    {"[ FURTHER ] [ we ] <supposing> { ALSO [ we ] <supposing> }": lambda a, b: [a, *b]},
)
add(
    "asking",
    "( show | prove | verify | check | we claim | is it true ) [ that | : ]",
    "( recall | note | notice | observe ) that",
)
add(
    "heading",
    "( lemma | theorem | proposition | corollary | claim | fact | exercise ) [ DIGITS ]"
    " [ '(' { LABEL | THEOREM | of | and | the | , } ')' ]",
)
add(
    "claim",
    {
        "<statement>": lambda e: ("stated", e),
        "[ ASKING ] [ asymptotically [ , ] ] THEN <statement>": lambda e: ("then", e),
        "[ HENCE [ , ] ] <equality>": lambda case: (f"equality {case[0]}", case[1]),
        "HENCE THEN <statement>": lambda e: ("moreover", e),
    },
)
add(
    "sentence",
    {
        "HEADING": list,
        "[ HEADING [ : ] ] <supposings> [ , | ; ] [ and ] &( then | WE_HAVE | ASKING ) <claim>": (
            lambda parts, claim: [*parts, claim]
        ),
        "[ HEADING [ : ] ] <claim>": lambda claim: [claim],
        "[ then [ , ] ] &( GERUND ) <supposing> ( , THEN | gives | yields ) <statement>": (
            lambda part, e: [part, ("then", e)]
        ),
    },
    "[ HEADING [ : ] ] <supposings>",
)
