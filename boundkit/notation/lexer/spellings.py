"""The tables of spellings: each maps what is typed to a token's kind and text."""

from __future__ import annotations

from boundkit.notation.greek import GREEK


def _table(kind: str, rows: dict[str, str]) -> dict[str, tuple[str, str]]:
    """From {text: "its spellings"}. With no `kind`, each text is a kind of its own."""
    return {word: (kind or text, text) for text, words in rows.items() for word in words.split()}


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


INFINITY = _words("oo inf Inf infty infinity Infinity")

SIGNS = {
    **_table(
        "relation",
        {
            "<": r"< \lt \textless",
            ">": r"> \gt \textgreater",
            "<=": r"<= =< ≤ ⩽ ≦ \le \leq \leqslant \leqq",
            ">=": r">= ≥ ⩾ ≧ \ge \geq \geqslant \geqq",
            "=": "= ==",
            "!=": r"!= <> =/= ≠ \ne \neq",
            ":=": r":= =: ≔ ≜ ≝ \coloneqq \coloneq \eqqcolon \triangleq \defeq \eqdef \doteq",
            "<~": r"<~ ≲ \lesssim",
            ">~": r">~ ≳ \gtrsim",
        },
    ),
    # Relations that say nothing which the kernel could check.
    **_table(
        "unrelated",
        {
            "approximate": r"≈ ≃ ≅ ∼ ≍ ∝ ≪ ≫ << >> \approx \simeq \cong \sim \asymp \propto "
            r"\ll \gg",
            "arrow": r"→ ⟶ -> \to \rightarrow \longrightarrow",
            "map": r"↦ ← \mapsto \gets \leftarrow",
            "order": r"⊂ ⊆ ⊃ ⊇ ≺ ≻ ⪯ ⪰ ∉ ≡ \subset \subseteq \supset \supseteq \prec \succ "
            r"\preceq \succeq \preccurlyeq \succcurlyeq \notin \equiv \nleq \ngeq \perp",
        },
    ),
    **_table(
        "",
        {
            "+": "+",
            "-": "- − – ‐ ‑ ‒",
            "*": r"* .* × · ⋅ ∙ ∗ • \cdot \times \ast \cdotp",
            "/": r"/ ./ ÷ ∕ ⁄ \div \slash",
            "//": "//",
            "^": "^ ** .^ ˆ",
            "_": "_",
            "!": "!",
            "%": r"\%",
            "'": r"' ′ ’ \prime",
            "⋆": r"⋆ \star",
            "±": r"± \pm",
            "∧": r"∧ \wedge",
            "∨": r"∨ \vee",
            "∖": r"∖ \setminus \backslash \smallsetminus",
            "(": r"( \lparen",
            ")": r") \rparen",
            "[": r"[ \lbrack",
            "]": r"] \rbrack",
            "{": "{",
            "}": "}",
            "\\{": r"\{ \lbrace",
            "\\}": r"\} \rbrace",
            "|": r"| ∣ │ \vert \mid",
            "|(": r"\lvert",
            ")|": r"\rvert",
            "‖": r"‖ ∥ \| \Vert \parallel",
            "‖(": r"\lVert",
            ")‖": r"\rVert",
            "⌊": r"⌊ \lfloor",
            "⌋": r"⌋ \rfloor",
            "⌈": r"⌈ \lceil",
            "⌉": r"⌉ \rceil",
            "⟨": r"⟨ 〈 \langle",
            "⟩": r"⟩ 〉 \rangle",
            ",": ",",
            ";": ";",
            ".": ".",
            ":": r": \colon",
            "…": r"... .. … ⋯ \dots \ldots \cdots \dotsc \dotsb \hdots",
            "frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
            "binom": r"\binom \dbinom \tbinom",
            "over": r"\over",
            "choose": r"\choose",
            "sqrt": r"\sqrt",
            "∑": r"∑ \sum",
            "∏": r"∏ \prod",
            "∫": r"∫ \int",
            "in": r"∈ ∊ \in",
            "for": "/;",
            "all": r"∀ \forall",
            "and": r"& && \land \&",
            "then": r"=> ==> ⇒ ⟹ \implies \Rightarrow \Longrightarrow",
            "gap": r"\quad \qquad \hfill",
            "row": r"\cr \newline",
        },
    ),
    **_table("√", {"2": r"√ \surd", "3": "∛", "4": "∜"}),
    **_table(
        "word",
        {
            "or": r"\lor",
            "iff": r"<=> ⇔ ⟺ \iff \Leftrightarrow \Longleftrightarrow",
            "exists": r"∃ \exists",
        },
    ),
    **_table("set", {"R": r"ℝ \R \RR \Reals \reals", "Z": r"ℤ \Z \ZZ", "N": r"ℕ \N \NN"}),
    **_table("name", {name: f"{letter} \\{name}" for letter, name in GREEK.items()}),
    **_table(
        "name",
        {
            "oo": r"∞ \infty",
            "e": r"\e",
            "d": r"\d \dd \diff",
            "ell": r"ℓ \ell",
            "Delta": "∆",
            "epsilon": r"\eps \varepsilon",
            **{name: f"\\var{name}" for name in ("theta", "phi", "rho", "kappa")},
        },
    ),
    **_table(
        "accent",
        {
            "hat": r"\hat \widehat",
            "bar": r"\bar \overline",
            "tilde": r"\tilde \widetilde",
            "under": r"\underline",
            "check": r"\check",
            "dot": r"\dot",
            "ddot": r"\ddot",
            "ring": r"\mathring",
            "breve": r"\breve",
            "vec": r"\vec \Vec \overrightarrow",
            "cal": r"\mathcal \cal",
            "scr": r"\mathscr \mathpzc",
            "frak": r"\mathfrak",
            "bold": r"\mathbf \boldsymbol \bm \bf \pmb \mathbold \symbf",
            "bb": r"\mathbb \Bbb \mathbbm \mathds",
        },
    ),
}
COMBINING_ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0305": "bar"}

