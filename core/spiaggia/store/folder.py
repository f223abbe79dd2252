"""A study's folder: where each file lies, and how it is written safely."""

from __future__ import annotations

import contextlib
import errno
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from spiaggia.errors import InputError, SpiaggiaError
from spiaggia.measure.columns import Table
from spiaggia.measure.tally import Tally
from spiaggia.store.manifest_file import MANIFEST
from spiaggia.store.receipts import read_tally

TALLIES, STUDY_FILE, LOCK, PARTIAL = "tallies", "study.toml", ".lock", ".partial"


def is_own_name(name: str) -> bool:
    """Whether a study needs the file or folder of this name. `input-` files are copies of objects that it was given."""
    return name in (*Table, TALLIES, MANIFEST) or bool(re.fullmatch(r"input-(deck|rules)(-\d+)?\.(csv|toml)", name))


class ShardKey(NamedTuple):
    game_set: int
    shard: int

    @property
    def stem(self) -> str:
        return f"{self.game_set:05}-{self.shard:08}"

    @classmethod
    def of(cls, path: Path) -> ShardKey | None:
        match = re.fullmatch(r"(\d{5,})-(\d{8,})", path.stem)
        return cls(int(match[1]), int(match[2])) if match else None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def table_file(self, table: Table, key: ShardKey) -> Path:
        return self.path / table / f"{key.stem}.parquet"

    def tally_file(self, key: ShardKey) -> Path:
        return self.path / TALLIES / f"{key.stem}.tally"

    def tally(self, game_set: int, shards: Iterable[int]) -> Tally:
        total = Tally()
        for shard in shards:
            total.add(read_tally(self.tally_file(ShardKey(game_set, shard))))
        return total

    @contextlib.contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer. The system lets go of the lock however the process ends."""
        from filelock import FileLock, Timeout

        try:
            self.path.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self.path / LOCK, timeout=0).acquire()
        except Timeout:
            raise InputError(
                f"Another spiaggia is writing to '{self.path}'. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise InputError(f"Cannot write to '{self.path}': {error.strerror}. Choose another --out.") from None
        with lock:
            yield

    def write(self, path: Path, content: bytes | pa.Buffer) -> None:
        """The file appears whole or not at all, even after a power cut."""
        partial = self.path / PARTIAL  # outside the tables' folders, where some readers would take it for data
        try:
            path.parent.mkdir(exist_ok=True)
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
                if hasattr(os, "posix_fadvise"):  # the next file reuses these pages, which is cheaper than new ones
                    os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
            partial.replace(path)
        except OSError as error:
            with contextlib.suppress(OSError):
                partial.unlink()
            cure = "Free some space" if error.errno in (errno.ENOSPC, errno.EFBIG) else "Put that right"
            raise SpiaggiaError(
                f"Cannot write '{path}': {error.strerror}. {cure}, then run the same command: it carries on from the "
                "games that are stored."
            ) from None

    def write_text(self, name: str, text: str) -> None:
        self.write(self.path / name, text.encode(errors="replace"))
