"""Which folder a study goes in, and whether what is there is the same study."""

from __future__ import annotations

import itertools
import logging
import re
from collections.abc import Sequence
from pathlib import Path

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.execute.same_bots import changed_play
from spiaggia.execute.same_mods import changed_mods, unchecked_sets
from spiaggia.store.folder import Folder
from spiaggia.store.manifest import Manifest
from spiaggia.store.manifest_file import read_manifest
from spiaggia.store.names import LOCK, MANIFEST, PARTIAL, RUNS
from spiaggia.studies.launch.job import Job


def study_in(path: Path, job: Job) -> Manifest | None:
    """The study to carry on from, or None if the place is free. Refuses anything else."""
    if not (path / MANIFEST).is_file():
        if path.is_file() or (path.is_dir() and any(entry.name not in (LOCK, PARTIAL) for entry in path.iterdir())):
            raise InputError(f"'{path}' holds something other than spiaggia's results. Choose a new or empty --out.")
        return None
    stored = read_manifest(path)
    differences = list(
        itertools.islice(dict.fromkeys(stored.differences(job.manifest, job.request.kind.design_words)), 3)
    )
    fewest = stored.games if stored.finished else stored.finished_games  # --games may be lowered while it is unfinished
    if fewest > job.games:
        differences.append(f"games is {fewest:,} there, and only {job.games:,} here")
    if differences and not stored.finished and not any(path.glob("*/*")):
        return None  # it stopped before its first shard, as on a faulty bot, so there is nothing to lose
    if differences:
        raise _refusal(path, differences)
    return stored


def _refusal(path: Path, differences: Sequence[str]) -> InputError:
    return InputError(
        f"'{path}' holds other results, and they are never overwritten: {'; '.join(differences)}. Choose another --out."
    )


def _changed_play(path: Path, stored: Manifest | None, job: Job) -> str | None:
    if stored is None:
        return None
    folder, loaded = Folder(path), with_loaded_bots(stored, job)
    return changed_play(folder, loaded) or changed_mods(folder, loaded, unchecked_sets(stored))


def with_loaded_bots(stored: Manifest, job: Job) -> Manifest:
    """A stored study, with the code of the job's Python bots and mods in every set that a search has added too."""
    loaded = {bot: bot for variant in job.manifest.variants for bot in variant.bots}
    return stored.with_bots(lambda bot: loaded.get(bot, bot)).trusting(job.manifest.mods)


def _default_name(job: Job) -> str:
    """The name must come out the same in every release, so that the same command finds the same folder."""
    manifest, variant = job.manifest, job.manifest.first_variant
    parts = [manifest.kind, *([] if job.request.kind.players_vary else [f"{variant.rules.players}p"])]
    if not job.request.kind.seats_vary:
        bots = re.sub(r"[^a-z0-9]+", "-", variant.bot_names.lower()).strip("-")
        parts.append("mixed" if variant.has_mixed_bots else bots[-24:])
    return "-".join([*parts, manifest.identity[:6]])


def choose_folder(job: Job) -> Path:
    """The folder that --out names, or else the first under RUNS that is free or holds this study."""
    if out := job.request.options.out:
        if change := _changed_play(out, study_in(out, job), job):
            raise _refusal(out, [change])
        return out
    name = _default_name(job)
    for number in itertools.count(1):
        path = RUNS / (f"{name}-{number}" if number > 1 else name)
        try:
            stored = study_in(path, job)
        except SpiaggiaError:
            continue
        if stored and stored.games > job.games != stored.finished_games:
            continue  # a quick look must not cut a long run short
        if not (change := _changed_play(path, stored, job)):
            break
        logging.getLogger("spiaggia").info("'%s' is not used again: %s.", path, change)
    return path
