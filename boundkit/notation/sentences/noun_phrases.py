"""The grammar of things, and of what is said of them. The patterns are those of `parsing`.

The value of a `name`, `value` or `things` is a thing. That of a `kind`, `phrase`, `feature`,
`complement` or `predicate` is a description. `logic` defines both.
"""

from __future__ import annotations

from functools import partial

from boundkit.notation.expr import Expr, listed, spanning
from boundkit.notation.sentences import dictionary, phrase_actions
from boundkit.notation.sentences.logic import (
    NOTHING,
    SUBJECT,
    all_of,
    attribute,
    both,
    count_of,
    described,
    filled,
    joined,
    limit,
    paired,
    said_of,
)
from boundkit.notation.sentences.phrase_actions import in_turn
from boundkit.notation.sentences.terminals import GRAMMAR, ITS, NUMERALS, add

__all__ = ["GRAMMAR"]  # with the rules of this module added

_FRACTIONS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4}
_ZERO, _HALF = Expr("number", "0"), filled(r"\frac{1}{2}")
_RANDOM = described(dictionary.RANDOM)
_CHANCE = attribute(dictionary.PROBABILITY)
_ONE_LAW = both(_RANDOM, described(dictionary.ONE_LAW))

# Small words, and words that are only names.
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
    "eigenvector",
    {"[ <adjectives> ] eigenvector <name>": lambda d, v: phrase_actions.of_kind(both(d), v)},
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
# Words that a formula then spells out, after "i.e." or a colon. They have one adjective at most,
# since the formula might explain only one of two.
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

# Things.
add("its", {"its": lambda: Expr("pronoun", "its"), "their": lambda: Expr("pronoun", "their")})
add(
    "name",
    {
        "<names>": phrase_actions.name,
        "&( TERM ) <names> ( , <indexing> , &( BE | have | satisfy )"
        " | '(' <indexing> ')' &( BE ) )": phrase_actions.family,
    },
)
add("name_list", {"<name> { ( AND | , ) <alike> }": phrase_actions.name_list})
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
        "<one_kind> <name>": phrase_actions.of_kind,
        "!( ONE_KIND NAMES ) [ COUNT ] <kind> <name_list>": phrase_actions.of_plural_kind,
        "[ two | three | ( pair/s | value/s | choice/s ) [ of ] ] <name_list>": partial(
            phrase_actions.of_kind, NOTHING
        ),
        "sequence/s <name_list> of <kind>": lambda names, kind: phrase_actions.of_kind(
            both(described(dictionary.SEQUENCE), kind), names
        ),
    },
)
add("noun_phrase", {"<kind_of_names> [ <modifiers> ]": phrase_actions.modified})
add(
    "value",
    "<name> | <term> | the <kind_of_names> | the LABELS &( DEFINITION ) <name>",
    {
        "( a | an | another ) <kind_of_names> [ &( with | that | which | whose | such )"
        " <phrase> ]": (
            lambda thing, more: phrase_actions.quantified("a", phrase_actions.modified(thing, more))
        ),
        "( each | every ) ( entry | coordinate | component ) of <value>": lambda x: attribute(
            "entries", of=x
        ),
        "( each | every ) eigenvalue of <value>": lambda x: attribute("eigenvalues", of=x),
        "all [ of ] [ the ] <attribute> of <value>": lambda a, x: phrase_actions.attribute_of(
            a, None, x
        ),
        "<digits>": partial(Expr, "number"),
        "<numeral>": lambda numeral: Expr("number", NUMERALS[numeral]),
        "the origin": lambda: _ZERO,
        "( one | a ) <fraction> | half": lambda e: e or _HALF,
        "[ plus ] infinity": lambda: Expr("sign", "∞"),
        "it": lambda: Expr("pronoun", "it"),
        "them | they | ( both | all ) &( occur | hold )": lambda: Expr("pronoun", "their"),
        "EVERY <kind_of_names>": partial(phrase_actions.quantified, "all"),
        "( the | each | both | its | their ) ( LABELS | limit | NOUN | ATTRIBUTE )"
        " <unnamed_term>": lambda e: e,
        "[ the ( function | map | mapping ) ] <mapsto>": phrase_actions.mapping,
        "the derivative of <unnamed_term>": lambda e: spanning(
            "accent", "prime", [spanning("bracket", "( )", [e])]
        ),
        "<its> <attribute> [ <name> | <term> ]": lambda x, a, e: phrase_actions.attribute_of(
            a, e, x
        ),
        "[ the ] <attribute> [ <name> ] ( of | between ) <things>"
        " [ ( over | on | for ) <region> ]": phrase_actions.attribute_of,
        "the gradient of <value> at <value>": lambda f, x: attribute(
            dictionary.GRADIENT_AT, x, of=f
        ),
        "the derivative of <term> ( with respect to | in ) <names>": lambda e, x: filled(
            r"\frac{d}{d x} (S)", S=e, x=x
        ),
        "the integral of <unnamed_term> <ends>": phrase_actions.integral,
        "the [ euclidean ] distance between <value> and <value>": (
            lambda x, y: attribute("distance", y, of=x)
        ),
        "the limit of <term> <tending>": lambda e, to: limit(e, to.args[1]),
        "the probability that <assumption>": phrase_actions.plain_chance,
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
        "( EVERY | a | an ) <one_kind> [ <modifiers> ] !( NAMES )": partial(
            phrase_actions.unnamed, 1
        ),
        "[ any ] two <kind> [ <modifiers> ] !( NAMES )": partial(phrase_actions.unnamed, 2),
        "EVERY <noun_phrase>": partial(phrase_actions.quantified, "all"),
        "[ both | ( the | both ) LABELS ] <term> and <term>": lambda *terms: listed(terms),
    },
)
add("values", "<value>", {"<value> and <value> [ , ] respectively": paired})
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

