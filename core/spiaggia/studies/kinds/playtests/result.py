"""How well each variant's simulated rounds fit the rounds on the sheet."""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow.parquet as pq

from spiaggia.engine.card_sets import count_among
from spiaggia.game.files.score_sheets import PlayedRound
from spiaggia.json_types import Json
from spiaggia.measure.columns import PILES, StoredTable
from spiaggia.present.blocks import Listing, Row, Rows, wide
from spiaggia.present.charts.kinds import Chart, Intervals, Line
from spiaggia.stats import plausibility
from spiaggia.stats.estimates import Confidence, Estimate, Floats, estimates_json
from spiaggia.stats.plausibility import CARDS, FEATURES, TOTAL, Fit
from spiaggia.stats.units import interval, written
from spiaggia.store.folder import ShardKey
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.story.phrases import counted
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.kinds.playtests.sheet_reading import SheetReading, stored_rounds
from spiaggia.studies.kinds.playtests.spec import FEWEST_GAMES

_NAMES = ("points", "spread", "scoreless", "first_seat_lead", "cards", "locked")  # of the features, in JSON
_MOST_ROUNDS = 300_000  # of the simulated ones, to read
_NOTABLE = 0.1  # a gap in the points a round that a sheet should be able to show
_FASTEST_PACE = 0.5  # seconds a move that people could keep up


def _observed(rounds: Sequence[PlayedRound]) -> Floats:
    cards, locked = (np.array([getattr(one, name) for one in rounds], np.float64) for name in ("cards", "locked"))
    return plausibility.features(np.array([one.scores for one in rounds]), cards, locked)


def _simulated(reader: StudyReader, number: int, shards: Sequence[int]) -> tuple[Floats, Floats, Floats]:
    """Each simulated round's features, number and moves."""
    rules = reader.manifest.game_sets[number].variant.rules
    wanted = shards[: math.ceil(_MOST_ROUNDS / (reader.manifest.shard_games * rules.rounds))]
    files = [reader.folder.table_file(StoredTable.ROUNDS, ShardKey(number, shard)) for shard in wanted]
    piles = [name for name in PILES if name in reader.manifest.columns[StoredTable.ROUNDS]]
    rows = pq.read_table(files, columns=["round", "score", *piles, "plays", "end"], partitioning=None)
    by_seat = {name: rows[name].to_numpy().reshape(-1, rules.players) for name in rows.column_names}
    cards = count_among(tuple(by_seat[name] for name in piles)).sum(axis=1)
    locked = by_seat["end"][:, 0] == "stalemate"
    return plausibility.features(by_seat["score"], cards, locked), by_seat["round"][:, 0], by_seat["plays"].sum(axis=1)


def _pace(rounds: Sequence[PlayedRound], observed: Floats, simulated: Floats, moves: Floats) -> Estimate | None:
    """Seconds a move: the minutes, over the moves that simulated rounds with such cards, or such points, have."""
    timed = [index for index, one in enumerate(rounds) if one.minutes]
    if len(timed) < 2:
        return None
    guide = CARDS if np.isfinite(observed[timed, CARDS]).all() else TOTAL
    apart = simulated[:, guide] - simulated[:, guide].mean()
    slope = float(apart @ moves) / max(float(apart @ apart), 1e-9)
    expected = (moves.mean() + slope * (observed[timed, guide] - simulated[:, guide].mean())).clip(1)
    seconds = 60 * np.array([rounds[index].minutes for index in timed], np.float64)
    pace, games = float(seconds.sum() / expected.sum()), np.array([rounds[index].game for index in timed])
    errors = seconds - pace * expected
    if len(set(games)) > 2:  # people keep their pace through a game
        errors = np.array([errors[games == game].sum() for game in sorted(set(games))])
    half = (
        Confidence().multiplier(len(errors), len(errors))
        * float(errors.std(ddof=1))
        * math.sqrt(len(errors))
        / float(expected.sum())
    )
    return Estimate(pace, max(pace - half, 0), pace + half)


