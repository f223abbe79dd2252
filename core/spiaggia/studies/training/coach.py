"""Training a variant's players within a fixed budget, before a study measures anything.

The games are not stored. The manifest notes each generation's population, so that an interrupted training goes on
from there, and in the end the lesson, so that a study never trains twice.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from random import Random

import numpy as np

from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.roster import adapted
from spiaggia.bots.weights import WEIGHTS, Weights
from spiaggia.engine.support import lanes_obstacle
from spiaggia.errors import ModError
from spiaggia.execute.runner import Runner
from spiaggia.measure.metrics import WINS
from spiaggia.stats.estimates import Floats
from spiaggia.stats.tally import WIN
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import Manifest
from spiaggia.studies.common.sides import Sides, one_side_from
from spiaggia.studies.training.evolution import CANDIDATES, Population
from spiaggia.variants.variant import Variant

_FIRST_SEED = 40_000  # added to the study's; beyond any that its decks, line-ups and probes take
_SEEDS_EACH = 100  # set aside for a training: one for each generation, and the last two for its tests
# How many times a candidate's games each set of weights plays: in the play-off, and when one weight is put back.
_PLAY_OFF, _REASON = 4, 2
_BETTER, _CLEAR = 1.0, 3.0  # standard errors, to win the play-off, and for a weight to be a reason
_MOST_REASONS = 3


@dataclass(frozen=True)
class Budget:
    """It counts rounds, not seconds, so that every machine trains the same weights."""

    generations: int
    lanes_rounds: int  # for each candidate
    scalar_rounds: int  # where the lanes engine cannot play the variant
    asking_rounds: int  # where bots also try their answers to a mod's questions

    def games(self, variant: Variant) -> int:
        slower = self.asking_rounds if variant.asks else self.scalar_rounds
        return -(-(slower if lanes_obstacle(variant) else self.lanes_rounds) // variant.rules.rounds)


@dataclass(frozen=True)
class Lesson:
    """What a training found. `reasons` are the changed weights that clearly win games, the most telling first."""

    start: Weights
    weights: Weights
    reasons: tuple[str, ...] = ()
    games: int = 0  # that it took

    @classmethod
    def stored(cls, manifest: Manifest, name: str) -> Lesson | None:
        noted = manifest.training.get(name, {})
        if "weights" not in noted:
            return None
        return cls(Weights(**noted["start"]), Weights(**noted["weights"]), tuple(noted["reasons"]), noted["games"])


def with_weights(variant: Variant, weights: Weights | None = None) -> Variant:
    """The variant with every player adapted. By default they have the weights that training starts from."""
    weights = weights or starting_weights(variant)
    return replace(variant, bots=tuple(adapted(bot, weights) for bot in variant.bots))


def starting_weights(variant: Variant) -> Weights:
    """Those of the first player who can learn."""
    return next(bot.weights for bot in map(adapted, variant.bots) if isinstance(bot, CarefulBot))


def learning_sides(variant: Variant) -> list[int]:
    sides = variant.rules.sides
    return [side for side in range(sides) if any(bot.learns for bot in variant.bots[side::sides])]


@dataclass(frozen=True)
class Training:
    """A search for weights. Candidates play against the current weights, or against `rival` if there is one."""

    name: str
    variant: Variant
    budget: Budget
    rival: Weights | None = None

    @property
    def start(self) -> Weights:
        return self.rival or starting_weights(self.variant)

    @property
    def _games_each(self) -> int:
        return self.budget.games(with_weights(self.variant))

    def games_left(self, manifest: Manifest) -> int:
        """The most games that it may still play, for the progress bar."""
        if Lesson.stored(manifest, self.name):
            return 0
        generations = self.budget.generations - manifest.training.get(self.name, {}).get("generation", 0)
        return self._games_each * (CANDIDATES * generations + 2 * _PLAY_OFF + _REASON * (len(WEIGHTS) + 1))

    def _wins(
        self, runner: Runner, seatings: Sequence[tuple[Weights, int]], rival: Weights, seed: int, games: int
    ) -> Floats:
        """[seating, group]: the wins of some weights on one side against `rival`, all on the same deals."""
        table, seats_each = with_weights(self.variant, rival), Sides.of(self.variant.rules).seats_each
        variants = (one_side_from(with_weights(table, weights), side, table) for weights, side in seatings)
        try:
            tallies = runner.try_out([GameSet(variant, seed) for variant in variants], games)
        except ModError as error:
            raise ModError(
                f"While the bots trained, in games that are not stored and cannot be replayed: {error}"
            ) from error.__cause__
        wins = [tally[WINS.name][side] for tally, (_, side) in zip(tallies, seatings, strict=True)]
        return np.array(wins) * seats_each / WIN

    def _leads(self, runner: Runner, first: Weights, others: Sequence[Weights], seed: int, games: int) -> list[float]:
        """By how many standard errors `first` beats each of `others`, as each plays every side against the start."""
        sides = learning_sides(self.variant)
        seatings = [(weights, side) for weights in (first, *others) for side in sides]
        wins = self._wins(runner, seatings, self.start, seed, -(-games // len(sides)))
        ours, *theirs = wins.reshape(1 + len(others), len(sides), -1).sum(axis=1)
        return [float(lead.sum() / max(lead.std() * math.sqrt(lead.size), 1.0)) for lead in ours - np.array(theirs)]

    def _evolve(self, runner: Runner, seed: int) -> Weights:
        noted, sides = runner.manifest.training.get(self.name), learning_sides(self.variant)
        population = Population(**noted["population"]) if noted else Population.around(self.start, self.variant.rules)
        for generation in range(noted["generation"] + 1 if noted else 1, self.budget.generations + 1):
            candidates, side = population.candidates(Random(seed + generation)), sides[generation % len(sides)]
            seatings, rival = [(weights, side) for weights in candidates], self.rival or population.weights
            wins = self._wins(runner, seatings, rival, seed + generation, self._games_each)
            population = population.next_generation(candidates, wins.sum(axis=1).tolist())
            runner.writer.note_training(self.name, {"generation": generation, "population": asdict(population)})
        return population.weights

    def _reasons(self, runner: Runner, weights: Weights, seed: int) -> tuple[str, ...]:
        """Put each changed weight back in turn, and see which losses are clear."""
        changed = [name for name in WEIGHTS if getattr(weights, name) != getattr(self.start, name)]
        undone = [replace(weights, **{name: getattr(self.start, name)}) for name in changed]
        losses = dict(zip(changed, self._leads(runner, weights, undone, seed, _REASON * self._games_each), strict=True))
        clear = sorted((name for name in changed if losses[name] > _CLEAR), key=lambda name: -losses[name])
        return tuple(clear[:_MOST_REASONS])

    def take(self, runner: Runner) -> Lesson:
        """If the trained weights do not beat the starting ones in a play-off, the lesson keeps those."""
        if lesson := Lesson.stored(runner.manifest, self.name):
            return lesson
        played = runner.trials_played + self.games_left(runner.manifest)
        seed = runner.manifest.seed + _FIRST_SEED + _SEEDS_EACH * (self.rival is not None)
        weights, last = self._evolve(runner, seed), seed + _SEEDS_EACH - 1
        lesson = Lesson(self.start, self.start, games=self._games_each * CANDIDATES * self.budget.generations)
        if self._leads(runner, weights, [self.start], last, _PLAY_OFF * self._games_each)[0] > _BETTER:
            lesson = replace(lesson, weights=weights, reasons=self._reasons(runner, weights, last - 1))
        runner.writer.note_training(self.name, asdict(lesson))
        runner.trials_played = played  # the tests that were not needed count as done
        return lesson
