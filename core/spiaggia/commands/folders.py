"""The commands that read a stored study."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path

from spiaggia.commands import Printout
from spiaggia.options.chosen_games import ChosenGames
from spiaggia.options.given import GivenOptions
from spiaggia.options.options import MachineOptions, Options
from spiaggia.present.terminal import page_lines
from spiaggia.studies.stored.opened import OpenedStudy

open_folder = OpenedStudy.of


def summary(study: OpenedStudy, view: GivenOptions, *, unicode: bool, in_full: bool) -> Printout:
    found = study.summary(Options.read(view))
    return Printout(
        lambda: page_lines(found.page(), unicode, in_full=in_full), found.to_json, json_warnings=list(found.warnings())
    )


def replay(study: OpenedStudy, game: int, variant: str | None, only: int | None) -> Printout:
    told = study.replay(game, variant)
    told.story.told_rounds(only)  # refuses a round that it lacks, before anything is printed
    warnings = [
        f"Warning: the folder is damaged ({fault}). This game is played again from its seed."
        for fault in told.damage[:1]
    ]
    return Printout(lambda: told.story.lines(only), lambda: told.to_json(only), warnings, warnings)


def export(
    study: OpenedStudy,
    table: str,
    to: Path,
    games: str | None,
    variant: str | None,
    machine: GivenOptions,
    *,
    italian: bool,
    overwrite: bool,
) -> Printout:
    from spiaggia.studies.stored.export import export

    chosen = ChosenGames.read(games, variant)
    export(study, table, to, chosen, MachineOptions.read(machine), italian=italian, overwrite=overwrite)
    return Printout(lambda: [f"Wrote {to}"], warnings=list(study.summary().warnings()))


def verify(study: OpenedStudy, machine: GivenOptions, *, repair: bool, load_bots: bool) -> Printout:
    found = study.damage
    if repair:
        study.repair(load_bots, MachineOptions.read(machine))
    left, manifest, stored = study.damage, study.reader.manifest, study.reader.games_stored
    mended = [fault for fault in found if fault not in left]

    def lines() -> Iterator[str]:
        yield from (f"Repaired: {fault}" for fault in mended)
        yield from (f"Damaged: {fault}" for fault in left)
        if not left:
            yield f"Every file is sound: {stored:,} of {manifest.games_wanted:,} games are stored."
        elif study.reader.doubts_manifest:
            yield "No shard is of the study that manifest.json describes. Put the folder's own manifest.json back."
        elif not repair:
            yield "--repair plays damaged shards again. It writes missing files again too, and leaves the others alone."
        if not manifest.finished:
            yield "The study is unfinished. Run its command again to carry on."

    state = {"finished": manifest.finished, "games_stored": stored, "games_wanted": manifest.games_wanted}
    return Printout(lines, lambda: {"ok": not left, "damage": left, "repaired": mended, **state}, failed=bool(left))
