"""A stored study and its typed results. `Study` and the commands are its two faces."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from spiaggia.errors import InputError
from spiaggia.store.reader import StudyReader
from spiaggia.studies.job import Machine, read_view
from spiaggia.studies.kinds import kind_named
from spiaggia.studies.options import GivenOptions, native
from spiaggia.studies.summary import Summary

if TYPE_CHECKING:
    from spiaggia.studies.replay import Replay


class OpenedStudy:
    def __init__(self, path: Path, thorough: bool = True) -> None:
        self.path, self.reader = path, StudyReader(path, thorough)
        self._summary: Summary | None = None

    def reopen(self) -> None:
        self.reader, self._summary = StudyReader(self.path), None

    @property
    def damage(self) -> list[str]:
        return [fault.message for fault in self.reader.faults]

    def summary(self, options: GivenOptions | None = None) -> Summary:
        """`options` read the same games in another way."""
        manifest = self.reader.manifest
        if options and options.raw:
            if "rank" in options.raw and "rank" not in kind_named(manifest.kind).options:
                raise InputError(f"--rank orders a sweep's variants, and this is a {manifest.kind}. Leave it out.")
            variants = [game_set.variant for game_set in manifest.game_sets]
            return Summary.read(self.reader, read_view(options, manifest.view, variants))
        self._summary = self._summary or Summary.read(self.reader, manifest.view)
        return self._summary

    def replay(self, game: object, variant: object = None) -> Replay:
        from spiaggia.studies.replay import find_game_set, replay

        manifest = self.reader.manifest
        if variant is None:
            return replay(self.reader, kind_named(manifest.kind).sample_set(manifest), native(game))
        return replay(self.reader, find_game_set(manifest, str(variant)), native(game))

    def repair(self, load_bots: bool, options: GivenOptions) -> None:
        from spiaggia.studies.repair import repair

        machine = Machine.read(options)
        if any(fault.key for fault in self.reader.faults):
            repair(self.path, load_bots, machine)
            self.reopen()
