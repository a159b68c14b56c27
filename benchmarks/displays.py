"""Time `boundkit check` on a generated paper: python benchmarks/displays.py [DISPLAYS] [JOBS]

The paper mixes what real ones hold: definitions, chains with opaque terms, scalar steps that rest
on the prose, and scalar steps under `assume` lines. No two displays have the same constants.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PREAMBLE = r"""\documentclass{article}
\newcommand{\eps}{\varepsilon}
\newcommand{\ip}[2]{\langle #1, #2 \rangle}
\begin{document}
"""
# Each @ becomes a constant of at least 2.
DISPLAYS = (
    r"R_T &:= @\sum_{t=1}^T f_t(x_t) - \min_{u} \sum_{t=1}^T f_t(u)",
    r"\eta &= \frac{D}{@G\sqrt{T}}",
    r"\|u - @\eta g\|^2 &= \|u\|^2 - 2 \cdot @\eta\ip{g}{u} + @^2\eta^2\|g\|^2 \\"
    r"&\le \|u\|^2 - 2 \cdot @\eta\ip{g}{u} + @^3\eta^2\|g\|^2",
    r"\Pr[S_n \ge t] &\le e^{-\lambda t}\,\mathbb{E}[e^{\lambda S_n}]"
    r"\le e^{-\lambda t + @\lambda^2}",
    r"\frac{D^2}{2\eta} + \frac{@\eta G^2}{2} &\ge \sqrt{@}\,DG",
    r"\sqrt{a + @b} &\le \sqrt{a} + \sqrt{@b}",
    r"\log(1 + @\eps) &\le @\eps \\ &\le e^{@\eps} - 1",
    r"\log\frac{@}{\delta} &\le \log @ + \frac{1}{\delta} - 1",
    r"(x + @y)^2 &= x^2 + 2 \cdot @xy + @^2y^2 \\ &\le 2x^2 + 2 \cdot @^2y^2",
    r"\sqrt{2\log @} + 4 &< @ + 4",
    r"(1 - \gamma)^{@H} &\le e^{-@\gamma H}",
    r"\mathbb{E}[R_T] &= O(T^{1/@})",
)


def paper(count: int) -> str:
    parts = [PREAMBLE]
    for number in range(count):
        round_, kind = divmod(number, len(DISPLAYS))
        if kind == 0:
            parts.append("\\section{More}\n% boundkit: assume $0 < \\eps < 1$, $0 < \\delta < 1$\n")
        body = DISPLAYS[kind].replace("@", str(round_ + 2))
        parts.append(f"Some prose.\n\\begin{{align}}\n{body}\n\\end{{align}}\n")
    return "".join(parts) + "\\end{document}\n"


def main() -> None:
    count = int(sys.argv[1]) if sys.argv[1:] else 300
    jobs = sys.argv[2] if sys.argv[2:] else "2"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "paper.tex").write_text(paper(count), "utf-8")
        command = [sys.executable, "-m", "boundkit", "check", "paper.tex", "--jobs", jobs]
        command += ["--cache", "cache"]
        for run in ("first run", "with the cache"):
            start, used = time.perf_counter(), sum(os.times()[2:4])
            done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
            seconds, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - used
            print(f"{run}: {seconds:.1f} s ({cpu:.1f} s of CPU)\n{done.stderr}", end="")
            print(*(f"  {line}" for line in done.stdout.splitlines()[-3:-1]), sep="\n")


if __name__ == "__main__":
    main()
