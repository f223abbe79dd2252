"""Tables that are not stored, made by playing the games again from their seeds."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from spiaggia.engine.dealer import Dealer
from spiaggia.engine.live.questions import words_of
from spiaggia.engine.live.recording import Recording, record_games
from spiaggia.engine.scalar.questions import Topic
from spiaggia.engine.scalar.tape import MOVE_FIELDS, QUESTION_FIELDS, TURN_FIELDS
from spiaggia.engine.selection import select_engine
from spiaggia.engine.support import Engine
from spiaggia.errors import DamageError, InputError
from spiaggia.execute.runner import Progress
from spiaggia.execute.same_mods import changed_mods, unchecked_sets
from spiaggia.execute.shards import batch_games, keep_freed_memory
from spiaggia.execute.threads import in_order
from spiaggia.measure import arrow
from spiaggia.measure.batch import Batch, Values
from spiaggia.measure.columns import Column, StoredTable, columns_named, table_rows
from spiaggia.mods.loading import check_allowed
from spiaggia.options.chosen_games import ChosenGames
from spiaggia.store.folder import Folder, ShardKey
from spiaggia.store.manifest import Manifest
from spiaggia.store.reader import StudyReader
from spiaggia.store.shell import how_to_mend

_ROUNDS_A_CHUNK = 768


class DataTable(StrEnum):
    GAMES = "games"
    ROUNDS = "rounds"
    TURNS = "turns"
    MOVES = "moves"
    CHOICES = "choices"

    @property
    def is_per_move(self) -> bool:
        return self in (DataTable.TURNS, DataTable.MOVES, DataTable.CHOICES)


class Stretch(NamedTuple):
    """A range of one set's games, counted from 0. With Python bots, it must lie within one shard."""

    game_set: int
    games: range


def stretches_within(stretches: Iterable[Stretch], games: range) -> list[Stretch]:
    return [
        Stretch(number, within)
        for number, its_games in stretches
        if (within := range(max(its_games.start, games.start), min(its_games.stop, games.stop)))
    ]


def _sets_of_variant(manifest: Manifest, name: str) -> list[int]:
    """A variant's sets on every deck and with every line-up, unless `name` is that of just one of them."""
    found = manifest.find_game_set(name)
    game_set = manifest.game_sets[found]
    numbers = [number for number, one in enumerate(manifest.game_sets) if one.variant.name == game_set.variant.name]
    is_variants_number = name != game_set.name and found == numbers[0]
    return numbers if name == game_set.variant.name or is_variants_number else [found]


def stored_stretches(reader: StudyReader, chosen: ChosenGames) -> list[Stretch]:
    """The chosen games that the folder holds."""
    manifest, (games, variant) = reader.manifest, chosen
    numbers = manifest.own_sets if variant is None else _sets_of_variant(manifest, variant)
    stretches = [Stretch(number, stored) for number in numbers for stored in reader.stored_ranges(number)]
    if games:
        stretches = stretches_within(stretches, games)
    if not stretches:
        raise InputError(f"'{reader.path}' holds none of those games. Choose others, or carry its command on.")
    return stretches


def labels_of(manifest: Manifest, number: int) -> dict[str, str]:
    """The columns that name a set. `train` stores none for its candidates, so theirs are added here."""
    game_set = manifest.game_sets[number]
    return dict(game_set.labels or ({"variant": game_set.name} if len(manifest.own_sets) > 1 else {}))


def _number_columns(rows: Values, fields: Sequence[str]) -> dict[str, pa.Array]:
    columns = {field: rows[:, index].astype(np.int32) for index, field in enumerate(fields)}
    return {field: arrow.numbers(one, one >= 0 if field == "captured" else None) for field, one in columns.items()}


def _choice_columns(recording: Recording) -> dict[str, pa.Array]:
    mods, rows = recording.arrays.variant.mods, recording.questions
    numbers = _number_columns(rows, QUESTION_FIELDS)
    asked = rows[:, [QUESTION_FIELDS.index(field) for field in ("mod", "topic", "wording")]]
    distinct, codes = np.unique(asked, axis=0, return_inverse=True)
    texts = {
        "mod": [mods[mod].name for mod, _, _ in distinct],
        "kind": [Topic(topic).word for _, topic, _ in distinct],
        "question": [words_of(mods[mod], topic, wording) for mod, topic, wording in distinct],
    }
    columns = numbers | {
        name: arrow.words(codes.ravel().astype(np.int32), its).cast(pa.string()) for name, its in texts.items()
    }
    return {name: columns[name] for name in ("turn", "seat", "mod", "line", "kind", "question", "options", "answer")}


