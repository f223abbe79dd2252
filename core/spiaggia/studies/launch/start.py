"""Starting a study, or carrying one on: checks first, then the folder, then the games."""

from __future__ import annotations

import functools
import logging
import shutil
from dataclasses import replace

from spiaggia.execute.executor import executor
from spiaggia.execute.runner import Runner
from spiaggia.measure.columns import StoredTable
from spiaggia.store.folder import Folder
from spiaggia.store.writer import StudyWriter
from spiaggia.studies.launch.job import Job
from spiaggia.studies.launch.placement import choose_folder, study_in, with_loaded_bots
from spiaggia.studies.launch.request import Request
from spiaggia.studies.stored.opened import OpenedStudy
from spiaggia.studies.stored.side_files import write_missing

_GAME_ROW_BYTES, _ROUND_ROW_BYTES, _TALLY_BYTES = 3.5, 16, 40_000
_LOG = logging.getLogger("spiaggia")


def launch(request: Request) -> OpenedStudy:
    """Play whatever the study's folder lacks, and open it."""
    job, options = Job.plan(request), request.options
    folder = Folder(choose_folder(job))
    with executor(options, job.manifest) as execute, folder.writing():
        writer = _open(folder, job)
        if options.on_open:
            options.on_open(folder.path)
        _announce(writer, job)
        runner = Runner(writer, execute, options.engine, options.progress)
        runner.play_shards(writer.damaged)
        # Keep a finished search's choices, even if this release would search another way.
        is_settled = writer.manifest.finished and not request.kind.extends
        if job.measurer:
            runner.after_play = functools.partial(job.measurer.measure, writer)
        outcome = writer.manifest.outcome if is_settled else job.spec.conduct(runner, job.games)
        if not is_settled:
            if not request.kind.extends:
                runner.end_search()
            runner.after_play(writer.manifest.own_sets)
        write_missing(folder, replace(writer.manifest, outcome=outcome))
        writer.finish(outcome)
    # The writer has checked the files, and these mods are the ones that the user asked to run.
    return OpenedStudy(folder.path, thorough=False, trusted=job.manifest.mods)


def _open(folder: Folder, job: Job) -> StudyWriter:
    manifest = job.manifest
    if stored := study_in(folder.path, job):
        manifest = replace(with_loaded_bots(stored, job), view=manifest.view)
    inputs = job.request.files(folder.path)
    writer = StudyWriter(folder, replace(manifest, command=job.request.command(folder.path), inputs=inputs))
    writer.aim_at(min(job.games, manifest.games))
    writer.write_manifest()
    for name, text in inputs.items():
        folder.write_text(name, text)
    return writer


def _announce(writer: StudyWriter, job: Job) -> None:
    manifest = writer.manifest
    if writer.damaged:
        _LOG.warning("%s shards are damaged, and will be played again.", len(writer.damaged))
    if writer.games_stored:
        stored = f"{writer.games_stored:,}"
        _LOG.info("'%s' already holds %s games of this %s.", writer.folder.path, stored, manifest.kind)
    if not manifest.finished or job.games > manifest.games:
        _warn_of_disk(writer, job.games)


def _warn_of_disk(writer: StudyWriter, games: int) -> None:
    manifest, needed = writer.manifest, 0.0
    for number, game_set in enumerate(manifest.game_sets):
        rules = game_set.variant.rules
        a_seat = {StoredTable.GAMES: _GAME_ROW_BYTES, StoredTable.ROUNDS: _ROUND_ROW_BYTES * rules.rounds}
        rows = rules.players * sum(a_seat.get(table, 0) for table in manifest.tables_of(number))
        needed += games * (rows + _TALLY_BYTES / max(manifest.shard_games, 1024))
    needed *= 1 - writer.games_stored / (games * len(manifest.game_sets))
    free = shutil.disk_usage(writer.folder.path).free
    if needed > free:
        _LOG.warning(
            "This may need about %s GB, and the disk has %s GB free. Play fewer --games, or store less with --keep. "
            "If the disk fills, what is stored stays, and the same command carries on.",
            *(f"{size / 1e9:,.1f}" for size in (needed, free)),
        )
