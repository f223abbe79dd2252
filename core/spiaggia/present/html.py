"""The report: one HTML page that needs no other file and no network."""

from __future__ import annotations

import logging
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from spiaggia.errors import SpiaggiaError
from spiaggia.game.deck import Deck
from spiaggia.json_types import Json
from spiaggia.present.blocks import Advised, Marked, Page
from spiaggia.present.charts.rendering import DrawingError, to_svgs
from spiaggia.present.templating import templates
from spiaggia.story.replay import Story

_LONGEST_FIGURE = 34
_STEP_KEYS = ("text", "hands", "table", "piles", "deck_left", "mover", "turn", "slot", "corner")


def _inline(svg: str, number: int) -> Markup:
    """Prefix a chart's ids, since all charts share one document. Vega has already escaped its text."""

    def prefixed(tag: re.Match[str]) -> str:
        return re.sub(r' id="|="url\(#', rf"\g<0>chart{number}-", tag[0])

    return Markup(re.sub("<[^>]+>", prefixed, svg))


def _breakable(text: str) -> Markup:
    """Text that may wrap between the settings in a variant's name."""
    return Markup(",<wbr>").join(re.split(r",(?=[^\W\d])", text))


def _cell(text: str) -> Markup:
    """A figure may wrap only before its interval."""
    if isinstance(text, Marked):
        return Markup("{} <span>{}</span>").format(*text.split(" ", 1))
    if not re.match(r"[-+]?\d", text) or len(text) > _LONGEST_FIGURE:
        return _breakable(text)
    return Markup(" ").join(Markup("<span>{}</span>").format(part) for part in re.split(r" (?=\()", text))


@dataclass(frozen=True)
class ScoreRow:
    """A variant on the scorecard. Each answer is good, bad or unknown, with the figure that decides it."""

    name: str
    line_up: str
    changes: Sequence[str]
    answers: Sequence[tuple[bool | None, str]]


@dataclass(frozen=True)
class Part:
    """One study in a report."""

    name: str
    page: Page
    deck: Deck
    is_scored: bool  # whether its variants are on the report's scorecard, which then takes the place of its own
    rule_sets: Mapping[str, Sequence[str]]  # an audit's sets of rules, each with its changes to the printed game

    @property
    def details(self) -> list[str]:
        """The findings that the brief shortens or leaves out."""
        return [finding for finding in self.page.findings if finding not in self.page.brief.findings]


@dataclass(frozen=True)
class SampleGame:
    story: Story
    variant_name: str | None  # where the study has several

    def to_json(self) -> Json:
        """For `stepper.js`: for each round, what to show at the deal, and then at every step."""
        rounds: list[list[Json]] = []
        totals = [0] * len(self.story.totals)
        for number, round_ in enumerate(self.story.rounds, 1):
            text = f"Round {number} is dealt. Seat {round_.starter} starts."
            deal = {"text": text, **round_.deal.to_json(), "mover": round_.starter, "turn": 1}
            told = (deal, *(step.to_json() for step in round_.steps))
            steps: list[Json] = [
                {key: step[key] for key in _STEP_KEYS if key in step} | {"totals": totals} for step in told
            ]
            totals = [total + score.total for total, score in zip(totals, round_.scores, strict=True)]
            steps[-1] |= {"totals": totals, "scored": list(map(str, round_.scores))}
            rounds.append(steps)
        rounds[-1][-1]["text"] += f" {self.story.result}"
        return {"bots": [bot.name for bot in self.story.variant.bots], "rounds": rounds}


@dataclass(frozen=True)
class Report:
    title: str
    notes: str  # written by the report's author
    questions: Mapping[str, str]  # each question, with the goal that a good answer meets
    scorecard: Sequence[ScoreRow]
    unscored: int  # variants that do not fit on the scorecard
    parts: Sequence[Part]
    terms: Mapping[str, str]
    sample: SampleGame | SpiaggiaError  # or why there is none


def _statements(texts: Iterable[str]) -> list[str]:
    return list(filter(None, (Advised.of(text).statement for text in texts)))


def _advice(texts: Iterable[str]) -> list[str]:
    return [text.advice for text in texts if isinstance(text, Advised) and text.advice]


def report_html(report: Report) -> str:
    """If the charts cannot be drawn, the page has a warning in their place."""
    charts = [(part, chart) for part in report.parts for chart in part.page.charts]
    try:
        svgs, warnings = to_svgs([chart for _, chart in charts]), []
    except DrawingError as error:
        logging.getLogger("spiaggia").warning("%s", error)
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
