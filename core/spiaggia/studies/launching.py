"""Starting a study, or carrying one on: checks first, then the folder, then the games."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import itertools
import json
import logging
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.game.deck import Deck
from spiaggia.game.deck_files import deck_csv
from spiaggia.game.limits import MAX_THREADS
from spiaggia.game.parsing import parse_count
from spiaggia.runs.folder import LOCK, PARTIAL, Folder
from spiaggia.runs.lab import Lab
from spiaggia.runs.manifest import Manifest, read_manifest
from spiaggia.runs.shards import shard_games
from spiaggia.runs.threads import Executor, cores, on_threads
from spiaggia.studies.kind import Kind
from spiaggia.studies.options import MAX_SEED, choice, engine_for, measure, view_of, whole
from spiaggia.studies.study_files import DECK_COPY, command_line, study_toml
from spiaggia.studies.variants import looks

RUNS = Path("results", "runs")
KEEPS = ("rounds", "games", "none")
_CAP = 100  # with --precision and no --games, this many times the usual games
_GAME_ROW_BYTES, _ROUND_ROW_BYTES, _TALLY_BYTES = 3.5, 16, 40_000
_LOG = logging.getLogger("spiaggia")


def prepare(kind: Kind, options: dict[str, Any]) -> tuple[Manifest, int]:
    """Check everything, and write nothing. Returns the manifest to start with, and the games (or their cap)."""
    seed = options["seed"] = whole(options, "seed", 1, 0, MAX_SEED)
    precision = measure(options, "precision", 1, 0.001, 50) if "precision" in options else None
    plan = kind.plan(options, seed)
    variants = [arm.variant for arm in plan.arms]
    usual = (kind.games if all(variant.fast for variant in variants) else kind.slow_games) * (_CAP if precision else 1)
    games = options["games"] = parse_count(options.get("games", usual))
    size = whole(options, "shard_games", min(map(shard_games, variants)), 1, 2**20)
    options["engine"] = engine_for(options, variants)
    whole(options, "threads", 1, 1, MAX_THREADS)
    design = plan.design | ({} if kind.extends else {"games": games})
    first = min(games, next(looks(size))) if precision else games
    keep = choice(options, "keep", "games" if "decks" in options else kind.keep, KEEPS)
    view = view_of(options) | plan.view
    return Manifest(kind.name, seed, first, keep, size, plan.arms, precision, design=design, view=view), games


@contextlib.contextmanager
def executor(manifest: Manifest, options: Mapping[str, Any]) -> Iterator[Executor]:
    if "scheduler" in options:
        from spiaggia.runs.cluster import connected, on_cluster

        with connected(options["scheduler"]) as client:
            yield functools.partial(on_cluster, client)
    elif any(arm.variant.uses_python for arm in manifest.arms):
        yield functools.partial(on_threads, 1)  # threads would not speed Python up, and a bot may keep state
    else:
        yield functools.partial(on_threads, whole(options, "threads", min(cores(), MAX_THREADS), 1, MAX_THREADS))


def _stored_in(path: Path, wanted: Manifest, games: int) -> Manifest | None:
    """The study to carry on from, or None if the place is free. Refuses anything else."""
    if not (path / "manifest.json").is_file():
        if path.is_file() or (path.is_dir() and any(entry.name not in (LOCK, PARTIAL) for entry in path.iterdir())):
            raise InputError(f"'{path}' holds something other than spiaggia's results. Choose a new or empty --out.")
        return None
    stored = read_manifest(path)
    differences = list(itertools.islice(dict.fromkeys(stored.differences(wanted)), 3))
    if stored.games > games:
        differences.append(f"games is {stored.games:,} there, and only {games:,} here")
    if differences and not stored.finished and not any(path.glob("*/*")):
        return None  # it stopped before its first shard, as on a faulty bot, so there is nothing to lose
    if differences:
        raise InputError(
            f"'{path}' holds other results, and they are never overwritten: {'; '.join(differences)}. "
            "Choose another --out."
        )
    return stored


def _default_folder(wanted: Manifest, games: int) -> Path:
    """Named after the study, so that the same command finds the same folder."""
    variant = wanted.arms[0].variant
    identity = [
        wanted.design,
        wanted.keep,
        wanted.precision,
        wanted.rules_version,
        [arm.fingerprint for arm in wanted.arms],
    ]
    digest = hashlib.sha256(json.dumps(identity).encode()).hexdigest()[:6]
    bots = re.sub(r"[^a-z0-9]+", "-", variant.bot_names.lower()).strip("-") if len(set(variant.bots)) == 1 else "mixed"
    parts = (
        wanted.kind,
        f"{variant.rules.players}p",
        *([] if wanted.kind in ("tournament", "ladder") else [bots[-24:]]),
        digest,
    )
    for number in itertools.count(1):
        path = RUNS / ("-".join(parts) + f"-{number}" * (number > 1))
        with contextlib.suppress(SpiaggiaError):
            _stored_in(path, wanted, games)
            break
    return path


def _warn_of_disk(lab: Lab, games: int) -> None:
    manifest, needed = lab.manifest, 0.0
    for arm in manifest.arms:
        rules, keep = arm.variant.rules, arm.keep or manifest.keep
        row = _GAME_ROW_BYTES * (keep != "none") + _ROUND_ROW_BYTES * rules.rounds * (keep == "rounds")
        needed += games * (rules.players * row + _TALLY_BYTES / max(manifest.shard_games, 1024))
    needed *= 1 - lab.games_stored / (games * len(manifest.arms))
    free = shutil.disk_usage(lab.folder.path).free
    if needed > free:
        _LOG.warning(
            "This may need about %s GB, and the disk has %s GB free. Play fewer --games, or store less with --keep. "
            "If the disk fills, what is stored stays, and the same command carries on.",
            *(f"{size / 1e9:,.1f}" for size in (needed, free)),
        )


def _inside(directory: Path) -> contextlib.AbstractContextManager[None]:
    return contextlib.chdir(directory) if directory != Path() else contextlib.nullcontext()


def launch(kind: Kind, options: dict[str, Any], directory: Path = Path()) -> Path:
    """Play whatever the study's folder lacks. The files that `options` name are found from `directory`."""
    with _inside(directory):
        manifest, games = prepare(kind, options)
    path = Path(options["out"]) if "out" in options else _default_folder(manifest, games)
    _stored_in(path, manifest, games)
    folder = Folder(path)
    with executor(manifest, options) as execute, folder.writing():
        if stored := _stored_in(path, manifest, games):
            stored.arms[: len(manifest.arms)] = manifest.arms  # the same games, with the Python bots' code loaded
            stored.view = manifest.view
            manifest = stored
        manifest.command = command_line(kind, options, path, directory)
        folder.write_manifest(manifest)
        absolute = path.resolve()
        with _inside(directory):
            text = study_toml(kind, options, absolute)
        folder.write(path / "study.toml", text.encode(errors="replace"))
        if isinstance(options.get("deck"), Deck):
            folder.write(path / DECK_COPY, deck_csv(options["deck"]).encode())
        if "on_open" in options:
            options["on_open"](path)
        lab = Lab(folder, manifest, execute, options["engine"], options.get("progress"))
        if lab.damaged:
            _LOG.warning("%s shards are damaged, and will be played again.", len(lab.damaged))
        if lab.games_stored:
            _LOG.info("'%s' already holds %s games of this %s.", path, f"{lab.games_stored:,}", kind.name)
        if not manifest.finished or games > manifest.games:
            _warn_of_disk(lab, games)
        lab.play_shards(sorted(lab.damaged))
        kind.conduct(lab, games)
        lab.finish()
    return path