# Descriptions.
add("adjectives", {"<adjective> { [ , | AND ] <adjective> }": joined})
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
    {"( with probability | w.p. ) <equal>": phrase_actions.exact_chance},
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
            "stationary", ITS
        )
    },
    "( such that | s.t. | satisfying | obeying | for which | at which | subject to ) <conditions>",
    "( defined | given | generated | produced | related | updated | obtained | determined )"
    " [ recursively | inductively ] ( by | as | via | through | according to ) <conditions>",
    "taking [ only ] <adjective> values [ only ] | in the ( range | interval ) <relation>",
    {
        "( <comparison> | bounded by <bound> ) in <attribute>": phrase_actions.measured,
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
        "not ( all | both ) ( <adjective> | <equal> | <comparison> )": phrase_actions.not_all,
        "[ at least ] one of which <predicate>": phrase_actions.of_some,
        "( none | neither ) of which <predicate>": phrase_actions.denied,
        "( summing [ up ] | adding up ) to ( <equal> | <comparison> )": phrase_actions.summing,
    },
)
add("modifiers", {"<modifier> { <modifier> | AND <phrase> }": lambda a, rest: in_turn(a, *rest)})
add(
    "modifier",
    "[ , ] <phrase> | , &( UNPROMISED ) <adjective>",
    {", <range> &( , with )": phrase_actions.granted},
)
# In "with mean $m$ in $[0, 1]$", it is not clear what lies there.
add(
    "amount",
    {"<comparison> ( and | but ) <comparison>": both},
    "!( NAMES ( in | between | COMPARISON ) ) <equal> | !( such | with | that ) <phrase>",
)
# After "whose trace", a predicate stops early: what follows is said of the thing again.
add(
    "short_predicate",
    "!( BE ) <predicate> | BE <equal>",
    {"BE ( <adjective> | <comparison> ) { and ( <adjective> | <comparison> ) }": joined},
    "BE !( with | that | which ) <phrase>",
)
add("features", {"<a_feature> { ALSO <a_feature> }": joined})
add(
    "a_feature",
    "<feature>",
    {"<definition> !( PREDICATE | for )": phrase_actions.granted},
    "<assumption>",
)
add(
    "feature",
    {
        "[ a | an | the ] [ finite | common | same ] <attribute> <amount>": said_of,
        "( means | variances | expectations ) TERM and TERM !( [ , ] respectively )": (
            phrase_actions.unpaired
        ),
        "[ a | an | only ] <adjective> <attribute>": lambda d, a: said_of(a, d),
        "( all | all its | all of its ) <attribute> ( <adjective> | <phrase> )": said_of,
        "zero <attribute>": lambda a: said_of(a, described("=", _ZERO)),
        "( the same | equal ) <attribute>": lambda a: said_of(a, described("equal")),
        "smallest and largest eigenvalues <value> and <value> [ , ] [ respectively ]": (
            phrase_actions.extreme_eigenvalues
        ),
        "<attribute> <value> and <value> and <attribute> <value> and <value> [ , ] respectively": (
            phrase_actions.two_pairs
        ),
    },
)
add(
    "complement",
    "the [ SHAPE ] <usual> [ ( on | in | of size ) TERM ]",
    {
        "( a | the ) solution ( of | to ) <conditions> | ( a | any ) point where <assumption>": (
            phrase_actions.met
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
            phrase_actions.solution
        ),
        "the <usual> and [ the ] <usual> [ norms ] [ , ] respectively": paired,
        "<adjective> and <adjective> [ <noun> ] [ , ] respectively": lambda a, b, noun: both(
            paired(a, b), noun
        ),
    },
)
add(
    "complements",
    {
        "<complement> { AND ( !( VALUE ) | &( ( a | an ) !( FRACTION ) | ADJECTIVE ) )"
        " <complement> }": (lambda first, rest: in_turn(first, *rest)),
        "[ either ] <complement> or &( both | all ) <complement>": phrase_actions.alternatives,
        "[ either ] <complement> or <complement>": phrase_actions.either,
        "neither <complement> nor <complement>": lambda *d: all_of(map(phrase_actions.denied, d)),
        "not !( COMPLEMENT AND ADJECTIVE ) <complement>": phrase_actions.denied,
        "never !( COMPLEMENT AND ADJECTIVE ) <complement>": partial(
            phrase_actions.denied, word="never"
        ),
        "<complement> [ , ] ( and | but ) not <complement>": lambda a, b: both(
            a, phrase_actions.denied(b)
        ),
    },
)
add(
    "predicate",
    {"BE such that <conditions>": phrase_actions.met},
    "BE <complements> | ( has | have | admit/s ) <features> | lie/s <phrase> | equal/s <equal>",
    {"( satisfy | satisfies | obey/s | solve/s ) <conditions>": phrase_actions.met},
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
        "( sum/s [ up ] | add/s up ) to ( <equal> | <comparison> )": phrase_actions.summing,
        # The formula is all that the word means.
        "BE [ a | an ] [ <adjectives> ] [ TERM - ] subgaussian [ <kind> ] NAMELY <assumption>": (
            both
        ),
        "BE <complement> NAMELY <assumption>": both,
        "BE [ a | an ] [ <adjectives> ] [ TERM - ] LABELS [ <noun> ] NAMELY <assumption>": both,
        "PARAPHRASE ( <assumption> | &( a | an ) <complement> )": both,
    },
)
add("predicates", {"<predicate> { AND <predicate> }": joined})
