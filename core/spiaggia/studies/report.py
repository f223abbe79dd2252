"""A stored study as one HTML page."""

from __future__ import annotations

from pathlib import Path

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.present.destination import whole_file
from spiaggia.present.html import is_report, page_html
from spiaggia.present.sample_game import SampleGame
from spiaggia.studies.replay import replay
from spiaggia.studies.summary import Summary


def _sample(summary: Summary) -> SampleGame | SpiaggiaError:
    try:
        played = replay(summary.reader, summary.kind.sample_set(summary.reader.manifest), 1)
    except SpiaggiaError as error:
        return error
    return SampleGame(played.story, played.variant_name if summary.kind.games_each else None)


def write_report(summary: Summary, to: Path | None, overwrite: bool) -> Path:
    """A report holds nothing of its own, so an earlier one is replaced without `overwrite`."""
    reader = summary.reader
    path = reader.path / "report.html" if to is None else to
    if path.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"A report is an HTML page, so end '{path}' in .html. For other formats, use spiaggia export.")
    deck = reader.manifest.game_sets[summary.kind.sample_set(summary.reader.manifest)].variant.deck
    with whole_file(reader.path, path, overwrite or is_report(path) or (to is None and not path.is_symlink())) as file:
        file.write(page_html(summary.page(), deck, _sample(summary)).encode(errors="replace"))
    return path
