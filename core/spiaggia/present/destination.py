"""Where a report or an export may go, and writing it there whole or not at all."""

from __future__ import annotations

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from spiaggia.errors import InputError
from spiaggia.store.names import MANIFEST, is_own_name


def _owned(study: Path, target: Path) -> bool:
    """Whether the path is, or lies in, something that this study or any other needs."""
    own = (entry.resolve() for entry in study.iterdir() if is_own_name(entry.name))
    return any(map(target.is_relative_to, own)) or any(
        is_own_name(place.name.lower()) and (place.parent / MANIFEST).is_file() for place in (target, *target.parents)
    )


def _check(study: Path, to: Path, overwrite: bool) -> Path:
    target = to.resolve()
    if _owned(study, target):
        raise InputError(f"'{to}' is among a study's own files, which only the study writes. Choose another place.")
    if target.exists() and not target.is_file():
        raise InputError(f"'{to}' exists and is not a file. Choose another name.")
    if target.exists() and not overwrite:
        raise InputError(f"'{to}' exists already. Choose another name, or add --overwrite.")
    return target


@contextlib.contextmanager
def whole_file(study: Path, to: Path, overwrite: bool) -> Iterator[BinaryIO]:
    """A file that takes the name `to` only if the block ends well."""
    partial = None
    try:
        target = _check(study, to, overwrite)
        with contextlib.suppress(FileExistsError):
            target.parent.mkdir(parents=True)
        partial = target.with_name(f".spiaggia-{secrets.token_hex(4)}.partial")
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(_check(study, to, overwrite))  # again, since a long export takes minutes
    except OSError as error:
        raise InputError(f"Cannot write '{to}': {error.strerror or error}. Choose another place with --to.") from None
    finally:
        if partial:
            with contextlib.suppress(OSError):
                partial.unlink()
