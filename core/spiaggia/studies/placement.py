"""Which folder a study goes in, and whether what is there is the same study."""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import re
from pathlib import Path

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.store.folder import LOCK, PARTIAL
from spiaggia.store.manifest import Manifest
from spiaggia.store.manifest_file import MANIFEST, read_manifest
from spiaggia.studies.job import Job

RUNS = Path("results", "runs")


def study_in(path: Path, job: Job) -> Manifest | None:
    """The study to carry on from, or None if the place is free. Refuses anything else."""
    if not (path / MANIFEST).is_file():
        if path.is_file() or (path.is_dir() and any(entry.name not in (LOCK, PARTIAL) for entry in path.iterdir())):
            raise InputError(f"'{path}' holds something other than spiaggia's results. Choose a new or empty --out.")
        return None
    stored = read_manifest(path)
    differences = list(itertools.islice(dict.fromkeys(stored.differences(job.manifest)), 3))
    if stored.games > job.games:
        differences.append(f"games is {stored.games:,} there, and only {job.games:,} here")
    if differences and not stored.finished and not any(path.glob("*/*")):
        return None  # it stopped before its first shard, as on a faulty bot, so there is nothing to lose
    if differences:
        raise InputError(
            f"'{path}' holds other results, and they are never overwritten: {'; '.join(differences)}. "
            "Choose another --out."
        )
    return stored


def _default_name(job: Job) -> str:
    """It must come out the same in every release, so that the same command finds the same folder."""
    manifest, variant = job.manifest, job.manifest.first_variant
    fingerprints = [game_set.fingerprint for game_set in manifest.game_sets]
    identity = [manifest.design, manifest.keep, manifest.precision, manifest.rules_version, fingerprints]
    parts = [manifest.kind, f"{variant.rules.players}p"]
    if not job.request.kind.seats_vary:
        bots = re.sub(r"[^a-z0-9]+", "-", variant.bot_names.lower()).strip("-")
        parts.append(bots[-24:] if len(set(variant.bots)) == 1 else "mixed")
    return "-".join([*parts, hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:6]])


def choose_folder(job: Job) -> Path:
    """The one that was named, or else the first under RUNS that is free or holds this study."""
    if job.out is not None:
        study_in(job.out, job)
        return job.out
    name = _default_name(job)
    for number in itertools.count(1):
        path = RUNS / (f"{name}-{number}" if number > 1 else name)
        with contextlib.suppress(SpiaggiaError):
            study_in(path, job)
            break
    return path