@dataclass(frozen=True)
class Candidate:
    name: str
    fit: Fit
    pace: Estimate | None

    @property
    def estimates(self) -> dict[str, Estimate | None]:
        return dict(zip(_NAMES, self.fit.expected, strict=True)) | {"seconds_per_move": self.pace}


@dataclass(frozen=True)
class PlaytestsResult(Result):
    real_games: int
    real_rounds: int
    means: Floats  # the sheet's
    candidates: tuple[Candidate, ...]  # the baseline first
    reading: SheetReading

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        manifest = reader.manifest
        damaged = {fault.key.shard for fault in reader.faults if fault.key}
        shards = [shard for shard in reader.common_shards(range(len(manifest.game_sets))) if shard not in damaged]
        if not shards:
            return NoResult(("variants",))
        rounds = stored_rounds(manifest.design)
        observed, candidates = _observed(rounds), []
        for number, game_set in enumerate(manifest.game_sets):
            simulated, numbers, moves = _simulated(reader, number, shards)
            by_number = {
                n: pool
                for n in range(1, game_set.variant.rules.rounds + 1)
                if len(pool := simulated[numbers == n]) >= FEWEST_GAMES
            }
            pools = [by_number.get((one.number - 1) % max(by_number, default=1) + 1, simulated) for one in rounds]
            candidates.append(
                Candidate(game_set.name, plausibility.fit(observed, pools), _pace(rounds, observed, simulated, moves))
            )
        games, real = reader.tally(0, shards).games, len({one.game for one in rounds})
        means = plausibility.sheet_means(observed)
        return cls(games, real, len(rounds), means, tuple(candidates), SheetReading.of(manifest.design))

    @property
    def _ranked(self) -> list[Candidate]:
        return sorted(self.candidates, key=lambda one: (not one.fit.plausible, -one.fit.likelihood))

    def _games_to_reject(self, candidate: Candidate, shift: Floats) -> int | None:
        times = plausibility.times_as_many(candidate.fit, shift, self.real_rounds)
        return None if times is None else math.ceil(float(f"{times * self.real_games:.2g}"))

    def _games_to_tell(self, candidate: Candidate) -> int | None:
        """The real games needed to reject this candidate, if the likeliest one is true."""
        return self._games_to_reject(candidate, self._ranked[0].fit.means - candidate.fit.means)

    @property
    def _games_to_test(self) -> int | None:
        """The real games needed to show a notable gap in the points, and in whatever varies with them."""
        best = self._ranked[0].fit
        shift = best.covariance[TOTAL] / best.covariance[TOTAL, TOTAL] * _NOTABLE * best.means[TOTAL]
        return self._games_to_reject(self._ranked[0], shift)

    def to_json(self) -> Json:
        ranks = {one.name: rank for rank, one in enumerate(self._ranked, 1)}
        variants = [
            {
                "name": one.name,
                "plausible": one.fit.plausible,
                "p_value": one.fit.p_value,
                "rank": ranks[one.name],
                "games_to_tell": self._games_to_tell(one),
                "seconds_per_move": one.pace and one.pace.to_json(),
                "expected": estimates_json(dict(zip(_NAMES, one.fit.expected, strict=True))),
            }
            for one in self.candidates
        ]
        means = {
            name: None if math.isnan(mean) else mean for name, mean in zip(_NAMES, self.means.tolist(), strict=True)
        }
        sheet = {
            "games": self.real_games,
            "rounds": self.real_rounds,
            "means": means,
            "games_to_test": self._games_to_test,
            **self.reading.to_json(),
        }
        return {"sheet": sheet, "variants": variants}

    def _why_not(self, candidate: Candidate) -> str:
        known = [
            (name, mean, one)
            for name, mean, one in zip(FEATURES, self.means, candidate.fit.expected, strict=True)
            if one
        ]
        name, mean, one = max(known, key=lambda its: abs(its[1] - its[2].value) / max(its[2].half_width, 1e-9))
        if one.low <= mean <= one.high:
            return "no one figure is odd, but they do not go together"
        return f"{name.lower()} is {mean:.3g} on the sheet, where such sheets have {interval(one)}"

    def findings(self) -> Iterator[str]:
        best = self._ranked[0]
        games_are = counted(self.real_games, "game") + (" is" if self.real_games == 1 else " are")
        plausible = [one for one in self._ranked if one.fit.plausible]
        if plausible:
            yield f"The sheet's {games_are} plausible under {'; '.join(one.name for one in plausible)}." + (
                f" The likeliest is {best.name}." if len(plausible) > 1 else ""
            )
        else:
            yield f"The sheet's {games_are} plausible under none of these. Try other readings, or --vs bots=casual."
        for one in self._ranked[len(plausible) :]:
            yield f"Not plausible under {one.name}: {self._why_not(one)}."
        for one in plausible[1:]:
            needed = self._games_to_tell(one)
            outlook = "their scores are so alike that no number may"
            if needed:
                outlook = f"about {max(needed, self.real_games + 1):,} would tell"
            yield f"Too few games to tell {best.name} from {one.name}: {outlook}."
        if plausible and (needed := self._games_to_test or 0) > self.real_games:
            yield (
                f"Too few games for a close test: it takes about {needed:,} to show a gap of "
                f"{_NOTABLE:.0%} in the points."
            )
        if best.pace and best.pace.value < _FASTEST_PACE:
            yield (
                f"The sheet's minutes make under {_FASTEST_PACE} seconds a move, which is faster than people play. "
                "If its times are hours and minutes, head their column 'time (h:mm)'."
            )
        elif best.pace:
            yield (
                f"Under {best.name}, the sheet's minutes make {written(best.pace)} seconds a move. "
                f"Give other commands --seconds-per-move {best.pace.value:.1f}."
            )
        yield from self.reading.findings()

    def notes(self) -> Iterator[str]:
        return self.reading.notes()

    def listings(self) -> Iterator[Listing]:
        rows = [
            (
                one.name,
                "yes" if one.fit.plausible else "no",
                f"{one.fit.p_value:.3f}" if one.fit.p_value >= 0.001 else "<0.001",
                written(one.pace) if one.pace else "",
            )
            for one in self._ranked
        ]
        note = (
            "p: the share of simulated sheets that lie at least as far out. Plausible (p of 0.05 or "
            "more) is not proven."
        )
        pace = "Seconds a move" if self._ranked[0].pace else ""
        yield Listing("Candidates, likeliest first", ("Variant", "Plausible", "p", pace), rows, note)
        spreads = [
            (name, f"{mean:.3g}", *(interval(one) for one in expected if one))
            for name, mean, *expected in zip(
                FEATURES, self.means, *(one.fit.expected for one in self._ranked), strict=True
            )
            if expected[0]
        ]
        header = ("Mean of a round", "Sheet", *(one.name for one in self._ranked))
        yield Listing(
            "The sheet against the simulated spread",
            header,
            spreads,
            "Ranges hold 95% of simulated sheets of this size.",
        )

    def charts(self) -> Iterator[Chart]:
        for feature, name in enumerate(FEATURES):
            if rows := [(one.name, expected) for one in self._ranked if (expected := one.fit.expected[feature])]:
                caption = "Lines hold 95% of simulated sheets of this size."
                yield Intervals(
                    title=name,
                    caption=caption,
                    rows=rows,
                    axis="Mean of a sheet",
                    line=Line(self.means[feature], "the sheet"),
                )

    def summary_rows(self) -> Iterator[Row]:
        for one in self.candidates:
            yield from estimate_rows("variant", one.name, one.estimates)

    def _variant_rows(self) -> Iterator[Row]:
        for rank, one in enumerate(self._ranked, 1):
            yield {
                "variant": one.name,
                "rank": rank,
                "plausible": one.fit.plausible,
                "p_value": one.fit.p_value,
                **wide(one.estimates),
            }

    def exports(self) -> Mapping[str, Rows]:
        return {"variants": self._variant_rows}
