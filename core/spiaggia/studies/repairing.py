"""Playing damaged shards again from their seeds."""

from __future__ import annotations

import contextlib
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from spiaggia.bots import Bot, make_bot
from spiaggia.engine.variant import RULES_VERSION
from spiaggia.errors import InputError
from spiaggia.runs.folder import Folder
from spiaggia.runs.lab import Lab
from spiaggia.runs.manifest import Manifest, read_manifest
from spiaggia.studies.launching import executor
from spiaggia.studies.study_files import read_study


def check_rules_version(manifest: Manifest, action: str) -> None:
    if manifest.rules_version != RULES_VERSION:
        raise InputError(
            f"These games were played under rules version {manifest.rules_version}, and this spiaggia has version "
            f"{RULES_VERSION}. To {action} them, install the release that wrote them "
            f"({manifest.versions.get('spiaggia')})."
        )


def _bots_directory(path: Path) -> Path:
    """Where the study found its files, as far as its own study file still says."""
    try:
        return read_study(path / "study.toml")[2]
    except InputError:
        return Path()


def _loaded(bot: Bot, allowed: bool, path: Path) -> Bot:
    if bot.method != "python":
        return bot
    if not allowed:
        raise InputError(f"Repairing means running the code of the bot '{bot.name}'. If you trust it, add --load-bots.")
    try:
        loaded = make_bot(bot.name)
    except InputError:
        with contextlib.chdir(_bots_directory(path)):
            loaded = make_bot(bot.name)
    if loaded != bot:
        raise InputError(f"The bot '{bot.name}' has changed since these games were played. Restore its code first.")
    return loaded


def repair(path: Path, load_bots: bool, options: Mapping[str, Any]) -> None:
    folder = Folder(path)
    with folder.writing():
        manifest = read_manifest(path)
        check_rules_version(manifest, "repair")
        with executor(manifest, options) as execute:
            lab = Lab(folder, manifest, execute, "auto", options.get("progress"))
            for number in {arm for arm, _ in lab.damaged}:
                arm = manifest.arms[number]
                bots = tuple(_loaded(bot, load_bots, path) for bot in arm.variant.bots)
                manifest.arms[number] = replace(arm, variant=replace(arm.variant, bots=bots))
            lab.play_shards(sorted(lab.damaged))
