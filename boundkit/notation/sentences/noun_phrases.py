"""The grammar of things, and of what is said of them. A thing is a term, or a list of terms."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from functools import partial

from boundkit.notation.expr import DOTS, Expr, items, listed, name_of, scripts, spanning
from boundkit.notation.prose.clauses import defines, enumerates, has_arrow, is_relation
from boundkit.notation.sentences import dictionary, joining
from boundkit.notation.sentences.joining import both, in_turn
from boundkit.notation.sentences.logic import (
    COUNTERS,
    NOTHING,
    SUBJECT,
    all_of,
    are_akin,
    attribute,
    count_of,
    described,
    filled,
    ranging,
    said_of,
    subject,
)
from boundkit.notation.sentences.parsing import ANY_WORD, FORMULA, Grammar
from boundkit.notation.sentences.things import stems
from boundkit.notation.tree import heads
from boundkit.notation.tree.lists import Item, is_range

_NUMBERS = {"zero": "0", "one": "1", "two": "2", "three": "3", "four": "4"}
_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4}
_SIGNS = ("-1, 1", "-1, +1", "+1, -1", "1, -1", r"\pm 1")
_PLURAL = re.compile(r"/\w+|\| (?:matrices|quantities|probabilities|iterates)\b")
_ZERO, _HALF = Expr("number", "0"), filled(r"\frac{1}{2}")
_ITS = Expr("pronoun", "its")
_RANDOM = described(dictionary.RANDOM)
_CHANCE = attribute(dictionary.PROBABILITY)
_ONE_LAW = both(_RANDOM, described(dictionary.ONE_LAW))

GRAMMAR = Grammar()
add = GRAMMAR.add


def _formula(name: str, test: Callable[[Expr], object]) -> None:
    GRAMMAR.tests[name] = FORMULA, lambda said, n: isinstance(e := said[n], Expr) and test(e)


def _word(name: str, test: Callable[[str], object]) -> None:
    GRAMMAR.tests[name] = ANY_WORD, lambda said, n: isinstance(e := said[n], str) and test(e)


def _is_alike(said: Sequence[Item], place: int) -> bool:
    """Whether the words about the formula before "and" are about this one too."""
    this, before = said[place], next(e for e in reversed(said[:place]) if isinstance(e, Expr))
    if isinstance(this, str) or not (subject(this) and subject(before)):
        return False
    akin = are_akin(items(subject(before))[-1], items(subject(this))[0])
    if this.kind != "chain":  # in "X, Y and a, b > 0", the a goes with the b
        later = [e for e in said[place + 2 : place + 3] if isinstance(e, Expr) and is_range(e)]
        starts_anew = later and said[place + 1] == "," and are_akin(this, subject(later[0]))
        return before.kind != "chain" and (akin or not starts_anew)
    akin |= (subject(before).letters | subject(this).letters) <= COUNTERS
    if before.kind != "chain":
        return len(items(before)) == 1 and akin
    if this.args[1].text in ("∈", ":") or before.args[1].text in ("∈", ":"):
        return _space(this) == _space(before)
    return akin and not defines(this) and not defines(before)


def _space(member: Expr) -> tuple[str, Expr, bool, bool]:
    base, _, above = scripts(member.args[2])
    return member.args[1].text, base, bool(above), above.kind == "factors"


def _is_ordered(formula: Expr) -> bool:
    is_order = is_relation(formula) and all(sign.text[0] in "<>" for sign in formula.args[1::2])
    return is_order and DOTS not in formula.args and sum(bool(name_of(e)) for e in formula.args) > 1


def _may_limit(text: str) -> bool:
    """As an adverb may: "the bound holds asymptotically"."""
    return text in dictionary.LOGICAL or text.endswith("ly")


def _has_sign(formula: Expr, sign: str) -> bool:
    return is_relation(formula) and formula.args[1].text == sign


_formula("term", lambda e: e.kind != "chain")
_formula("relation", is_relation)
_formula("naming", lambda e: is_relation(e) and subject(e))
_formula("names", subject)
_formula("definition", defines)
_formula("range", lambda e: is_range(e) or enumerates(e) or _has_sign(e, ":"))
_formula("arrow", lambda e: has_arrow(e) and len(e.args) == 3)
_formula("mapsto", lambda e: _has_sign(e, "↦") and len(e.args) == 3)
_formula("shape", lambda e: e.kind == "factors" and len(e.args) == 3 and e.args[1].is_sign("×"))
_formula("sigma", lambda e: e == Expr("letter", "sigma"))
_formula("unity", lambda e: e == Expr("number", "1"))
_formula("signs", lambda e: any(e == filled(rf"\{{{pair}\}}") for pair in _SIGNS))
_formula("lp", lambda e: heads.spelled(e) in ("ell", "l", "L") and sum(map(bool, scripts(e))) == 2)
_formula("l2", lambda e: e in (filled(r"\ell_2"), filled(r"\ell^2")))
_formula("first_n", count_of)
_formula("indexing", lambda e: is_relation(e) and ranging(e).text in tuple("ijkt"))
_formula("ordered", _is_ordered)
_formula("how_many", lambda e: e.kind == "number" or (e.kind == "letter" and e.text in "kmnBKMNT"))
_formula("dual", lambda e: e in (filled(r"\|\cdot\|_*"), filled(r"\|\cdot\|_\star")))
_formula(
    "least",
    lambda e: (
        e.kind == "factors" and heads.big_operator(e.args[0]) == "min" and scripts(e.args[0])[1]
    ),
)
_formula(
    "smoothness",
    lambda e: heads.spelled(e) in ("C", "C_cal") and scripts(e)[2].text in ("1", "2", "∞"),
)
_formula(
    "interval", lambda e: e.text in ("[ ]", "[ )", "( ]", "( )") and len(items(e.args[0])) == 2
)
_formula("unnamed_term", lambda e: e.kind != "chain" and not (subject(e) and stems(e)))
_word("digits", lambda text: text[0].isdigit())
_word("numeral", _NUMBERS.__contains__)
_word("content", lambda text: text[0].isalpha() and not _may_limit(text))
_word("telling", dictionary.TELLING.__contains__)
GRAMMAR.tests["alike"] = FORMULA, _is_alike

add("one_noun", {_PLURAL.sub("", key): partial(described, key) for key in dictionary.NOUNS})
add("noun", {key: partial(described, key) for key in dictionary.NOUNS})
add("adjective", {key: partial(described, key) for key in dictionary.ADJECTIVES})
add("phrase", {key: partial(described, key) for key in dictionary.PHRASES})
add("feature", {key: partial(described, key) for key in dictionary.FEATURES})
for _verb, _participle, _rest in dictionary.VERBS:
    add("verb", {f"( {_verb} ) {_rest}": partial(described, f"{_verb} {_rest}")})
    add(
        "phrase",
        {
            f"( {_participle} ) !( with probability ) {_rest}": partial(
                described, f"{_verb} {_rest}"
            )
        },
    )
for _role, _rest in dictionary.ROLES:
    add("role", {f"{_role} of <value> {_rest}": partial(described, _role)})
    add("own_role", {f"( a | any | the ) {_role} {_rest}": partial(described, _role, _ITS)})
    add("own_role", {f"[ ( any | one ) of ] <its> {_role} {_rest}": partial(described, _role)})
    add("feature", {f"[ a | an | the ] {_role} <value> {_rest}": partial(joining.owning, _role)})
for _key in (*dictionary.ATTRIBUTES, *dictionary.COLLECTIVES):
    add("attribute", {_key: partial(attribute, _key)})
add("attribute", {row: partial(attribute, key) for key, row in dictionary.OPEN_ATTRIBUTES.items()})
for _key, _row in dictionary.COMPARISONS.items():
    add("comparison", {f"( {_row} ) <value>": partial(described, _key)})
for _key in dictionary.USUAL:
    add("usual", {f"[ usual | standard ] ( {_key} )": partial(described, f"usual {_key}")})

add("and", "[ , ] ( and | as well as )")
add("also", "[ , | ; ] and | [ , ] as well as | , | ;")
add("every", "all | any | every | each")
add("one", "one | 1 | unity | UNITY")
add("count", "two | three | four | HOW_MANY")
add("outcomes", {"<first_n>": count_of}, "<names> ( outcomes | elements | points )")
add(
    "the_reals",
    {"the ( [ whole | entire ] real line | reals | real numbers )": lambda: filled(r"\mathbb{R}")},
)
add(
    "eigenvector", {"[ <adjectives> ] eigenvector <name>": lambda d, v: joining.of_kind(both(d), v)}
)
add("parameter", "<name> | <term>", {"<digits>": partial(Expr, "number")})
add("place", "<value> | some <kind_of_names>")
add("ell", {"<lp>": lambda e: e.args[1] or e.args[2]})
# Each says what a thing is used for, and nothing that holds of it.
add(
    "use",
    "loss | objective | cost | activation | potential | weight | feature | parameter | design",
    "data | noise | input | output | reward | target | column | reference | comparator",
    "perturbation | response | coefficient | error | gradient | update | link | utility",
)
add(
    "label",
    "!( ADJECTIVE | TELLING ) CONTENT | binomial | exponential | stochastic | one step | square",
    "projection matrix | probability &( UNNAMED_TERM )",
)
# Words that a formula then spells out. It may not be all that two adjectives say.
add(
    "plain_word",
    "!( ADJECTIVE ) CONTENT | the | a | an | its | their | of | by | than | BE | has | have",
    "hold/s | satisfies | satisfy | ( strongly | strictly | weakly | uniformly ) &( CONTENT )",
)
add("plain_words", "PLAIN_WORD { PLAIN_WORD } [ ADJECTIVE { PLAIN_WORD } ] NAMELY")
add("paraphrase", "&( PLAIN_WORDS ) PLAIN_WORDS")  # so that a failure blames none of the later ones
add("labels", "LABEL [ LABEL ] [ LABEL ] [ LABEL ]")
add(
    "formula_noun",
    "( the [ CONTENT ] [ CONTENT ] [ CONTENT ] [ CONTENT ] | THEOREM )"
    " ( recursion | recurrence [ relation ] | inequality | bound | rule | identity | condition/s"
    " | equation/s | relation | estimate | formula | update/s | iteration | property | system"
    " | constraint/s | decomposition ) [ : ]",
)
add(
    "be",
    "( is | are | be | being | denote/s | must be | stand/s for )"
    " [ also | all | both | each | always | again | then | therefore | thus | necessarily | simply"
    " | just | itself | assumed to be | chosen [ to be ] | drawn ]",
)
add(
    "namely",
    "[ , | : ] ( in the sense that | meaning [ that ] | which means that | i.e. | that is"
    " | namely ) [ , ] | :",
)

add("its", {"its": lambda: Expr("pronoun", "its"), "their": lambda: Expr("pronoun", "their")})
add(
    "name",
    {
        "<names>": joining.name,
        "&( TERM ) <names> ( , <indexing> , &( BE | have | satisfy )"
        " | '(' <indexing> ')' &( BE ) )": joining.family,
    },
)
add("name_list", {"<name> { ( AND | , ) <alike> }": joining.name_list})
add(
    "kind",
    "<noun>",
    {
        "[ <adjectives> ] ( <noun> | <role> ) | <adjectives>": both,
        "[ <adjectives> ] <group> of [ COUNT ] <kind>": both,
    },
)
add(
    "group",
    {
        "[ finite ] ( collection | set | system | family | list | pair | choice ) | values": (
            lambda: NOTHING
        ),
        "sequence/s": lambda: described(dictionary.SEQUENCE),
    },
)
add("one_kind", {"[ <adjectives> ] <one_noun>": both})
add(
    "kind_of_names",
    {
        "<one_kind> <name>": joining.of_kind,
        "!( ONE_KIND NAMES ) [ COUNT ] <kind> <name_list>": joining.of_plural_kind,
        "[ two | three | ( pair/s | value/s | choice/s ) [ of ] ] <name_list>": partial(
            joining.of_kind, NOTHING
        ),
        "sequence/s <name_list> of <kind>": lambda names, kind: joining.of_kind(
            both(described(dictionary.SEQUENCE), kind), names
        ),
    },
)
add("noun_phrase", {"<kind_of_names> [ <modifiers> ]": joining.modified})
add(
    "value",
    "<name> | <term> | the <kind_of_names> | the LABELS &( DEFINITION ) <name>",
    {
        "( a | an | another ) <kind_of_names> [ &( with | that | which | whose | such )"
        " <phrase> ]": (lambda thing, more: joining.quantified("a", joining.modified(thing, more))),
        "( each | every ) ( entry | coordinate | component ) of <value>": lambda x: attribute(
            "entries", of=x
        ),
        "( each | every ) eigenvalue of <value>": lambda x: attribute("eigenvalues", of=x),
        "all [ of ] [ the ] <attribute> of <value>": lambda a, x: joining.attribute_of(a, None, x),
        "<digits>": partial(Expr, "number"),
        "<numeral>": lambda numeral: Expr("number", _NUMBERS[numeral]),
        "the origin": lambda: _ZERO,
        "( one | a ) <fraction> | half": lambda e: e or _HALF,
        "[ plus ] infinity": lambda: Expr("sign", "∞"),
        "it": lambda: Expr("pronoun", "it"),
        "them | they | ( both | all ) &( occur | hold )": lambda: Expr("pronoun", "their"),
        "EVERY <kind_of_names>": partial(joining.quantified, "all"),
        "( the | each | both | its | their ) ( LABELS | limit | NOUN | ATTRIBUTE )"
        " <unnamed_term>": lambda e: e,
        "[ the ( function | map | mapping ) ] <mapsto>": joining.mapping,
        "the derivative of <unnamed_term>": lambda e: spanning(
            "accent", "prime", [spanning("bracket", "( )", [e])]
        ),
        "<its> <attribute> [ <name> | <term> ]": lambda x, a, e: joining.attribute_of(a, e, x),
        "[ the ] <attribute> [ <name> ] ( of | between ) <things>"
        " [ ( over | on | for ) <region> ]": joining.attribute_of,
        "the gradient of <value> at <value>": lambda f, x: attribute(
            dictionary.GRADIENT_AT, x, of=f
        ),
        "the derivative of <term> ( with respect to | in ) <names>": lambda e, x: filled(
            r"\frac{d}{d x} (S)", S=e, x=x
        ),
        "the integral of <unnamed_term> <ends>": joining.integral,
        "the [ euclidean ] distance between <value> and <value>": (
            lambda x, y: attribute("distance", y, of=x)
        ),
        "the limit of <term> <tending>": lambda e, to: joining.limit(e, to.args[1]),
        "the probability that <assumption>": joining.plain_chance,
        "the probability that ( at least one | one ) of <things> ( occurs | holds | happens )": (
            lambda events: attribute(dictionary.PROBABILITY, of=attribute("union", of=events))
        ),
        "the probability that all of <things> ( occur | hold | happen )": lambda events: attribute(
            dictionary.PROBABILITY, of=attribute("intersection", of=events)
        ),
        "<factor> <value>": lambda c, e: filled(r"(A) \cdot (S)", A=c, S=e),
    },
)
add("fraction", {word: partial(filled, rf"\frac{{1}}{{{n}}}") for word, n in _FRACTIONS.items()})
add("ends", {"from <value> to <value>": lambda *ends: listed(ends)})
add("ends", {"over <interval>": lambda e: e.args[0]})
add("factor", "<term> times", {"twice": lambda: Expr("number", "2"), "half [ of ]": lambda: _HALF})
add(
    "things",
    "<name_list> | <value> | ( a | an | the | both | ( each | all | both ) of [ the ] )"
    " <noun_phrase>",
    "&( KIND | two | three | TERM KIND ) <noun_phrase>",
    {
        "( EVERY | a | an ) <one_kind> [ <modifiers> ] !( NAMES )": partial(joining.unnamed, 1),
        "[ any ] two <kind> [ <modifiers> ] !( NAMES )": partial(joining.unnamed, 2),
        "EVERY <noun_phrase>": partial(joining.quantified, "all"),
        "[ both | ( the | both ) LABELS ] <term> and <term>": lambda *terms: listed(terms),
    },
)
add("values", "<value>", {"<value> and <value> [ , ] respectively": joining.paired})
add(
    "region",
    "[ the [ closed | open ] ( interval | set | range ) ] <term> | [ all ] <relation>",
    "( a | an | the ) <kind_of_names> | <the_reals> | all of <term> | all <names>",
    {
        "( this | that | the ) ( interval | set )": lambda: Expr("pronoun", "interval"),
        "the [ closed ] unit interval": lambda: filled("[0, 1]"),
        "the open unit interval": lambda: filled("(0, 1)"),
        "the positive ( reals | real ( numbers | axis ) | half line )": lambda: filled(
            r"(0, \infty)"
        ),
        "the nonnegative ( reals | real numbers )": lambda: filled(r"[0, \infty)"),
    },
)

add("adjectives", {"<adjective> { [ , | AND ] <adjective> }": joining.joined})
add("unpromised", "[ but ] not necessarily ADJECTIVE | possibly ( not ADJECTIVE | nonconvex )")
add(
    "adjective",
    "( almost surely | everywhere | pointwise | uniformly &( bounded ) ) <adjective>"
    " | '(' <adjective> ')'",
    {
        "UNPROMISED | '(' UNPROMISED ')'": lambda: NOTHING,
        "entrywise <adjective>": partial(said_of, attribute("entries")),
    },
)
add("equal", {"<values>": partial(described, "=")})
add("bound", {"<value>": partial(described, "<=")})
add(
    "with_probability",
    "( with probability | w.p. ) <comparison>",
    {"( with probability | w.p. ) <equal>": joining.exact_chance},
)
add("conditions", "[ FORMULA_NOUN ] [ , ] <assumption>")
add(
    "phrase",
    "<comparison> | [ each ] of <feature> | [ each | all ]"
    " !( SURELY | LIKELY [ , ] ( RELATION | WE_HAVE | for ) ) ( with | having ) <features>",
    "lying <phrase> | ( ( large | small ) enough | sufficiently ( large | small ) ) [ so | such ]"
    " that <conditions>",
    "to satisfy <conditions>",
    "( almost surely | everywhere | always | all | each | both ) <phrase>",
    "( all | each | both ) <adjectives>",
    "( that | which | ( each | all | both ) of which ) <predicates>",
    {
        "( at which | where ) ( the | its ) gradient ( vanishes | is zero )": lambda: described(
            "stationary", _ITS
        )
    },
    "( such that | s.t. | satisfying | obeying | for which | at which | subject to ) <conditions>",
    "( defined | given | generated | produced | related | updated | obtained | determined )"
    " [ recursively | inductively ] ( by | as | via | through | according to ) <conditions>",
    "taking [ only ] <adjective> values [ only ] | in the ( range | interval ) <relation>",
    {
        "( <comparison> | bounded by <bound> ) in <attribute>": joining.measured,
        "bounded in <attribute> by <bound> | [ all of ] whose <attribute> <short_predicate>": (
            said_of
        ),
        "[ defined ] ( on | over | throughout ) <region>": lambda e: spanning(
            "on", "", [SUBJECT, e]
        ),
        f"( drawn | sampled ) [ <adjective> ] {dictionary.ONE_LAW}": partial(both, _ONE_LAW),
        "bounded [ from ] below by <value> and [ from ] above by <value>": lambda low, high: both(
            described(">=", low), described("<=", high)
        ),
        "( occurring | holding ) <with_probability>": partial(said_of, _CHANCE),
        "not ( all | both ) ( <adjective> | <equal> | <comparison> )": joining.not_all,
        "[ at least ] one of which <predicate>": joining.of_some,
        "( none | neither ) of which <predicate>": joining.denied,
        "( summing [ up ] | adding up ) to ( <equal> | <comparison> )": joining.summing,
    },
)
add("modifiers", {"<modifier> { <modifier> | AND <phrase> }": lambda a, rest: in_turn(a, *rest)})
add(
    "modifier",
    "[ , ] <phrase> | , &( UNPROMISED ) <adjective>",
    {", <range> &( , with )": joining.granted},
)
# In "with mean $m$ in $[0, 1]$", it is not clear what lies there.
add(
    "amount",
    {"<comparison> ( and | but ) <comparison>": both},
    "!( NAMES ( in | between | COMPARISON ) ) <equal> | !( such | with | that ) <phrase>",
)
# What follows it is said of the thing again, and not of its attribute.
add(
    "short_predicate",
    "!( BE ) <predicate> | BE <equal>",
    {"BE ( <adjective> | <comparison> ) { and ( <adjective> | <comparison> ) }": joining.joined},
    "BE !( with | that | which ) <phrase>",
)
add("features", {"<a_feature> { ALSO <a_feature> }": joining.joined})
add(
    "a_feature",
    "<feature>",
    {"<definition> !( PREDICATE | for )": joining.granted},
    "<assumption>",
)
add(
    "feature",
    {
        "[ a | an | the ] [ finite | common | same ] <attribute> <amount>": said_of,
        "( means | variances | expectations ) TERM and TERM !( [ , ] respectively )": (
            joining.unpaired
        ),
        "[ a | an | only ] <adjective> <attribute>": lambda d, a: said_of(a, d),
        "( all | all its | all of its ) <attribute> ( <adjective> | <phrase> )": said_of,
        "zero <attribute>": lambda a: said_of(a, described("=", _ZERO)),
        "( the same | equal ) <attribute>": lambda a: said_of(a, described("equal")),
        "smallest and largest eigenvalues <value> and <value> [ , ] [ respectively ]": (
            joining.extreme_eigenvalues
        ),
        "<attribute> <value> and <value> and <attribute> <value> and <value> [ , ] respectively": (
            joining.two_pairs
        ),
    },
)
add(
    "complement",
    "the [ SHAPE ] <usual> [ ( on | in | of size ) TERM ]",
    {
        "( a | the ) solution ( of | to ) <conditions> | ( a | any ) point where <assumption>": (
            joining.met
        ),
        "( a | the ) point ( at which | where ) <value> attains its minimum": partial(
            described, "minimiser"
        ),
        "[ a | an | the | any | some | another | [ any ] COUNT ] <kind> [ <modifiers> ]": in_turn,
        "( <own_role> | <phrase> | <equal> ) [ <modifiers> ]": in_turn,
        "[ <adjectives> ] ( copies | samples | draws ) of ( a | some ) <kind> [ <modifiers> ]": (
            partial(in_turn, _ONE_LAW)
        ),
        "[ <adjectives> ] ( samples | draws ) <modifiers>": partial(in_turn, _RANDOM),
        "the [ euclidean | orthogonal ] projection [ operator ] onto <value>": partial(
            described, "projection"
        ),
        "the [ euclidean | orthogonal ] projection of <value> onto <value>": partial(
            described, "projected"
        ),
        "<its> [ euclidean | orthogonal ] projection onto <value>": partial(described, "projected"),
        "( a | an | the ) [ optimal ] solution ( of | to ) [ the problem ] <least>": (
            joining.solution
        ),
        "the <usual> and [ the ] <usual> [ norms ] [ , ] respectively": joining.paired,
        "<adjective> and <adjective> [ <noun> ] [ , ] respectively": lambda a, b, noun: both(
            joining.paired(a, b), noun
        ),
    },
)
add(
    "complements",
    {
        "<complement> { AND ( !( VALUE ) | &( ( a | an ) !( FRACTION ) | ADJECTIVE ) )"
        " <complement> }": (lambda first, rest: in_turn(first, *rest)),
        "[ either ] <complement> or &( both | all ) <complement>": joining.alternatives,
        "[ either ] <complement> or <complement>": joining.either,
        "neither <complement> nor <complement>": lambda *d: all_of(map(joining.denied, d)),
        "not !( COMPLEMENT AND ADJECTIVE ) <complement>": joining.denied,
        "never !( COMPLEMENT AND ADJECTIVE ) <complement>": partial(joining.denied, word="never"),
        "<complement> [ , ] ( and | but ) not <complement>": lambda a, b: both(
            a, joining.denied(b)
        ),
    },
)
add(
    "predicate",
    {"BE such that <conditions>": joining.met},
    "BE <complements> | ( has | have | admit/s ) <features> | lie/s <phrase> | equal/s <equal>",
    {"( satisfy | satisfies | obey/s | solve/s ) <conditions>": joining.met},
    "can be &( at most | no ) <comparison>",
    "take/s [ only ] <adjective> values [ only ]",
    "( all | each | both | also | always ) <predicate>",
    {
        "( occur/s | hold/s | happen/s ) <with_probability>": partial(said_of, _CHANCE),
        "!( ( occur/s | hold/s | happen/s ) with ) <verb> [ <modifiers> ]": in_turn,
        "exceed/s <value>": partial(described, ">"),
        "( ( do | does ) not | never | cannot ) exceed/s <value>": partial(described, "<="),
        "( fail/s | do/es not ( occur | hold ) ) <with_probability>": partial(
            said_of, attribute(dictionary.PROBABILITY, of=attribute("complement"))
        ),
        "( converge/s | exist/s ) and ( equal/s | is [ equal to ] ) <equal>": lambda e: e,
        "( evaluate/s | simplifies | reduce/s | telescope/s ) to <value>": partial(described, "="),
        "( sum/s [ up ] | add/s up ) to ( <equal> | <comparison> )": joining.summing,
        # The formula is all that the word means.
        "BE [ a | an ] [ <adjectives> ] [ TERM - ] subgaussian [ <kind> ] NAMELY <assumption>": (
            both
        ),
        "BE <complement> NAMELY <assumption>": both,
        "BE [ a | an ] [ <adjectives> ] [ TERM - ] LABELS [ <noun> ] NAMELY <assumption>": both,
        "PARAPHRASE ( <assumption> | &( a | an ) <complement> )": both,
    },
)
add("predicates", {"<predicate> { AND <predicate> }": joining.joined})
