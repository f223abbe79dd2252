"""The report: one HTML page that needs no other file and no network."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from spiaggia.errors import SpiaggiaError
from spiaggia.game.deck import Deck
from spiaggia.present.blocks import Advised, Page
from spiaggia.present.charts.rendering import DrawingError, to_svgs
from spiaggia.present.sample_game import SampleGame
from spiaggia.present.templating import templates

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


@dataclass(frozen=True)
class ScoreRow:
    """A variant on the scorecard. Each answer is good, bad or unknown, with the figure that decides it."""

    name: str
    table: str  # who plays
    changes: Sequence[str]
    answers: Sequence[tuple[bool | None, str]]


@dataclass(frozen=True)
class Part:
    """One study."""

    name: str
    page: Page
    deck: Deck


@dataclass(frozen=True)
class Report:
    title: str
    notes: str  # the author's
    questions: Mapping[str, str]  # each with what a good answer takes
    scorecard: Sequence[ScoreRow]
    unscored: int  # variants that it has no room for
    parts: Sequence[Part]
    terms: Mapping[str, str]
    sample: SampleGame | SpiaggiaError  # or why there is none


def _statements(texts: Iterable[str]) -> list[str]:
    return list(filter(None, (text.statement if isinstance(text, Advised) else text for text in texts)))


def _advice(texts: Iterable[str]) -> list[str]:
    return [text.advice for text in texts if isinstance(text, Advised) and text.advice]


def report_html(report: Report) -> str:
    """Charts that cannot be drawn leave a warning."""
    charts = [(part, chart) for part in report.parts for chart in part.page.charts]
    try:
        svgs, warnings = to_svgs([chart for _, chart in charts]), []
    except DrawingError as error:
        _LOG.warning("%s", error)
        svgs, warnings = [], [str(error)]
    figures = [
        (part, _inline(svg, n), chart.caption) for n, (svg, (part, chart)) in enumerate(zip(svgs, charts, strict=False))
    ]
    pages = templates()
    pages.filters |= {"breakable": _breakable, "cell": _cell, "statements": _statements, "advice": _advice}
    pages.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return pages.get_template("report.html").render(
        report=report,
        warnings=warnings,
        paragraphs=[text for text in re.split(r"\n\s*\n", report.notes) if text.strip()],
        charts=[[figure for owner, *figure in figures if owner is part] for part in report.parts],
        sample=report.sample if isinstance(report.sample, SampleGame) else None,
    )
