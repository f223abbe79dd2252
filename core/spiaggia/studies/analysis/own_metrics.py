"""A user's own metrics: SQL, or a function of the tables, that gives each game a value."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow as pa

from spiaggia.bots.random import RandomBot
from spiaggia.errors import InputError, SpiaggiaError, quoted
from spiaggia.measure.metrics import METRICS
from spiaggia.options.own_metrics import Definition
from spiaggia.stats.own_sums import OwnSums
from spiaggia.store.folder import Folder
from spiaggia.store.manifest import Manifest, OwnMetric
from spiaggia.store.writer import StudyWriter

if TYPE_CHECKING:
    from spiaggia.studies.analysis.database import Source

_TRIAL_GAMES = 200  # on which a metric is tried before the study is played
_FUNCTION_GAMES = 200_000  # a function's tables are whole in memory
_RESERVED = (  # the short names of goals, and the columns of exports
    "seats", "stalemates", "ties", "comebacks", "passes", "variant", "rank", "games", "players", "bots", "deck", "mods",
)  # fmt: skip


class _Tables(Mapping[str, pa.Table]):
    """What a function is given. Each table is made when it is first asked for, by key or as an attribute."""

    def __init__(self, source: Source) -> None:
        self._source, self.made = source, dict[str, pa.Table]()

    def __getitem__(self, name: str) -> pa.Table:
        from spiaggia.studies.analysis.database import TABLES, described
        from spiaggia.studies.analysis.played_again import DataTable

        if name not in TABLES:
            raise KeyError(name)
        if name not in self.made and name in list(DataTable):
            self.made[name] = self._source.replayer.rows(self._source.stretches, DataTable(name)).read_all()
        elif name not in self.made:
            self.made[name] = described([self._source], name)
        return self.made[name]

    def __getattr__(self, name: str) -> pa.Table:
        if name.startswith("_") or name not in list(self):
            raise AttributeError(f"There is no table '{name}'")
        return self[name]

    def __iter__(self) -> Iterator[str]:
        from spiaggia.studies.analysis.database import TABLES

        return map(str, TABLES)

    def __len__(self) -> int:
        return len(list(iter(self)))


def _called(function: Callable[..., Any], tables: _Tables) -> pa.Table:
    try:
        wanted = list(inspect.signature(function).parameters)
        by_name = bool(wanted) and set(wanted) <= set(tables)
        answer = function(**{name: tables[name] for name in wanted}) if by_name else function(tables)
        return pa.table(answer)
    except SpiaggiaError:
        raise
    except Exception as error:
        advice = "It must return a table with the columns game and value."
        raise InputError(f"it raised {type(error).__name__}: {str(error)[:200]}. {advice}") from error


class OwnMeasurer:
    """Making one tries each metric on a few games, so that a bad one is refused before any long play."""

    def __init__(self, definitions: Sequence[Definition], manifest: Manifest, threads: int) -> None:
        names = [definition.name for definition in definitions]
        for name in names:
            if name in METRICS or name in _RESERVED or names.count(name) > 1:
                raise InputError(f"The name {quoted(name)} is taken. Give your metric another.")
        self._definitions, self._threads, self._done = definitions, threads, set[int]()
        self._most_games: dict[str, int] = {}
        first = manifest.game_sets[0]
        bots = tuple(bot if bot.fast else RandomBot(bot.name) for bot in first.variant.bots)
        trial = replace(manifest, game_sets=(replace(first, variant=replace(first.variant, bots=bots)),))
        for definition in definitions:
            self._measure(definition, Folder(Path()), trial, 0, _TRIAL_GAMES, is_stored=False)

    def _measure(
        self, definition: Definition, folder: Folder, manifest: Manifest, number: int, games: int, *, is_stored: bool
    ) -> OwnSums:
        from spiaggia.studies.analysis.database import SAMPLE_GAMES, Query, Source, described, kept_tables
        from spiaggia.studies.analysis.own_sums import query_sums, table_sums
        from spiaggia.studies.analysis.played_again import Replayer, Stretch

        games, size = min(games, self._most_games.get(definition.name, games)), manifest.shard_games
        stretches = [Stretch(number, range(start, min(start + size, games))) for start in range(0, games, size)]
        stored = kept_tables(manifest, stretches) if is_stored else frozenset()
        source = Source("", Replayer(folder, manifest, self._threads), stretches, stored)
        try:
            if definition.function:
                answer = _called(definition.function, tables := _Tables(source))
                per_move = bool(tables.made.keys() & {"moves", "turns", "choices"})
                self._most_games.setdefault(definition.name, SAMPLE_GAMES if per_move else _FUNCTION_GAMES)
                return table_sums(answer, games)
            query = Query(
                definition.sql, [manifest], {table: described([source], table) for table in ("cards", "variants")}
            )
            if any(table.is_per_move for table in query.needs):
                self._most_games[definition.name] = SAMPLE_GAMES
            return query_sums(query, source)
        except InputError as error:
            raise InputError(f"The metric {definition.name}: {error}") from error.__cause__

    def measure(self, writer: StudyWriter, numbers: Iterable[int]) -> None:
        """Values are worked out afresh at each launch, since SQL and functions can depend on anything."""
        numbers, manifest = [number for number in dict.fromkeys(numbers) if number not in self._done], writer.manifest
        own = dict(manifest.own_metrics)
        for definition in self._definitions:
            by_set = dict(own[definition.name].by_set) if self._done else {}
            for number in numbers:
                by_set[number] = self._measure(
                    definition, writer.folder, manifest, number, manifest.games_of(number), is_stored=True
                )
            own[definition.name] = OwnMetric(definition.text, by_set)
        self._done.update(numbers)
        writer.manifest = replace(manifest, own_metrics=own)


def own_metric_notes(manifest: Manifest) -> Iterator[str]:
    for name, metric in manifest.own_metrics.items():
        words = f"Your metric {name} is the mean of: {' '.join(metric.definition.split())}."
        if sampled := [sums.games for number, sums in metric.by_set.items() if sums.games < manifest.games_of(number)]:
            words += f" It rests on a sample, the first {min(sampled):,} games of each variant."
        valued, games = (sum(getattr(sums, part) for sums in metric.by_set.values()) for part in ("valued", "games"))
        if valued < games:
            words += (
                f" Only {valued:,} of {games:,} games gave it a value, and the others are left out, not counted as 0."
            )
        yield words
