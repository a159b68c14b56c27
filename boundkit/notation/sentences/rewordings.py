"""Words that say the same as others, which `prose` can read. #3 stands for a formula."""

from __future__ import annotations

import re

FORMULA = r"#\d+"
_F, _END = FORMULA, r"(?= [,.]| and\b| then\b|$)"
_FOR_ALL = rf"for (?:all|every|each|any) (?:[a-z-]+ )*{_F}(?: and {_F})?"
_ADJECTIVE = (
    r"(?:convex|concave|positive|non-?negative|non-?zero|symmetric|invertible|differentiable"
    r"|continuous|bounded|real|fixed|deterministic|independent|random|arbitrary|constants?|integers?"
    rf"|vectors?|scalars?|events?|(?:non-?)?(?:in|de)creasing|{_F} -(?:lipschitz|smooth|strongly))"
)
_ONE_WORD = (
    r"(?:convex|concave|independent|symmetric|positive|non-?negative|distinct|smooth"
    r"|differentiable|invertible|continuous|square)"
)
_THEOREMS = (
    r"(?:the )?(?:cauchy\W+schwarz|(?:reverse )?triangle|am\W+gm|union bound|a union bound"
    r"|(?:young|h(?:ö|oe?)lder|jensen|markov|chebyshev|minkowski|weyl|bernoulli|pythagoras)\S*"
    r"|linearity(?: of expectation)?|telescoping|(?:tower|chain|product) (?:rule|property))"
    r"(?: inequality| theorem)?"
)
# Each says what a thing is used for, and nothing that holds of it.
_USES = (
    r"(?:loss|objective|cost|activation|potential|weight|feature|parameter|design|data|noise"
    r"|input|reward|target|column|reference|comparator|perturbation)"
)