def _taped_rows(recording: Recording, table: DataTable, labels: dict[str, str]) -> pa.RecordBatch:
    sizes = recording.sizes[(DataTable.MOVES, DataTable.TURNS, DataTable.CHOICES).index(table)]
    games, rounds = sizes.shape
    columns = {
        "game": arrow.numbers(
            np.arange(1, games + 1, dtype=np.int64).repeat(sizes.sum(axis=1)) + recording.arrays.first
        ),
        "round": arrow.numbers(np.tile(np.arange(1, rounds + 1, dtype=np.int32), games).repeat(sizes.ravel())),
    }
    if table is DataTable.CHOICES:
        columns |= _choice_columns(recording)
    elif table is DataTable.MOVES:
        columns |= _number_columns(recording.moves, MOVE_FIELDS)
    else:
        columns |= _number_columns(recording.turns, TURN_FIELDS)
    return arrow.record_batch(labels, columns, nullable="captured")


@dataclass(frozen=True)
class Replayer:
    folder: Folder
    manifest: Manifest
    threads: int
    progress: Progress | None = None

    def _picks(self, chunk: Stretch) -> list[bytes]:
        shard, start = divmod(chunk.games.start, self.manifest.shard_games)
        path = self.folder.table_file(StoredTable.PICKS, ShardKey(chunk.game_set, shard))
        try:
            with pq.ParquetFile(path, page_checksum_verification=True) as file:
                return file.read(["picks"], use_threads=False)["picks"][start : start + len(chunk.games)].to_pylist()
        except (OSError, pa.ArrowException):
            raise DamageError(f"The Python bots' stored moves are damaged. {how_to_mend(self.folder.path)}") from None

    def _rows(self, chunk: Stretch, tables: Sequence[DataTable]) -> list[pa.RecordBatch]:
        game_set, labels = self.manifest.game_sets[chunk.game_set], labels_of(self.manifest, chunk.game_set)
        variant, first, games = game_set.variant, chunk.games.start, len(chunk.games)
        recording = None
        if variant.uses_python or any(table.is_per_move for table in tables):
            engine = select_engine(variant) if variant.searchers else Engine.SCALAR
            picks = self._picks(chunk) if variant.uses_python else ()
            recording = record_games(variant, game_set.seed, first, games, engine, picks)
        if recording:
            arrays = recording.arrays
        else:
            arrays = Dealer(variant, game_set.seed, select_engine(variant)).play(first, games)
        return [
            _taped_rows(recording, table, labels)
            if recording and table.is_per_move
            else table_rows(Batch(arrays, variant), StoredTable(table), self._columns(StoredTable(table)), labels)
            for table in tables
        ]

    def _columns(self, table: StoredTable) -> list[Column]:
        return columns_named(table, self.manifest.columns[table])

    def _chunks(self, stretches: Sequence[Stretch], tables: Sequence[DataTable]) -> Iterator[Stretch]:
        for number, games in stretches:
            variant = self.manifest.game_sets[number].variant
            size = batch_games(variant)
            if any(table.is_per_move for table in tables):
                size = min(
                    size,
                    _ROUNDS_A_CHUNK // variant.rules.rounds,
                    max(1, 4_000_000 // variant.most_turns // variant.rules.rounds),
                )
            yield from (Stretch(number, games[start : start + size]) for start in range(0, len(games), size))

    def _check_mods(self, numbers: set[int]) -> None:
        """Refuse mods that may not run or have changed. Python bots are not loaded, so their games go unchecked."""
        game_sets = self.manifest.game_sets
        check_allowed(mod for number in numbers for mod in game_sets[number].variant.mods)
        unchecked = [n for n in unchecked_sets(self.manifest) if n in numbers and not game_sets[n].variant.uses_python]
        if change := changed_mods(self.folder, self.manifest, unchecked):
            raise InputError(f"These games cannot be played again: {change}. Run their command with a new --out.")

    def batches(self, stretches: Sequence[Stretch], tables: Sequence[DataTable]) -> Iterator[list[pa.RecordBatch]]:
        """Play the games again in order, and yield a batch of each table at a time."""
        self.manifest.check_rules_version("replay")
        self._check_mods({one.game_set for one in stretches})
        keep_freed_memory()
        done, wanted = 0, sum(len(stretch.games) for stretch in stretches)
        chunks = self._chunks(stretches, tables)
        for games, batches in in_order(
            self.threads, lambda chunk: (len(chunk.games), self._rows(chunk, tables)), chunks
        ):
            done += games
            if self.progress:
                self.progress(done, wanted)
            yield batches

    def rows(self, stretches: Sequence[Stretch], table: DataTable) -> pa.RecordBatchReader:
        """One table, with its labels as plain text."""
        batches = (batch for (batch,) in self.batches(stretches, [table]))
        first = next(batches)
        plain = pa.schema(
            one.with_type(pa.string()) if pa.types.is_dictionary(one.type) else one for one in first.schema
        )
        return pa.RecordBatchReader.from_batches(
            plain, (batch.cast(plain) for batch in itertools.chain([first], batches))
        )
