"""The report: one HTML page that needs no other file and no network."""

from __future__ import annotations

import logging
import re
from dataclasses import replace
from pathlib import Path

import jinja2
from markupsafe import Markup

from spiaggia.errors import SpiaggiaError
from spiaggia.game.deck import Deck
from spiaggia.present.blocks import Page
from spiaggia.present.charts.rendering import DrawingError, to_svgs
from spiaggia.present.sample_game import SampleGame

_SIGNATURE = '<meta name="generator" content="spiaggia">'
_LONGEST_FIGURE = 34
_LOG = logging.getLogger("spiaggia")


def _inline(svg: str, number: int) -> Markup:
    """Vega has escaped the text. Its ids get a prefix, since all the charts share one document."""

    def prefixed(tag: re.Match[str]) -> str:
        return re.sub(r' id="|="url\(#', rf"\g<0>chart{number}-", tag[0])

    return Markup(re.sub("<[^>]+>", prefixed, svg))


def _breakable(text: str) -> Markup:
    """Text that may wrap between the settings in a variant's name."""
    return Markup(",<wbr>").join(re.split(r",(?=[^\W\d])", text))


def _cell(text: str) -> Markup:
    """A figure may wrap only before its interval."""
    if not re.match(r"[-+]?\d", text) or len(text) > _LONGEST_FIGURE:
        return _breakable(text)
    return Markup(" ").join(Markup("<span>{}</span>").format(part) for part in re.split(r" (?=\()", text))


def page_html(page: Page, deck: Deck, sample: SampleGame | SpiaggiaError) -> str:
    """An error in place of the sample game says why there is none. Charts that cannot be drawn leave a warning."""
    try:
        drawn = list(zip(to_svgs(page.charts), page.charts, strict=True))
    except DrawingError as error:
        _LOG.warning("%s", error)
        drawn, page = [], replace(page, warnings=[*page.warnings, str(error)])
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("spiaggia.present"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"breakable": _breakable, "cell": _cell}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("report.html").render(
        signature=Markup(_SIGNATURE),
        page=page,
        charts=[(_inline(svg, number), chart.caption) for number, (svg, chart) in enumerate(drawn)],
        deck=deck,
        sample=sample if isinstance(sample, SampleGame) else None,
        why_no_game=sample,
    )


def is_report(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _SIGNATURE.encode() in file.read(300)
    except OSError:
        return False
