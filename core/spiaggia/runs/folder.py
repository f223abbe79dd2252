"""A study's folder: where each file lies, how it is written safely, and what is really there."""

from __future__ import annotations

import contextlib
import errno
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spiaggia.errors import DamageError, InputError, SpiaggiaError
from spiaggia.runs.manifest import Manifest
from spiaggia.runs.receipts import Receipt, file_checksum, read_receipt, read_tally
from spiaggia.runs.tally import Tally

TABLES = ("games", "rounds", "picks")
LOCK, PARTIAL = ".lock", ".partial"
Key = tuple[int, int]  # arm, shard


class Fault(NamedTuple):
    key: Key | None  # the shard to play again, if that would mend it
    message: str


@dataclass
class Inventory:
    """`receipts` has the shards whose tallies are sound, even if their tables are not."""

    receipts: dict[Key, Receipt] = field(default_factory=dict)
    faults: list[Fault] = field(default_factory=list)


def _key_of(path: Path) -> Key | None:
    match = re.fullmatch(r"(\d{5,})-(\d{8,})", path.stem)
    return (int(match[1]), int(match[2])) if match else None


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def file(self, table: str, key: Key) -> Path:
        return self.path / table / f"{key[0]:05}-{key[1]:08}.{'tally' if table == 'tallies' else 'parquet'}"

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

    def write(self, path: Path, content: Any) -> None:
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

    def write_once(self, name: str, text: str) -> None:
        """For a file that the user may go on to edit."""
        if not (self.path / name).exists():
            self.write(self.path / name, text.encode())

    def write_manifest(self, manifest: Manifest) -> None:
        self.write(self.path / "manifest.json", manifest.to_json().encode())

    def write_shard(self, key: Key, tables: dict[str, Any], receipt: bytes) -> None:
        """A shard counts once its receipt is there, so an older receipt goes first and the new one comes last."""
        self.file("tallies", key).unlink(missing_ok=True)
        for table, content in tables.items():
            self.write(self.file(table, key), content)
        self.write(self.file("tallies", key), receipt)

    def tally(self, arm: int, shards: Iterable[int]) -> Tally:
        total = Tally()
        for shard in shards:
            total.add(read_tally(self.file("tallies", (arm, shard))))
        return total

    def inventory(self, manifest: Manifest, thorough: bool = True) -> Inventory:
        """Check every file against its receipt; unless `thorough`, the tables by size alone."""
        found = Inventory()

        def expected(key: Key | None) -> bool:
            return key is not None and key[0] < len(manifest.arms) and key[1] < manifest.shard_count(key[0])

        for path in sorted((self.path / "tallies").glob("*.tally")):
            key = _key_of(path)
            if key is None or not expected(key):
                continue
            try:
                found.receipts[key] = receipt = self._receipt(manifest, key)
                found.faults += (Fault(key, problem) for problem in self._table_problems(key, receipt, thorough))
            except DamageError as error:
                found.faults.append(Fault(key, str(error)))
        if manifest.finished:
            for arm in range(len(manifest.arms)):
                keys = ((arm, shard) for shard in range(manifest.shard_count(arm)))
                absent = (key for key in keys if key not in found.receipts and not self.file("tallies", key).exists())
                found.faults += (Fault(key, f"tallies/{self.file('tallies', key).name} is missing") for key in absent)
        for table in TABLES:
            strays = (path for path in sorted((self.path / table).glob("*.parquet")) if not expected(_key_of(path)))
            found.faults += (
                Fault(None, f"{table}/{path.name} is not part of this run; move it away") for path in strays
            )
        return found

    def _receipt(self, manifest: Manifest, key: Key) -> Receipt:
        path = self.file("tallies", key)
        receipt, size = read_receipt(path), manifest.shard_size(*key)
        fits = receipt.games == size or (receipt.games < size and not manifest.finished)
        place = (manifest.arms[key[0]].fingerprint, key[1] * manifest.shard_games)
        if not fits or (receipt.fingerprint, receipt.first) != place:
            raise DamageError(f"tallies/{path.name} holds other games than manifest.json describes")
        return receipt

    def _table_problems(self, key: Key, receipt: Receipt, thorough: bool) -> Iterator[str]:
        for table, (size, checksum) in receipt.files.items():
            path = self.file(table, key)
            name = f"{table}/{path.name}"
            if not path.is_file():
                yield f"{name} is missing"
            elif path.stat().st_size < size:
                yield f"{name} is truncated"
            elif path.stat().st_size > size or (thorough and file_checksum(path) != checksum):
                yield f"{name} is altered"
