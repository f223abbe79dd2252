"""The search behind `tune`. It is seeded and reads only tallies, so running it again retraces its steps."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from spiaggia.bots import seat_bots
from spiaggia.engine.variant import Variant
from spiaggia.errors import InputError
from spiaggia.game.families import redraw_corners
from spiaggia.runs.arm import Arm
from spiaggia.runs.lab import Lab
from spiaggia.stats.reading import Reading
from spiaggia.studies.goals import MET, Goal
from spiaggia.studies.handicap import fitted_bonus
from spiaggia.studies.recipe import assignments

CORNERS, BONUS, FIT = "corners", "order_bonus", "fit"
SHORTLIST_GAMES, FINAL_GAMES = 4, 10  # times the games of a trial
_ASKED_TOGETHER, _FITTING_STEPS, _MOST_COMBINED = 4, 3, 16
Changes = dict[str, Any]


@dataclass(frozen=True)
class Trial:
    changes: Changes
    arm: int
    misses: tuple[float, ...]  # by goal
    sure: bool  # whether every goal's interval lies within it
    better_bonus: tuple[int, ...]

    @property
    def miss(self) -> float:
        return sum(self.misses)

    @property
    def rank(self) -> tuple[float, int]:
        """Meeting the goals comes first, and then the fewest changes."""
        return self.miss, len(self.changes)


class Tuner:
    def __init__(self, lab: Lab) -> None:
        manifest = lab.manifest
        self.lab, self.base, self.seed = lab, manifest.arms[0].variant, manifest.seed
        self.goals = [Goal(*goal) for goal in manifest.design["goals"]]
        self.axes: dict[str, list[Any]] = manifest.design["allow"]  # each without the starting value
        self.budget: int = manifest.design["trials"]
        self.trials: dict[int, Trial] = {}
        self.exhausted = -1  # every set of up to this many changes has been tried

    def variant(self, changes: Changes) -> Variant | None:
        """None for an impossible combination."""
        deck, bots = self.base.deck, self.base.bots
        try:
            if CORNERS in changes:
                family, _, number = changes[CORNERS].rpartition("-")
                deck = replace(redraw_corners(deck, family, int(number)), name=changes[CORNERS])
            rules = self.base.rules.changed({key: value for key, value in changes.items() if key != CORNERS})
            return Variant(
                assignments(changes) or "baseline",
                rules,
                deck,
                seat_bots(bots[:1] if len(set(bots)) == 1 else bots, rules.players),
            )
        except InputError:
            return None

    def measure(self, wanted: Sequence[Changes], stage: int = 0) -> list[Trial | None]:
        """Stage 0 is the search, 1 the shortlist and 2 the winner. Each has deals of its own."""
        manifest = self.lab.manifest
        games, suffix = ((0, ""), (SHORTLIST_GAMES, " (shortlist)"), (FINAL_GAMES, " (fresh deals)"))[stage]
        variants = {n: variant for n, changes in enumerate(wanted) if (variant := self.variant(changes))}
        arms = (
            Arm(
                replace(v, name=v.name + suffix),
                self.seed + stage,
                {"variant": v.name + suffix},
                "",
                games * manifest.games,
                "" if stage == 2 else "none",
            )
            for v in variants.values()
        )
        numbers = self.lab.add(arms)
        self.lab.play(numbers)
        found: list[Trial | None] = [None] * len(wanted)
        for (n, variant), arm in zip(variants.items(), numbers, strict=True):
            reading = Reading(self.lab.tally(arm), variant, manifest.design["seconds_per_move"])
            judged = [(goal, goal.estimate(reading)) for goal in self.goals]
            misses = tuple(goal.miss(estimate["value"]) for goal, estimate in judged)
            sure = all(goal.status(estimate) == MET for goal, estimate in judged)
            found[n] = trial = Trial(wanted[n], arm, misses, sure, fitted_bonus(reading))
            if not stage:
                self.trials.setdefault(arm, trial)
        return found

    def attempt(self, wanted: Sequence[Changes]) -> list[Trial | None]:
        """Like `measure`, working out the bonus wherever it is to be fitted."""
        fitting = [n for n, changes in enumerate(wanted) if changes.get(BONUS) == FIT]
        best = self.measure([{key: value for key, value in changes.items() if value != FIT} for changes in wanted])
        latest = {n: trial for n in fitting if (trial := best[n])}
        for _ in range(_FITTING_STEPS):
            steps = {
                n: trial.changes | {BONUS: trial.better_bonus} for n, trial in latest.items() if trial.better_bonus
            }
            latest = {n: trial for n, trial in zip(steps, self.measure(list(steps.values())), strict=True) if trial}
            for n, trial in latest.items():
                best[n] = min(trial, best[n] or trial, key=lambda trial: trial.rank)
        return best

    def _sets_of(self, size: int) -> Iterator[Changes]:
        for keys in itertools.combinations(self.axes, size):
            yield from (
                dict(zip(keys, values, strict=True)) for values in itertools.product(*(self.axes[key] for key in keys))
            )

    def search(self) -> None:
        """Try all sets of no change, one change and so on while the budget lasts. Optuna spends what is left."""
        left = self.budget
        for size in range(len(self.axes) + 1):
            sets = list(itertools.islice(self._sets_of(size), left + 1))
            if len(sets) > left:
                self._combine()
                self._explore(left)
                self._prune()
                return
            found, left, self.exhausted = self.attempt(sets), left - len(sets), size
            if any(trial and trial.sure for trial in found):
                return

    def _combine(self) -> None:
        """Goals often have separate cures, so try together the changes that do best for each goal alone."""
        trials = list(self.trials.values())
        by_goal = zip(*(trial.misses for trial in trials), strict=True)
        sizes = [len(trial.changes) for trial in trials]
        cures = [[trials[n] for *_, n in sorted(zip(misses, sizes, itertools.count()))[:2]] for misses in by_goal]
        picks = itertools.islice(itertools.product(*cures), _MOST_COMBINED)
        merged = [{key: value for trial in pick for key, value in trial.changes.items()} for pick in picks]
        self.attempt([{key: changes[key] for key in self.axes if key in changes} for changes in merged])

    def _explore(self, trials: int) -> None:
        import optuna

        def cost(trial: Trial | None) -> float:
            return 100.0 if trial is None else trial.miss + (trial.miss > 0) + 0.05 * len(trial.changes)

        verbosity = optuna.logging.get_verbosity()
        optuna.logging.set_verbosity(optuna.logging.ERROR)
        try:
            study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=self.seed % 2**32))
            for done in range(0, trials, _ASKED_TOGETHER):
                asked = [study.ask() for _ in range(min(_ASKED_TOGETHER, trials - done))]
                wanted = [
                    {
                        key: values[ask.suggest_categorical(key, range(len(values)))]
                        for key, values in self.axes.items()
                        if ask.suggest_categorical(f"change {key}", (False, True))
                    }
                    for ask in asked
                ]
                for ask, trial in zip(asked, self.attempt(wanted), strict=True):
                    study.tell(ask, cost(trial))
        finally:
            optuna.logging.set_verbosity(verbosity)

    def _prune(self) -> None:
        """Take back the best trial's changes one by one, while it stays as good."""
        best = min(self.trials.values(), key=lambda trial: trial.rank)
        while True:
            refit = {BONUS: FIT} if BONUS in best.changes and FIT in self.axes[BONUS] else {}
            fewer = [{k: v for k, v in (best.changes | refit).items() if k != key} for key in best.changes]
            lighter = min(filter(None, self.attempt(fewer)), key=lambda trial: trial.rank, default=best)
            if lighter.rank >= best.rank:
                return
            best = lighter

    def closest(self, trials: Iterable[Trial], each: int) -> list[Trial]:
        """The best few for each number of changes, up to the first number that surely meets the goals."""
        chosen: list[Trial] = []
        by_size = sorted(trials, key=lambda trial: (len(trial.changes), trial.miss, not trial.sure))
        for _, same_size in itertools.groupby(by_size, key=lambda trial: len(trial.changes)):
            chosen += itertools.islice(same_size, each)
            if any(trial.sure for trial in chosen):
                break
        return chosen