# TeX commands that change only the look of what follows in braces.
WRAPPERS = _words(
    "boxed textcolor ensuremath mathop mathrel mathbin mathord mathopen mathclose smash lefteqn "
    "shoveleft shoveright mathclap mathllap mathrlap"
)
_SILENT = _words(
    "! - / displaystyle textstyle scriptstyle limits nolimits nonumber notag qedhere qed relax "
    "allowbreak nobreak displaybreak protect mathstrut strut middle rm it MoveEqLeft small "
    "footnotesize scriptsize scriptscriptstyle tiny normalsize large Large huge hline centering "
    "xspace noindent square blacksquare qedsymbol checkmark"
)
_ASIDES = _words(
    "stepcounter label phantom hphantom vphantom vspace color textcolor footnote eqref ref "
    "cref Cref cite"
)
# The commands that mean nothing to a formula, and how many arguments go with each.
UNSEEN = dict.fromkeys(WRAPPERS | _SILENT, 0) | dict.fromkeys(_ASIDES, 1)
THIN_SPACES = _words(", ; : > thinspace medspace thickspace enspace enskip space")
UPRIGHT = _words(
    "text textrm textnormal textit textbf textup textsf texttt textsc emph mbox hbox mathrm mathit "
    "mathsf mathtt operatorname"
)
# The environments that hold a formula and add nothing to its meaning.
DISPLAYS = _words(
    "equation align gather multline eqnarray flalign alignat displaymath math dmath IEEEeqnarray"
)
INNER_DISPLAYS = _words("split aligned gathered multlined alignedat subequations")

_PHRASES = {
    ("for", ""): "for, if, when, whenever, where, here, with, provided, assuming, assume, suppose, "
    "given, let, fix, such that, s.t., subject to, as long as, so long as, satisfying, for which, "
    "set, put, take, pick, define, consider, under the assumption, under the condition",
    ("all", ""): "all, any, every, each, forall",
    ("then", ""): "then, implies, we have, we get, we obtain, one has, it holds, there holds, "
    "it follows, show, prove",
    ("and", ""): "and",
    ("is", ""): "is, are, be, being",
    ("in", ""): "in, lies in, belongs to",
    ("on", ""): "on",
    (
        "",
        "",
    ): "that, holds, is true, is valid, always, the, the inequality, the bound, the following "
    "inequality, the following, the interval, the range, values of, two, three, fixed, arbitrary, "
    "both",
    ("quality", "positive"): "positive, strictly positive",
    ("quality", "negative"): "negative, strictly negative",
    ("quality", "nonnegative"): "nonnegative, non-negative",
    ("quality", "nonpositive"): "nonpositive, non-positive",
    ("quality", "nonzero"): "nonzero, non-zero",
    ("quality", "even"): "even",
    ("quality", "odd"): "odd",
    ("quality", "real"): "real, reals, number, numbers, constant, constants",
    ("quality", "integer"): "integer",
    ("quality", "integers"): "integers",
    ("quality", "natural"): "natural, naturals",
    ("relation", ">="): "at least, greater than or equal to",
    ("relation", "<="): "at most, less than or equal to",
    ("relation", ">"): "greater than, strictly greater than",
    ("relation", "<"): "less than, strictly less than",
    ("word", "or"): "or",
    ("word", "iff"): "iff, if and only if, only if",
    ("word", "exists"): "some, exists, there exists, there is",
    ("word", "large"): "large, small, sufficiently, enough, eventually",
    ("word", ""): "not, unless, except, between, by, since, because, as, to, of, almost, mod, "
    "strictly",
}
PHRASES = {
    tuple(phrase.split()): token for token, row in _PHRASES.items() for phrase in row.split(", ")
}

# Relations and connectives written as calls, and what stands for their commas.
INFIX = {
    **_table(
        "relation",
        {"=": "Eq Equal", "!=": "Ne Unequal", "<": "Lt Less", ">": "Gt Greater"}
        | {"<=": "Le LessEqual", ">=": "Ge GreaterEqual"},
    ),
    **_table("", {"and": "And", "in": "Element", "then": "Implies Assuming ForAll"}),
}
