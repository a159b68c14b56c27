"""The sorts that hypotheses declare. These outweigh any that are inferred from use."""

from __future__ import annotations

from boundkit.notation.expr import Expr, name_of, walk
from boundkit.notation.meaning.patterns import subjects
from boundkit.notation.meaning.vocabulary import (
    ARRAYS,
    EQUALITIES,
    RANDOM_QUALITIES,
    Vocabulary,
    space,
    summands,
)
from boundkit.objects.sorts import Kind

_MATRIX_QUALITIES = (
    *("symmetric", "semidefinite", "definite", "invertible", "orthogonal", "skew", "idempotent"),
)
_DECLARED_KINDS: dict[str, Kind] = {"event": "truth", "vector": "vector", "matrix": "matrix"}
_DECLARED_KINDS |= {"set": "set", "complex": "point", "information": "point"}


class Declarations:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary

    def _suggest(self, key: str, kind: Kind) -> None:
        if key not in self.vocabulary.declared and self.vocabulary.kinds.get(key, "real") == "real":
            self.vocabulary.kinds[key] = kind

    def declare(self, declaration: Expr) -> None:
        vocabulary = self.vocabulary
        if declaration.kind == "quality":
            for subject, _ in subjects(declaration.args[0]) or ():
                self._declare_quality(declaration.text, subject)
            if declaration.text == "independent_of":
                self._declare_quality("random", declaration.args[1])
        elif declaration.kind == "chain" and declaration.args[1].text == "∈":
            if found := space(declaration.args[2]):
                for subject, _ in subjects(declaration.args[0]) or ():
                    self._declare(vocabulary.key(subject), *found)
        elif declaration.kind == "chain" and declaration.args[1].text == "⊆":
            key, found = vocabulary.key(declaration.args[0]), space(declaration.args[2])
            if key and found:
                self._declare(key, "set", ())
                self._declare(f"{key}#0", *found)
        elif declaration.kind == "chain" and [s.text for s in declaration.args[1::2]] == [":", "→"]:
            for subject, _ in subjects(declaration.args[0]) or ():
                self._declare_function(subject, declaration.args[2], declaration.args[4])

    def _declare(self, key: str | None, kind: Kind, sizes: tuple[Expr, ...]) -> None:
        if key is not None and (key not in self.vocabulary.declared or sizes):
            self.vocabulary.kinds[key] = kind
            self.vocabulary.declared.add(key)
            if sizes:
                self.vocabulary.sizes[key] = sizes

    def _declare_function(self, subject: Expr, domain: Expr, values: Expr) -> None:
        if (key := self.vocabulary.key(subject)) is None:
            return
        self.vocabulary.functions.add(key)
        self.vocabulary.domains[key] = domain
        if found := space(domain):
            self._declare(f"{key}()#0", *found)
        if found := space(values):
            self._declare(f"{key}()", *found)

    def _declare_quality(self, quality: str, subject: Expr) -> None:
        vocabulary = self.vocabulary
        if (key := vocabulary.key(subject)) is None:
            return
        if quality in RANDOM_QUALITIES:
            vocabulary.random.add(key)
        if quality == "constant":
            vocabulary.fixed.add(key)
        if quality in ("minimiser", "maximiser"):
            return
        if quality in ("function", "convex", "concave", "differentiable", "smooth", "lipschitz"):
            vocabulary.functions.add(key)
        if quality in _MATRIX_QUALITIES:
            self._suggest(key, "matrix")
        if quality == "perpendicular":
            self._suggest(key, "vector")
        if quality in _DECLARED_KINDS:
            self._declare(key, _DECLARED_KINDS[quality], ())
        elif quality in ("real", "integer") and key not in vocabulary.kinds:
            vocabulary.kinds[key] = "real"

    def share_sizes(self, statement: Expr) -> None:
        """In `r = w - Z g`, r has the sort and the size of w."""
        vocabulary = self.vocabulary
        if statement.kind != "chain" or statement.args[1].text not in EQUALITIES:
            return
        keys = [
            key
            for side in statement.args[::2]
            for term in summands(side)
            if (key := vocabulary.key(term))
        ]
        sized = next((key for key in keys if key in vocabulary.sizes), None)
        if sized is None or vocabulary.kinds.get(sized) not in ARRAYS:
            return
        for key in keys:
            if key not in vocabulary.declared:
                self._declare(key, vocabulary.kinds[sized], vocabulary.sizes[sized])

    def mark_entries(self, statement: Expr) -> None:
        """x_i is an entry of the vector x if i runs up to x's dimension, and else unknown."""
        vocabulary = self.vocabulary
        for expr in walk(statement):
            found = vocabulary.letter(expr) if expr.kind == "script" else None
            if found is None or not found.below or found.above or found.key in vocabulary.declared:
                continue
            ends = tuple(vocabulary.limits.get(name_of(index) or "") for index in found.below)
            is_array = vocabulary.kinds.get(found.name) in ARRAYS
            if is_array and ends == vocabulary.sizes.get(found.name):
                vocabulary.entries.add(found.key)
                self._declare(found.key, "real", ())