_FRAMING = {
    r"(^|\. )(?:show|prove|verify|check|we claim|is it true)(?: that| :)? ": r"\1",
    r" \?$": "",
    rf"\b(?:by|using|applying) {_THEOREMS}(?: ,| we have\b)": "then",
    rf"(^|\. ){_THEOREMS} (?:gives|yields|implies|shows|says|states)(?: that)?": r"\1then",
    rf"(?: ,)? by {_THEOREMS}(?= \.|$)": "",
    # A property may be named as the reason, if it was supposed.
    r"(convex\b.*) by (?:strong )?convexity\b": r"\1",
    r"(smooth\b.*) by smoothness\b": r"\1",
    r"(independent\b.*) by independence\b": r"\1",
    rf"\band set (?={_F})": "and let ",
    rf"(?<!\bin )\bthe (?:limit|sum|integral|quantity|expression|ratio|derivative) (?={_F})": "",
    r"\b(all|any|every|each) (?:pair|choice|value)s? (?:of |(?=#))": r"\1 ",
    r"\bit (?:is (?:always )?(?:true|the case)|can be (?:shown|seen|checked)) that\b": "we have",
    r"\bwe (?:must|necessarily|can) (?:have|conclude(?: that)?|write)\b": "we have",
    rf"\bin the limit (?:as |of )?(?={_F})": "as ",
    # The formula is all that the words mean.
    rf"\b(?:be|is) (?:[a-z-]+ ){{1,4}}(?:, )?(?:in the sense|meaning) that (?={_F})": "such that ",
    rf"\bbe (?:a|any) point (?:where|at which) (?={_F})": "such that ",
    rf"({_F}) for an? (?:given|fixed|arbitrary) ({_F})(?= \. )": r"\1 , and let \2",
    rf"\b(?:solves?|be (?:a|the) solution (?:of|to)) (?={_F})": "satisfy ",
    rf"({_F}) for an? ((?:[a-z-]+ )+)({_F})(?= \. )": r"\1 , where \3 is a \2",
    rf"(^|\. )the (?:function|map|sequence) ({_F}) (?:satisfies|has) ({_F})": r"\1let \2 . then \3",
    rf"(^|\. )((?:for|if) [^.]*) , ({_F} (?:is|are) [^#.]*\.?)$": r"\1\2 , then \3",
    rf"\b(suppose|assume|such that|if)(?: that)?(?: ,)? ({_FOR_ALL})"
    rf"(?: , | (?:, )?(?:we have|one has|it holds that) )({_F}(?: and {_F})*(?: almost surely)?)"
    r"(?= \.| , (?:then|where)| then)": r"\1 \3 \2",
    rf"\. then ({_F}) (?:, )?(?:if|when|whenever|provided(?: that)?) ({_F} and {_F})(?: \.)?$": (
        r". suppose \2 . then \1"
    ),
    r"^(?:any|every|all) ([^.]*#\d+) satisf(?:y|ies) (#\d+)( \.)?$": r"for all \1 , \2",
    r"\b(?:suppose (?:that )?)?we are given\b": "given",
    r"\bdefined? (?:recursively|inductively)\b": "define",
    r"\b(?:differentiating|expanding|rearranging|summing|a direct computation) (?:gives|yields)": (
        "we have"
    ),
    r"\basymptotically (?:, )?(?=as )": "",
    r"(?: ,)?(?: and)? (?:assume|suppose|assuming) (?:that )?all (?:the )?expectations exist": "",
    rf"\bthe event ({_F}) (?:holds|occurs) with probability": r"\1 is an event with probability",
    rf"\bwrite ({_F}) for\b": r"let \1 be",
    rf"\bdenote by ({_F})": r"let \1 be",
    rf"\b(and|let) ({_F}) denotes?\b": r"\1 \2 be",
    rf"\b(where {_F}) denotes\b": r"\1 is",
    r"\b(?:be|is|are) such that": "such that",
    r"\band all\b": "and for all",
    r" (?:pointwise|everywhere)\b": "",
}
_DESCRIPTIONS = {
    rf"(?:, |\( )?(?:but )?(?:not necessarily|possibly non-?) ?{_ONE_WORD}(?: \))?"
    r"(?= [,.]| function| random| matri| numbers| vector| and\b)": "arbitrary",
    rf" (?:be|is|are) arbitrary{_END}": "",
    rf"(?<=[a-z]) arbitrary{_END}": "",
    rf"\b(be [^.]*?(?: and| ,) {_F}) (?={_ADJECTIVE})": r"\1 be ",
    r"\bbe any\b": "be a",
    r"\b(?:each|all|both) (be|are|is|have|has|lie|satisfy)\b": r"\1",
    r"\b(be|are) (?:all|both|each) (?=at |no |less |greater )": r"\1 ",
    r"(?:, )?\beach of (?=probability|norm|length)": "with ",
    r"\b(?:all of )?whose (entries|coordinates|components) (?:all )?(?:lie|are) in\b": (
        r"with \1 in"
    ),
    r"\b(?:all of )?whose (entries|eigenvalues) are (?:all )?(non-?negative|positive)\b": (
        r"with \2 \1"
    ),
    rf"\b{_USES} (?=(?:function|vector|matri|sequence))": "",
    r"(?:, )?\beach (?:with|having|of which has)\b": "with",
    r"\bwhose ((?:\S+ )?(?:mean|expectation|variance|norm|moment|eigenvalue|sum)s?) (?:is|are)": (
        r"with \1"
    ),
    r"\b(?:(?:a |the )?common|the same) (?=(?:mean|variance) #)": "",
    r"\bof (?=(?:unit |euclidean |operator |spectral )?(?:norm|length)\b|probability (?:at|#))": (
        "with "
    ),
    r"\b(?:supported (?:on|in)|(?:that|which) takes? values in)\b": "with values in",
    r"(?<=[a-z])(?<!such)(?: ,)? (?:that|which) (?:is|are|(has|have)) (?=[a-z#])": r" and \1 ",
    r" of (?:the same|equal|compatible|appropriate) (?:sizes?|dimensions?|order)": "",
    r"(?<=sequences) of (?:the same|equal) length": "",
    r"\b(?:losses|rewards|coefficients|observations)\b": "reals",
    r"\bprobabilities(?= (?:that |which )?sum)": "nonnegative reals",
    r"\bnon-?random\b": "deterministic",
    r"\bfinite (?:, |and )?(non-?empty)": r"\1 finite",
    rf"({_F}) be (?:the|an?) (?:initial|starting|current) (?:point|iterate)": r"\1",
    r"\bstochastic gradient": "random vector",
    r"\b(be|is) noise\b": r"\1 random",
    r"(?<=tive )(?:step[ -]?sizes|learning rates)": "reals",
    r"\b(?:a )?(?:list|collection|family) of (?=[a-z])": "",
    r"\bindex set\b": "set",
    r"\bbounded (?=in #|between)": "",
    r"\bconvex weights\b": "nonnegative reals summing to one",
    r"\biterates\b": "vectors",
}
_SEQUENCES = {
    rf"\b(sequences?) ({_F}) of ((?:[a-z-]+ )*?(?:numbers|reals|vectors))": r"\1 \3 \2",
    r"\b(sequences?) of\b": r"\1",
    r"\bmonotone (?=(?:non-?)?(?:in|de)creasing)": "",
    r"\bmonotonically (?=non-?(?:in|de)creasing)": "",
    rf"\b(?:probability (?:distribution|mass function)|pmf)(?:{_END}|(?= with))": (
        "probability vector"
    ),
    r"\b(?:lies? |be |is )?in the (?:probability |unit )?simplex\b": "be a probability vector",
    r"\b(numbers|reals) with mean\b": r"\1 with average",  # it is no expectation
    r"\b(?:that |which |and )?(?:sums?|summing|adds? up|adding up) to (?:one|1)\b": (
        "be summing to one"
    ),
    r"(?<=[a-z]) be summing to one": " summing to one",
}
_ARRAYS = {
    rf"\bnorm on {_F}": "norm",
    r"\borthonormal(?! columns| rows| basis| matri)": "mutually orthogonal unit vectors",
    r"\b(are|be) (?:mutually |pairwise )?orthogonal(?! \w*\s?matri| #| to)": (
        r"\1 mutually orthogonal"
    ),
    rf"\borthogonal ({_F} )(matri\w+)": r"\1orthogonal \2",
    rf"({_F} is) orthogonal{_END}": r"\1 an orthogonal matrix",
    rf"\b(matri(?:x|ces)) of (?:size|dimensions?|shape) ({_F})": r"\2 \1",
    r"\b(?:lies?|lying|is|be|are) (?=(?:in|on) the (?:euclidean |closed )*(?:unit |ball))": "be ",
    r"\bwith non-?negative eigenvalues\b": "positive semidefinite",
    r"\bwith positive eigenvalues\b": "positive definite",
    r"\bspd\b": "positive definite",
    r"\b(?:non-?empty ,? ?)?(?:closed|compact)(?: ,| and)? convex(?: ,)? and non-?empty\b": (
        "closed and convex"
    ),
    r"\b(?:non-?empty ,? ?)(?:closed|compact) , (?:and )?convex\b(?! set)": "closed and convex",
    r"\bprojection operator\b": "projection",
}
_CHANCE = {
    r"(?:with probability (?:1|one)|w\.p\. 1)\b": "almost surely",
    rf"({_F}) -valued (random (?:variable|vector)s?)(?! #)": r"\2 with values in \1",
    rf"(?<!unbiased )estimator of ({_F})": r"estimator and let \1 be fixed",
    rf"({_F}) (?:be )?a (?:sub-? )?{_F} -(?:algebra|field)": r"\1 be a sigma-algebra",
    r"\b(are|be) (?:pairwise |mutually )?(?:disjoint|exclusive)(?! events)": r"\1 disjoint events",
    r"\b(is|be|are) bounded(?= [,.]| and|$)": r"\1 bounded throughout",
    rf"(?<=[a-z] )(independent of {_F})": r"probabilistically \1",
    r"\bindependent(?: ,)? identically distributed": "i.i.d.",
    rf"({_F}) (?:be|is) an? (?:independent|i\.i\.d\.) copy of (?:[a-z-]+ )*({_F})": (
        r"\2 and \1 be i.i.d."
    ),
    r"\bhave the same (?:distribution|law)": "be identically distributed",
    r"\b(?:with|having) the same (?:distribution|law)": "identically distributed",
    r"(?: ,)?(?: all)?(?: defined)? on (?:the same|a common|a|one) probability space\b": "",
    r"\b(rademacher|bernoulli|independent|i\.i\.d\.|iid|uncorrelated|cente?red) (?=variable)": (
        r"\1 random "
    ),
    r"\br\.v\.(?:'?s)?": "random variable",
    rf"\b(any|every|each|a|all) (?:sub-? )?{_F} -(?:algebra|field) ({_F})": r"\1 sigma-algebra \2",
    r"\bcopies of a random (variable|vector)(?! #)": r"random \1s",
    r"\binteger-valued\b": "integer",
    r"\b(?:finite|bounded) (?:first|second|third|fourth) moments?\b": "finite variance",
    r"\brandom signs?\b": "rademacher",
}
_FUNCTIONS = {
    rf"whose gradients? (?:is|are) ({_F} -lipschitz)(?: continuous)?": r"with \1 gradient",
    r"\bstrictly (increasing|decreasing|convex|concave)": r"\1 strictly-\1",
    r"\b(?:lipschitz|smooth|convex|concave) (?:loss|objective)(?! function)": r"\g<0> function",
    r"\b(?:loss|objective) function": "function",
    rf"({_F}) and ({_F}) be subgradients of ({_F}) at ({_F}) and ({_F}) (?:, )?respectively": (
        r"\1 be a subgradient of \3 at \4 and \2 be a subgradient of \3 at \5"
    ),
    r" of a real variable\b": "",
    r"\baffine\b": "convex concave",
    r"(?:, )?\b(?:attaining|which attains|and attains?) its (?:global )?minimum at\b": (
        "with minimiser"
    ),
    r"\b(?:minimum point|point of minimum) of\b": "minimiser of",
}
_ROWS = _FRAMING | _DESCRIPTIONS | _SEQUENCES | _ARRAYS | _CHANCE | _FUNCTIONS


def reworded(text: str) -> str:
    for pattern, replacement in _ROWS.items():
        text = " ".join(re.sub(pattern, replacement, text).split())
    return text
