"""Where a report or an export may go, and writing it there whole or not at all."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from spiaggia.errors import InputError
from spiaggia.store.names import MANIFEST, is_own_name
from spiaggia.whole_files import cannot_write, written_whole


def _owned(study: Path | None, target: Path) -> bool:
    """Whether the path is, or lies in, something that this study or any other needs."""
    own = (entry.resolve() for entry in (study.iterdir() if study else ()) if is_own_name(entry.name))
    return any(map(target.is_relative_to, own)) or any(
        is_own_name(place.name.lower()) and (place.parent / MANIFEST).is_file() for place in (target, *target.parents)
    )


def check_destination(study: Path | None, to: Path, overwrite: bool) -> None:
    target = to.resolve()
    if _owned(study, target):
        raise InputError(f"'{to}' is among a study's own files, which only the study writes. Choose another place.")
    if target.exists() and not target.is_file():
        raise InputError(f"'{to}' exists and is not a file. Choose another name.")
    if target.exists() and not overwrite:
        raise InputError(f"'{to}' exists already. Choose another name, or add --overwrite.")


@contextlib.contextmanager
def whole_file(study: Path | None, to: Path, overwrite: bool) -> Iterator[BinaryIO]:
    """A file that takes the name `to` only if the block ends well."""
    try:
        with written_whole(to.resolve(), lambda: check_destination(study, to, overwrite)) as file:
            yield file
    except OSError as error:
        raise cannot_write(to, error, "Choose another place.") from None
