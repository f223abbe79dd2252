"""What a tune found."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from spiaggia.errors import InputError
from spiaggia.game.files.rules import load_settings, rules_toml
from spiaggia.game.rules import Value
from spiaggia.json_types import Json
from spiaggia.measure.measurements import Measurements
from spiaggia.present.blocks import Listing, Row, Rows, wide
from spiaggia.present.charts.kinds import WHISKERS, Chart, Intervals, Scatter
from spiaggia.stats.estimates import Confidence, Estimate
from spiaggia.stats.units import Unit, written
from spiaggia.store.manifest import Manifest, View
from spiaggia.store.reader import StudyReader
from spiaggia.story.phrases import counted
from spiaggia.studies.common.kind import Product
from spiaggia.studies.common.miscounted import misleading_metrics
from spiaggia.studies.common.play_again import DECK_FILE, deck_copy, mod_copies, mod_flags, run_command
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.comparison.charts import play_charts, seats_chart
from spiaggia.studies.comparison.listings import play_listings, seats_listing
from spiaggia.studies.comparison.measured import MeasuredVariant, coverage_notes
from spiaggia.studies.kinds.tune.goals import Goal, Status
from spiaggia.studies.kinds.tune.search import Choices, Tried
from spiaggia.studies.kinds.tune.spec import default_allow_flags
from spiaggia.variants.names import label

_RULES_FILE = "rules.toml"


def goal_names(manifest: Manifest) -> list[str]:
    return [Goal(*goal).name for goal in manifest.design["goals"]]


def winning_set(manifest: Manifest) -> int:
    return Choices.from_json(manifest.outcome).winner.arm if manifest.outcome else 0


def products(manifest: Manifest) -> dict[str, Product]:
    variant = manifest.game_sets[winning_set(manifest)].variant
    rules = variant.rules
    rules_file = Product(rules_toml(rules, only_changes=True), lambda path: load_settings(path).rules() == rules)
    return {**mod_copies(variant), _RULES_FILE: rules_file, **deck_copy(variant)}


@dataclass(frozen=True)
class Candidate:
    """A set of changes, and how it does on each goal."""

    changes: Mapping[str, Value]
    games: int
    goals: tuple[tuple[Goal, Estimate | None], ...]  # None where the metric is left out

    @property
    def name(self) -> str:
        return label(self.changes) or "no change"

    @property
    def miss(self) -> float | None:
        misses = [goal.miss(estimate.value) for goal, estimate in self.goals if estimate]
        return sum(misses) if len(misses) == len(self.goals) else None

    @property
    def status(self) -> Status:
        return Status.of_all(goal.status(estimate) for goal, estimate in self.goals)

    @property
    def estimates(self) -> dict[str, Estimate | None]:
        return {goal.name: estimate for goal, estimate in self.goals}

    def to_json(self) -> Json:
        goals = [
            {
                "goal": str(goal),
                "metric": goal.name,
                "unit": goal.unit.value,
                "estimate": estimate.to_json() if estimate else None,
                "status": goal.status(estimate).value,
            }
            for goal, estimate in self.goals
        ]
        changes = {key: list(value) if isinstance(value, tuple) else value for key, value in self.changes.items()}
        return {"name": self.name, "changes": changes, "games": self.games, "miss": self.miss, "goals": goals}


def _cell(goal: Goal, estimate: Estimate | None) -> str:
    return f"{written(estimate, goal.unit)}, {goal.status(estimate)}" if estimate else goal.status(estimate).value


@dataclass(frozen=True)
class TuneResult(Result):
    seconds_per_move: float
    winner: Candidate
    figures: MeasuredVariant  # the winner's
    trade_offs: tuple[Candidate, ...]
    trials: tuple[Candidate, ...]
    choices: Choices
    manifest: Manifest
    misled: bool  # whether an earlier release may have made the choices on wrong figures

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        manifest = reader.manifest
        if view.seconds_per_move != manifest.design["seconds_per_move"]:
            raise InputError("A tune's goals rest on its seconds per move. Tune again to change them.")
        if not manifest.outcome or not reader.has_games(winning_set(manifest)):
            return NoResult()
        choices, goals = Choices.from_json(manifest.outcome), [Goal(*goal) for goal in manifest.design["goals"]]

        def measure(tried: Tried) -> Measurements:
            variant, own = manifest.game_sets[tried.arm].variant, manifest.own_sums(tried.arm)
            return Measurements(reader.tally(tried.arm), variant, view.seconds_per_move, own)

        def judge(tried: Tried) -> Candidate:
            measured = measure(tried)
            judged = tuple((goal, None if goal.is_left_out(measured) else goal.estimate(measured)) for goal in goals)
            return Candidate(tried.changes, measured.tally.games, judged)

        return cls(
            games=manifest.games,
            seconds_per_move=view.seconds_per_move,
            winner=judge(choices.winner),
            figures=next(MeasuredVariant.all_of(measure(choices.winner).cohort, Confidence(), view)),
            trade_offs=tuple(judge(tried) for tried in choices.trade_offs if reader.has_games(tried.arm)),
            trials=tuple(judge(tried) for tried in choices.trials if reader.has_games(tried.arm)),
            choices=choices,
            manifest=manifest,
            misled=bool(misleading_metrics(reader, goal_names(manifest))),
        )

    def to_json(self) -> Json:
        status, figures = self.winner.status, self.figures
        return {
            "met": status is Status.MET,
            "status": status.value,
            "winner": self.winner.to_json() | {"rules": figures.variant.rules.to_dict()} | figures.figures_json(),
            "trade_offs": [candidate.to_json() for candidate in self.trade_offs],
            "trials": [candidate.to_json() for candidate in self.trials],
            "hints": [hint for hints in self.choices.hints for hint in hints],
            "files": {"rules": _RULES_FILE, "deck": DECK_FILE},
        }

    def findings(self) -> Iterator[str]:
        winner, changes, exhausted = self.winner, len(self.winner.changes), self.choices.exhausted
        which = f"{winner.name} ({counted(changes, 'change')})" if changes else "the starting rules, unchanged"
        if winner.status is Status.MET:
            yield f"The goals are met by {which}."
        elif self.misled or winner.status is Status.NOT_MEASURED:
            yield f"The search chose {which}, but the goals are not shown to be met."
        elif winner.status is Status.TOO_CLOSE:
            yield f"The best found is {which}, but it is too close to a goal to call. Run it with --precision."
        else:
            yield f"Nothing tried meets the goals. The closest is {which}. Allow more changes, or loosen a goal."
        for goal, estimate in winner.goals:
            figure = f": {written(estimate, goal.unit)}" if estimate else ""
            yield f"On {winner.games:,} fresh games, “{goal}” is {goal.status(estimate)}{figure}."
        for (goal, estimate), hints in zip(winner.goals, () if self.misled else self.choices.hints, strict=False):
            if hints:
                # Any --allow takes the place of the default ones, on which the hints were tried.
                kept = [] if "--allow" in self.manifest.command else default_allow_flags()
                flags = " ".join([*kept, *(f"--allow {hint}" for hint in hints)])
                yield f"Other changes were seen to bring “{goal}” closer, each on its own. Try: {flags}"
            elif goal.status(estimate) is Status.MISSED:
                yield f"No single step of another setting was shown to bring “{goal}” closer."
        whole_sets = f", including every allowed set of up to {counted(exhausted, 'change')}" if exhausted > 0 else ""
        yield f"The search tried {counted(len(self.choices.trials), 'variant')}{whole_sets}."

    def notes(self) -> Iterator[str]:
        return coverage_notes([self.figures.coverage])

    def listings(self) -> Iterator[Listing]:
        yield from self.brief_listings()
        yield from play_listings(self.figures)

    def brief_listings(self) -> Iterator[Listing]:
        rows = [[str(len(one.changes)), one.name, *(_cell(*pair) for pair in one.goals)] for one in self.trade_offs]
        header = ("Changes", "Best found", *(str(goal).capitalize() for goal, _ in self.winner.goals))
        yield Listing("Trade-offs", header, rows, "The closest to the goals for each number of changes.")
        yield seats_listing(self.figures, f"Seats with {self.winner.name}, on fresh deals")

    def charts(self) -> Iterator[Chart]:
        for goal, _ in self.winner.goals:
            if rows := [(one.name, estimate) for one in self.trade_offs if (estimate := one.estimates[goal.name])]:
                yield Intervals(
                    title=f"Goal: {goal}",
                    caption=f"The best found for each number of changes. {WHISKERS}",
                    rows=rows,
                    axis={Unit.SHARE: "Percent", Unit.GAP: "Percentage points", Unit.PLAIN: ""}[goal.unit],
                    unit=goal.unit,
                    bars=True,
                )
        if points := [(len(trial.changes), trial.miss) for trial in self.trials if trial.miss is not None]:
            yield Scatter(
                title="Every set of changes tried",
                caption="Each circle is a trial. At zero, its estimates meet every goal.",
                points=points,
                across="Changes to the rules",
                up="Distance from the goals",
            )
        yield seats_chart(self.figures, ": best found")
        yield from play_charts(self.figures, self.seconds_per_move, ": best found")

    def next_steps(self, folder: Path) -> Iterator[str]:
        variant = self.figures.variant

        def flags(place: Path) -> list[str]:
            words = ["--rules", str(place / _RULES_FILE), "--deck", str(place / DECK_FILE), *mod_flags(variant, place)]
            words += ["--bots", variant.bot_names, "--seconds-per-move", f"{self.seconds_per_move:g}"]
            return words

        yield f"Play the result with: {run_command(self.manifest, folder, variant.bots, flags)}"

    def summary_rows(self) -> Iterator[Row]:
        yield from estimate_rows("winner", self.winner.name, {**self.figures.metrics, **self.winner.estimates})
        for about, candidates in (("trade_off", self.trade_offs), ("trial", self.trials)):
            for candidate in candidates:
                yield from estimate_rows(about, candidate.name, candidate.estimates)

    def _trial_rows(self) -> Iterator[Row]:
        for number, trial in enumerate(self.trials, 1):
            about: Row = {"trial": number, "variant": trial.name, "changes": len(trial.changes), "games": trial.games}
            yield {**about, "miss": trial.miss, **wide(trial.estimates)}

    def exports(self) -> Mapping[str, Rows]:
        return {"trials": self._trial_rows}
