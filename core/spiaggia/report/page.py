"""The report: one HTML page that needs no other file and no network."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.report.destination import whole_file
from spiaggia.report.drawing import Chart, to_svg
from spiaggia.report.figures import figures
from spiaggia.report.sections import Summary, heading, sections
from spiaggia.report.titles import title
from spiaggia.runs.stored import Stored
from spiaggia.stats.glossary import amount
from spiaggia.story.words import result_words, score_words, story_lines
from spiaggia.studies.replaying import find_arm, replay

_SIGNATURE = '<meta name="generator" content="spiaggia">'
_LONGEST_FIGURE = 34
_STATE = ("text", "hands", "table", "piles", "deck_left", "mover", "turn", "slot", "corner")


def _inline(chart: Chart, number: int) -> Markup:
    """Vega has escaped the text. Its ids get a prefix, since all the charts share one document."""

    def prefixed(tag: re.Match[str]) -> str:
        return re.sub(r' id="|="url\(#', rf"\g<0>chart{number}-", tag[0])

    return Markup(re.sub("<[^>]+>", prefixed, to_svg(chart)))


def _breakable(text: str) -> Markup:
    """Text that may wrap between the settings in a variant's name."""
    return Markup(",<wbr>").join(re.split(r",(?=[^\W\d])", text))


def _cell(text: str) -> Markup:
    """A figure may wrap only before its interval."""
    if not re.match(r"[-+]?\d", text) or len(text) > _LONGEST_FIGURE:
        return _breakable(text)
    return Markup(" ").join(Markup("<span>{}</span>").format(part) for part in re.split(r" (?=\()", text))


def _steps(story: Summary) -> list[list[dict[str, Any]]]:
    """For each round, what the page shows at each step: the deal, and then every event."""
    rounds: list[list[dict[str, Any]]] = []
    totals = [0] * len(story["bots"])
    for number, round_ in enumerate(story["rounds"], 1):
        deal = {
            "text": f"Round {number} is dealt. Seat {round_['starter']} starts.",
            "hands": round_["hands"],
            "table": [{"card": card, "attached": [None] * 4} for card in round_["table"]],
            "piles": [[] for _ in totals],
            "deck_left": len(round_["order"]) - len(round_["table"]) - sum(map(len, round_["hands"])),
            "mover": round_["starter"],
            "turn": 1,
        }
        events = ({key: event[key] for key in _STATE if key in event} for event in round_["events"])
        steps = [step | {"totals": totals} for step in (deal, *events)]
        totals = [total + score for total, score in zip(totals, round_["scores"], strict=True)]
        steps[-1] |= {"totals": totals, "scored": list(map(score_words, round_["scores"], round_["parts"]))}
        rounds.append(steps)
    rounds[-1][-1]["text"] += f" {result_words(story['totals'])}"
    return rounds


def _sample(stored: Stored, summary: Summary) -> dict[str, Any]:
    """The sample game, and the deck that it is played with."""
    deck = stored.manifest.arms[find_arm(stored, None)].variant.deck
    try:
        story = replay(stored, 1, None)
    except SpiaggiaError as error:
        return {"deck": deck, "game": None, "why_no_game": str(error)}
    return {
        "deck": deck,
        "game": {"bots": story["bots"], "rounds": _steps(story)},
        "variant": story["variant"] if summary["kind"] not in ("run", "cards") else "",
        "transcript": "\n".join(story_lines(story, deck)),
    }


def report_html(stored: Stored, summary: Summary) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("spiaggia.report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"breakable": _breakable, "cell": _cell}
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return templates.get_template("report.html").render(
        signature=Markup(_SIGNATURE),
        summary=summary,
        title=title(summary),
        heading=heading(summary),
        figures=[(_inline(chart, number), caption) for number, (chart, caption) in enumerate(figures(summary))],
        sections=sections(summary),
        amount=amount,
        **_sample(stored, summary),
    )


def _is_report(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        with path.open("rb") as file:
            return _SIGNATURE.encode() in file.read(300)
    except OSError:
        return False


def write_report(stored: Stored, summary: Summary, to: Path | None, overwrite: bool) -> Path:
    """A report holds nothing of its own, so an earlier one is replaced without `overwrite`."""
    path = stored.folder.path / "report.html" if to is None else to
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML page, so end '{path}' in .html. For other formats, use spiaggia export.")
    replace = overwrite or _is_report(path) or (to is None and not path.is_symlink())
    with whole_file(stored.folder.path, path, replace) as file:
        file.write(report_html(stored, summary).encode(errors="replace"))
    return path
