"""A shard's `.tally` file. It is written after the shard's tables, so it is also the receipt for them.

line 1   the XXH3-128 checksum of all that follows
line 2   JSON: the receipt, and the names and shapes of the arrays
the rest the arrays, as little-endian int64, in one Zstandard frame
"""

from __future__ import annotations

import json
import math
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import xxhash

from spiaggia.errors import DamageError
from spiaggia.json_types import Json
from spiaggia.measure.columns import StoredTable
from spiaggia.stats.tally import Integers, Tally


class Receipt(NamedTuple):
    fingerprint: str
    first: int
    games: int
    engine: str
    files: Mapping[StoredTable, tuple[int, str]]  # size and checksum by table
    place: str | None  # see `Manifest.place_of`; format 1 lacks it
    rules_version: int


def checksum(content: bytes | pa.Buffer) -> str:
    return xxhash.xxh3_128_hexdigest(content)


def file_checksum(path: Path) -> str:
    digest = xxhash.xxh3_128()
    with path.open("rb") as file:
        while block := file.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def write_receipt(receipt: Receipt, tally: Tally) -> bytes:
    parts = {"sums": tally.sums, "histograms": tally.histograms}
    shapes = {part: {name: array.shape for name, array in arrays.items()} for part, arrays in parts.items()}
    numbers = np.concatenate([array.ravel() for arrays in parts.values() for array in arrays.values()], dtype="<i8")
    body = json.dumps({"receipt": receipt._asdict(), "shapes": shapes}).encode() + b"\n"
    body += pa.compress(numbers, "zstd", asbytes=True)
    return checksum(body).encode() + b"\n" + body


def _open(path: Path) -> tuple[Json, bytes]:
    try:
        stated, _, body = path.read_bytes().partition(b"\n")
    except OSError as error:
        raise DamageError(f"tallies/{path.name} cannot be read ({error.strerror})") from None
    if stated != checksum(body).encode():
        raise DamageError(f"tallies/{path.name} is truncated or altered")
    return _parts(body)


def _parts(body: bytes) -> tuple[Json, bytes]:
    header, _, packed = body.partition(b"\n")
    return json.loads(header), packed


def _receipt(stored: Json) -> Receipt:
    files = {StoredTable(table): (size, digest) for table, (size, digest) in stored["files"].items()}
    first_fields = (stored[name] for name in ("fingerprint", "first", "games", "engine"))
    return Receipt._make((*first_fields, files, stored.get("place"), stored.get("rules_version", 1)))


def read_receipt(path: Path) -> Receipt:
    return _receipt(_open(path)[0]["receipt"])


def read_tally(path: Path) -> tuple[Receipt, Tally]:
    header, packed = _open(path)
    return _receipt(header["receipt"]), _tally(header, packed)


def tally_in(content: bytes) -> Tally:
    """The tally in what `write_receipt` has just made."""
    return _tally(*_parts(content.partition(b"\n")[2]))


def _tally(header: Json, packed: bytes) -> Tally:
    size = sum(math.prod(shape) for shapes in header["shapes"].values() for shape in shapes.values())
    numbers = np.frombuffer(pa.decompress(packed, 8 * size, "zstd", asbytes=True), "<i8")
    parts: dict[str, dict[str, Integers]] = {part: {} for part in header["shapes"]}
    start = 0
    for part, shapes in header["shapes"].items():
        for name, shape in shapes.items():
            end = start + math.prod(shape)
            parts[part][name], start = numbers[start:end].reshape(shape), end
    return Tally(parts["sums"], parts["histograms"])
