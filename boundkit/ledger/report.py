"""What `check` returns: the findings, able to show themselves."""

from __future__ import annotations

from boundkit.ledger.findings import Findings
from boundkit.ledger.reports import terminal


class Report(Findings):
    """The outcome of `boundkit.check`. `report[name]` is a step, and `print` shows the run.

    >>> import boundkit
    >>> paper = boundkit.Ledger()
    >>> five = paper.claim("five", "4 + sqrt(log(2)) < 5")
    >>> report = boundkit.check(paper)
    >>> report.status, report[five].verdict, report.to_dict()["counts"]
    (0, 'proved', {'proved': 1})
    """

    def __repr__(self) -> str:
        return terminal.plain(self)

    def _repr_html_(self) -> str:
        from boundkit.ledger.reports.page import fragment

        return fragment(self)
