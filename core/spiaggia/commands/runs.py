"""`runs`: the results that are stored."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from rich.filesize import decimal

from spiaggia.commands import Printout
from spiaggia.errors import InputError
from spiaggia.present.text import wrapped
from spiaggia.store.names import RUNS
from spiaggia.studies.stored.catalogue import Entry, is_study, studies_under


def _found(places: Sequence[Path]) -> Iterator[Path]:
    for place in places:
        if not place.is_dir():
            raise InputError(f"'{place}' is not a folder. Name one that holds results, or leave it out.")
        yield from studies_under(place)
    if not places:
        yield from studies_under(RUNS)
        yield from filter(is_study, (Path(), *Path().iterdir()))


def _entry_lines(entry: Entry) -> Iterator[str]:
    yield str(entry.folder)
    yield wrapped(entry.words, "  ")
    facts = (f"{entry.written:%Y-%m-%d %H:%M}", entry.games_words, decimal(entry.size), entry.state)
    yield wrapped(", ".join(filter(None, facts)), "  ")


def runs(places: Sequence[Path]) -> Printout:
    folders = {folder.resolve(): folder for folder in _found(places)}
    entries = sorted(map(Entry.read, folders.values()), key=lambda entry: entry.written, reverse=True)

    def lines() -> Iterator[str]:
        for entry in entries:
            yield from (*_entry_lines(entry), "")
        if entries:
            yield "The newest is first. To read one again: spiaggia summary FOLDER"
        else:
            where = " or ".join(map(str, places)) or f"this folder or {RUNS}"
            yield wrapped(f"There are no results in {where}. Name another folder, or begin with: spiaggia run")

    return Printout(lines, lambda: {"runs": [entry.to_json() for entry in entries]})
