"""Write docs/laws.md's tables from the table of laws. A test holds the page to it.

python benchmarks/laws_page.py
"""

from itertools import groupby
from pathlib import Path

from boundkit.objects.laws import LAWS

PAGE = Path(__file__).parents[1] / "docs" / "laws.md"
MARK = "<!-- What follows is written by benchmarks/laws_page.py. -->\n"
TITLES = {
    "logic": "Logic",
    "reals": "Real numbers",
    "norms": "Vectors",
    "matrices": "Matrices",
    "small": "Small vectors and matrices",
    "totals": "Sums, integrals and expectations alike",
    "sums": "Ranges, products and extremes",
    "probability": "Probability",
    "functions": "Functions",
}


def _cell(statements):
    return "; ".join(f"`{statement}`".replace("|", "\\|") for statement in statements)


def _subject(law):
    return list(TITLES).index(law.statement.__module__.rpartition(".")[2])


def tables():
    lines = []
    for place, laws in groupby(sorted(LAWS.values(), key=_subject), _subject):
        lines += ["", f"## {list(TITLES.values())[place]}", ""]
        lines += ["| law | if | then | source |", "| --- | --- | --- | --- |"]
        for law in laws:
            for number, example in enumerate(law.examples()):
                name, source = ("", "") if number else (f"`{law.name}`", law.source)
                cells = name, _cell(example.hypotheses), _cell(example.conclusions), source
                lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines) + "\n"


if __name__ == "__main__":
    head = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(head + MARK + tables(), encoding="utf-8")
