"""Which games run, compare and sweep play.

They play every variant in each of some blocks. Block 0 has the variants as they were given. Then --decks adds a block
for each drawn deck, and --tables one for each seating of each line-up. The manifest lists the sets block by block,
and then the probes. With --adapt, the first of those make one more block, of the bots as they were given.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from spiaggia.bots.weights import Weights
from spiaggia.errors import InputError
from spiaggia.execute.runner import Runner
from spiaggia.game.deck import Deck
from spiaggia.game.families import FAMILIES, redraw_corners
from spiaggia.game.partly_known import fill_unknown
from spiaggia.json_types import Json
from spiaggia.measure.measurements import Measurements
from spiaggia.options.options import Options
from spiaggia.stats.estimates import Confidence, Estimate, sequential
from spiaggia.store.game_set import OWN_SEATING, GameSet
from spiaggia.store.manifest import Manifest
from spiaggia.studies.common.kind import Plan, Spec, check_size
from spiaggia.studies.common.precision import Stop, looks
from spiaggia.studies.common.probes import all_played_by, seated_probe, whole_table_probe
from spiaggia.studies.comparison.line_ups import (
    FEWEST_NEIGHBOURS,
    LINE_UP_GAMES,
    LINE_UPS,
    MIXED_LINE_UPS,
    named_player,
    one_among,
    seating_count,
    seatings,
)
from spiaggia.studies.training.adapting import (
    BEFORE,
    adapted_if,
    adapting_trainings,
    check_learners,
    gain_probe,
)
from spiaggia.studies.training.coach import Budget, starting_weights
from spiaggia.variants.variant import Variant

OPTIONS = ("precision", "decks", "metrics")
DESIGN_WORDS = {"unadapted": "only one of them has --adapt, or their --decks or --tables differ"}
_RACE_HORIZON = 8  # shards: about where most variants drop out
_PARTLY_KNOWN = "partly known"
_ADAPTED_GAMES = 100_000  # by default
_BUDGET = Budget(generations=48, lanes_rounds=8192, scalar_rounds=1024, asking_rounds=256)
_UNSEEN = 5  # an event that has not come up in n games may still have a chance of about 5/n


class SetKey(NamedTuple):
    """Which of a comparison's game sets is meant."""

    block: int
    variant: int  # 0 for the baseline


@dataclass(frozen=True)
class Design:
    variants: int
    families: Sequence[str]  # of each drawn deck
    line_ups: Mapping[str, Sequence[int]]  # each one's blocks
    unadapted: int = 0  # with --adapt, the block of the bots as they were given

    @classmethod
    def of(cls, manifest: Manifest) -> Design:
        stored = manifest.design
        return cls(stored["variants"], stored["families"], stored.get("tables", {}), stored.get("unadapted", 0))

    def to_json(self) -> Json:
        design = {"variants": self.variants, "decks": len(self.families), "families": self.families}
        return design | {key: one for key, one in (("tables", self.line_ups), ("unadapted", self.unadapted)) if one}

    def number(self, key: SetKey) -> int:
        """The set's number in the manifest."""
        return key.block * self.variants + key.variant

    def key(self, number: int) -> SetKey:
        return SetKey(*divmod(number, self.variants))


def named_variants(manifest: Manifest) -> list[Variant]:
    return manifest.variants[: Design.of(manifest).variants]


class Confidences(NamedTuple):
    single: Confidence  # for one variant's metrics
    paired: Confidence  # for differences from the baseline: wider, the more variants there are


def confidences(manifest: Manifest) -> Confidences:
    single = sequential(manifest.precision)
    if "race" in manifest.design:
        single = Confidence(horizon=_RACE_HORIZON * manifest.shard_games)
    return Confidences(single, single.among(Design.of(manifest).variants - 1))


