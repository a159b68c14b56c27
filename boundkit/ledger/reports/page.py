"""A report as one HTML page, with no script and nothing to fetch; and as a notebook's output."""

from __future__ import annotations

import base64
import itertools
import uuid
from functools import cache
from importlib import resources

import jinja2
from markupsafe import Markup

from boundkit import __version__
from boundkit.ledger.findings import Findings, Part
from boundkit.ledger.reports import wording
from boundkit.ledger.reports.views import View
from boundkit.notation import fragments
from boundkit.paper.blocks import Document


def page(report: Findings, command: str) -> str:
    """The whole page. `command` is the command line that makes it again."""
    return _render("page.html", View(report, ""), command=command, version=__version__)


def fragment(report: Findings) -> str:
    """The report for a notebook."""
    return _render("fragment.html", View(report, _fresh_prefix()))


def unchecked(document: Document) -> str:
    """A paper for a notebook, with no marks."""
    report = Findings((Part(document.title, "", (), (), document),), 0)
    return _render("unchecked.html", View(report, _fresh_prefix()))


def _fresh_prefix() -> str:
    """A notebook may show one report twice, and each sign must open its own finding."""
    return f"r{uuid.uuid4().hex[:8]}-"


def _render(template: str, view: View, **more: str) -> str:
    text = _environment().get_template(template).render(view=view, report=view.report, **more)
    return wording.printable(text)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__, "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    font = resources.files(__package__).joinpath("fonts/math.woff2").read_bytes()
    environment.globals |= {
        "font": Markup(base64.b64encode(font).decode()),
        "wording": wording,
        "mathml": lambda claim: Markup(fragments.mathml(claim)),
        "badge": lambda verdict: Markup(fragments.badge(verdict)),
        "by_section": lambda findings: itertools.groupby(findings, lambda f: f.step.section),
    }
    return environment
