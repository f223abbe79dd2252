"""A stored run or study, as Python sees it."""

from __future__ import annotations

import copy
import functools
from pathlib import Path
from typing import Any

import pyarrow as pa

from spiaggia.errors import InputError
from spiaggia.runs.stored import Stored
from spiaggia.studies.comparisons import ranking_view
from spiaggia.studies.options import view_of
from spiaggia.studies.recipe import native
from spiaggia.studies.summaries import summarise


class Study:
    """Opening one checks its files, and loads no code."""

    def __init__(self, path: str | Path, *, _just_written: bool = False) -> None:
        self.path = Path(path)
        self._stored = Stored(self.path, thorough=not _just_written)

    def __repr__(self) -> str:
        return f"<spiaggia {self._stored.manifest.kind} of {self._stored.games_stored:,} games in '{self.path}'>"

    @functools.cached_property
    def _summary(self) -> dict[str, Any]:
        return summarise(self._stored)

    def summary(
        self, *, tolerance: float | None = None, seconds_per_move: float | None = None, rank: str | None = None
    ) -> dict[str, Any]:
        """What `--json` prints. The arguments read the same games in another way."""
        view = {"tolerance": tolerance, "seconds_per_move": seconds_per_move, "rank": rank}
        if all(value is None for value in view.values()):
            return self._summary | {"folder": str(self.path)}
        manifest = self._stored.manifest
        if rank and manifest.kind != "sweep":
            raise InputError(f"--rank orders a sweep's variants, and this is a {manifest.kind}. Leave it out.")
        if seconds_per_move is not None and manifest.kind == "tune":
            raise InputError("A tune's goals rest on its seconds per move. Tune again to change them.")
        changed = view_of(manifest.view | {name: value for name, value in view.items() if value is not None})
        stored = copy.copy(self._stored)
        stored.manifest = copy.copy(manifest)
        stored.manifest.view = manifest.view | changed | (ranking_view(rank, manifest.arms) if rank else {})
        return summarise(stored) | {"folder": str(self.path)}

    def table(self, name: str = "summary") -> pa.Table:
        """A whole table in memory: games, rounds, summary, or one of the study's own. `export` streams instead."""
        from spiaggia.report.tables import open_table

        return open_table(self._stored, name, lambda: self._summary).read_all()

    def replay(self, game: int, variant: str | int | None = None) -> dict[str, Any]:
        """A game move by move, checked against its stored rows. Games count from 1."""
        from spiaggia.studies.replaying import replay

        return replay(self._stored, native(game), None if variant is None else str(variant))

    def verify(self, *, repair: bool = False, load_bots: bool = False, threads: int | None = None) -> list[str]:
        """The faults in the folder; with `repair`, those that remain after playing damaged shards again."""
        self._stored = Stored(self.path)
        if repair and any(fault.key for fault in self._stored.faults):
            from spiaggia.studies.repairing import repair as play_again

            play_again(self.path, load_bots, {} if threads is None else {"threads": threads})
            self._stored = Stored(self.path)
        self.__dict__.pop("_summary", None)
        return [fault.message for fault in self._stored.faults]

    def report(self, to: str | Path | None = None, *, overwrite: bool = False) -> Path:
        """Write one self-contained HTML page, by default `report.html` in the study's folder."""
        from spiaggia.report.page import write_report

        return write_report(self._stored, self._summary, None if to is None else Path(to), overwrite)

    def images(self, to: str | Path, *, overwrite: bool = False) -> list[Path]:
        """Write each of the report's charts into a folder, as SVG and as PNG."""
        from spiaggia.report.images import write_images

        return write_images(self.path, self._summary, Path(to), overwrite)

    def export(self, table: str, to: str | Path, *, italian: bool = False, overwrite: bool = False) -> Path:
        """Write a table in the format that the file's extension names."""
        from spiaggia.report.export import export

        return export(self._stored, table, lambda: self._summary, Path(to), italian, overwrite)