@dataclass(frozen=True)
class VariantsSpec(Spec):
    variants: tuple[Variant, ...]  # the baseline first
    decks: int
    tables: bool
    adapt: bool = field(default=False, kw_only=True)

    @classmethod
    def of(cls, variants: Sequence[Variant], options: Options) -> VariantsSpec:
        decks, tables = options.decks, options.tables
        check_size(len(variants) * (decks + 1), "Use fewer values or decks.")
        if decks and any(variant.deck != variants[0].deck for variant in variants):
            raise InputError(
                "--decks redraws the corners of one deck, but the variants have different decks. Drop one or the other."
            )
        if tables and len({frozenset(variant.bots) for variant in variants}) > 1:
            raise InputError(
                "--tables seats its own players, but the variants have different bots. Drop one or the other."
            )
        seated = sum(seating_count(variants, line_up) for line_up in LINE_UPS) if tables else 0
        check_size(len(variants) * (1 + decks + seated), "Use fewer variants.")
        if options.adapt:
            check_learners(variants)
        return cls(tuple(variants), decks, tables, adapt=options.adapt)

    def _drawn_decks(self, seed: int) -> list[tuple[str, Deck]]:
        """Each with its family."""
        own, seeds = self.variants[0].deck, range(seed + 1, seed + 1 + self.decks)
        if own.drawn:
            filled = (replace(fill_unknown(own, one, typical=False), name=f"{own.name}-{one}") for one in seeds)
            return [(_PARTLY_KNOWN, deck) for deck in filled]
        return [(family, redraw_corners(own, family, one)) for one, family in zip(seeds, itertools.cycle(FAMILIES))]

    def _plan(self, seed: int, weights: Sequence[Weights | None]) -> Plan:
        """`weights` has, for each variant, those of its adapted players, or None."""
        drawn, count, game_sets = self._drawn_decks(seed), len(self.variants), []
        for number, deck in enumerate([None, *(deck for _, deck in drawn)]):
            for variant, its_weights in zip(self.variants, weights, strict=True):
                labels = {"variant": variant.name} if count > 1 else {}
                labels |= {"deck": (deck or self.variants[0].deck).name} if drawn else {}
                labels |= {"seating": OWN_SEATING} if self.tables else {}
                played = adapted_if(replace(variant, deck=deck or variant.deck), its_weights)
                # Each deck has deals of its own, so that the decks' errors are independent.
                game_sets.append(GameSet(played, seed + number, labels))
        own_sets, line_ups = game_sets[:count], dict[str, list[int]]()
        for line_up in LINE_UPS if self.tables else ():
            turns = seating_count(self.variants, line_up)
            for seated in zip(*(seatings(variant, line_up, turns) for variant in self.variants), strict=True):
                block = len(game_sets) // count
                line_ups.setdefault(line_up, []).append(block)
                for own, (name, variant), its_weights in zip(own_sets, seated, weights, strict=True):
                    played, labels = adapted_if(variant, its_weights), {**own.labels, "seating": name}
                    game_sets.append(GameSet(played, seed + block, labels, thinned=not variant.fast))
        unadapted = len(game_sets) // count if self.adapt else 0
        design = Design(count, [family for family, _ in drawn], line_ups, unadapted)
        game_sets += self._probes(own_sets, weights)
        games = LINE_UP_GAMES if self.tables else _ADAPTED_GAMES if self.adapt else None
        return Plan(tuple(game_sets), design.to_json(), games=games)

    def _probes(self, own_sets: Sequence[GameSet], weights: Sequence[Weights | None]) -> Iterator[GameSet]:
        each = list(zip(own_sets, self.variants, weights, strict=True))
        yield from (whole_table_probe(own, BEFORE, variant) for own, variant, _ in each if self.adapt)
        for own, variant, its_weights in each:
            yield from gain_probe(own, variant, its_weights) if its_weights else ()
            for names in MIXED_LINE_UPS.values() if self.tables and variant.rules.sides >= FEWEST_NEIGHBOURS else ():
                weaker, others = (
                    adapted_if(all_played_by(variant, named_player(one, variant)), its_weights) for one in names
                )
                yield from seated_probe(own, one_among(*names), weaker, others)

    def plan(self, seed: int) -> Plan:
        return self._plan(seed, [starting_weights(variant) if self.adapt else None for variant in self.variants])

    def conduct(self, runner: Runner, games: int) -> Json:
        if self.adapt:
            trainings = adapting_trainings(self.variants, _BUDGET)
            runner.expect(training.games_left(runner.manifest) for training in trainings)
            weights = [training.take(runner).weights for training in trainings]
            runner.writer.relist(self._plan(runner.manifest.seed, weights).game_sets)
        elif self.tables:  # a folder from an earlier release lacks the probes
            runner.writer.relist(self.plan(runner.manifest.seed).game_sets)
        return play_variants(runner, games)


def play_variants(runner: Runner, games: int) -> Json:
    """With a precision, `games` is the cap."""
    precision = runner.manifest.precision
    if precision is None:
        runner.play_all(games)
        return {}
    for look in looks(runner.manifest.shard_games):
        if min(look, games) >= runner.manifest.games:
            runner.play_all(min(look, games))
            stop = Stop(_precision_reached(runner), games)
            if stop.reached <= precision or look >= games:
                break
    return stop.to_json()


def _precision_reached(runner: Runner) -> float:
    manifest, design = runner.manifest, Design.of(runner.manifest)
    widest, baseline = _UNSEEN / manifest.games, None
    for number, game_set in enumerate(manifest.game_sets):
        if game_set.thinned or game_set.probe:
            continue
        measured = Measurements(runner.writer.tally(number), game_set.variant, 1)
        if design.variants > 1 and design.key(number).variant == 0:
            baseline = measured
        else:
            widest = max(widest, *(target.half_width for target in _targets(measured, baseline, manifest)))
    return 100 * widest


def _targets(measured: Measurements, baseline: Measurements | None, manifest: Manifest) -> list[Estimate]:
    """The estimates that --precision applies to: the win shares, or their differences."""
    single, paired = confidences(manifest)
    if baseline is None:
        return [single.estimate(share) for share in measured.side_shares]
    same_seats = len(measured.shares) == len(baseline.shares)
    pairs = list(zip(measured.shares, baseline.shares, strict=False))[: None if same_seats else 1]
    return [paired.estimate(share - other) for share, other in pairs]
