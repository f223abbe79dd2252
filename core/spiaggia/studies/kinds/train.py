"""train: weights for `careful`, by the cross-entropy method.

Each generation scatters candidates round the current weights, seats each against bots with the current weights
(or of `--against`), all on the same deals, and moves to the mean of the best quarter. Under teams, a candidate
plays every seat of one team.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from random import Random

from spiaggia.bots.bot import Bot
from spiaggia.bots.careful import CarefulBot
from spiaggia.bots.flaws import Flaws
from spiaggia.bots.python import PythonBot
from spiaggia.bots.roster import make_bot, stored_bot
from spiaggia.bots.weights import WEIGHTS, Weights
from spiaggia.errors import InputError
from spiaggia.execute.runner import Runner
from spiaggia.game.deck import default_deck
from spiaggia.json_types import Json
from spiaggia.measure.metrics import WINS
from spiaggia.options.options import Options
from spiaggia.present.blocks import Bars, Listing, Row, Rows
from spiaggia.present.charts.kinds import WHISKERS, BeforeAfter, Chart, win_shares
from spiaggia.stats.estimates import Confidence, Estimate
from spiaggia.stats.units import Unit, written
from spiaggia.store.game_set import GameSet
from spiaggia.store.keep import Keep
from spiaggia.store.manifest import Manifest, View
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.kind import Plan, Product, Spec, StudyKind
from spiaggia.studies.common.play_again import DECK_FILE, deck_copy, mod_copies, mod_flags, run_command, setting_flags
from spiaggia.studies.common.probes import Places
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.common.sides import MIXED_PARTNERS, Sides, teams_design
from spiaggia.studies.training.adapting import weights_product
from spiaggia.studies.training.evolution import Population
from spiaggia.variants.variant import Variant

_FINAL_GAMES = 10  # times --games
_WEIGHTS_FILE = "weights.toml"


def _bot(weights: Weights) -> CarefulBot:
    return CarefulBot("trained", weights)


def _starting_weights(start: Variant) -> Weights:
    first = start.bots[0]
    if start.has_mixed_bots or not isinstance(first, CarefulBot):
        raise InputError("train starts from one set of weights. Give --bots careful, or careful:WEIGHTS.toml.")
    return first.weights


def _has_own_deck(start: Variant) -> bool:
    return start.deck.cards != default_deck().cards


def _copies(start: Variant) -> dict[str, Product]:
    return mod_copies(start) | (deck_copy(start) if _has_own_deck(start) else {})


@dataclass(frozen=True)
class TrainSpec(Spec):
    start: Variant
    weights: Weights
    generations: int
    against: Bot | None

    @classmethod
    def read(cls, options: Options) -> TrainSpec:
        start = options.baseline(default_bots="careful").variant("start")
        if isinstance(options.against, PythonBot):
            raise InputError("Training takes too many games for a Python bot. Give --against a built-in bot.")
        return cls(start, _starting_weights(start), options.generations, options.against)

    @property
    def sides(self) -> Sides:
        return Sides.of(self.start.rules)

    def plan(self, seed: int) -> Plan:
        design = {"generations": self.generations, "against": self.against and self.against.to_json()}
        design |= teams_design([self.sides])
        return Plan((GameSet(self.start, seed, {"variant": self.start.name}, keep=Keep.NONE),), design)

    def _seated(self, name: str, bot: Bot, side: int, rival: Bot) -> Variant:
        return replace(self.start, name=name, bots=self.sides.one_against(bot, side, rival))

    def _evolve(self, runner: Runner) -> CarefulBot:
        seed, rules = runner.manifest.seed, self.start.rules
        luck, population = Random(seed), Population.around(self.weights, rules)
        for generation in range(1, self.generations + 1):
            rival, side = self.against or _bot(population.weights), generation % rules.sides
            candidates = population.candidates(luck)
            variants = (
                self._seated(f"generation {generation}, candidate {number}", _bot(weights), side, rival)
                for number, weights in enumerate(candidates, 1)
            )
            numbers = runner.play(GameSet(variant, seed + generation, keep=Keep.NONE) for variant in variants)
            wins = [runner.writer.tally(number)[WINS.name][side].sum() for number in numbers]
            population = population.next_generation(candidates, wins)
        return _bot(population.weights)

    def conduct(self, runner: Runner, games: int) -> Json:
        """The outcome has the weights, and for each rival the sets that test them, by side.

        `copies` says that the folder has the deck and the mods, which earlier releases did not write.
        """
        runner.play(runner.manifest.game_sets[:1])
        trained, tests, fresh = self._evolve(runner), {}, runner.manifest.seed + self.generations + 1
        for title, rival in (("greedy", make_bot("greedy")), ("the starting weights", self.start.bots[0])):
            variants = (
                self._seated(f"{self.sides.noun} {side + 1} against {title}", trained, side, rival)
                for side in range(self.sides.count)
            )
            tests[title] = runner.play(
                GameSet(variant, fresh, {"variant": variant.name}, games=_FINAL_GAMES * games) for variant in variants
            )
        return {"weights": trained.weights.to_json(), "tests": tests, "copies": True}


@dataclass(frozen=True)
class Test:
    against: str
    games: int
    win_share: Estimate


@dataclass(frozen=True)
class TrainResult(Result):
    sides: Sides
    before: Weights
    after: Weights
    tests: tuple[Test, ...]
    manifest: Manifest

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        manifest, start, tests = reader.manifest, reader.manifest.first_variant, []
        sides = Sides.stored(start.rules, manifest.design)
        for rival, numbers in manifest.outcome.get("tests", {}).items():
            if shards := reader.common_shards(numbers):
                share = Places.of([reader.tally(number, shards) for number in numbers], sides).shares[0]
                tests.append(Test(rival, share.games, Confidence().estimate(share)))
        if not tests:
            return NoResult()
        trained = Weights(**manifest.outcome["weights"])
        return cls(manifest.games, sides, _starting_weights(start), trained, tuple(tests), manifest)

    @property
    def fair_share(self) -> float:
        return self.sides.fair_share

    @property
    def _how_tested(self) -> str:
        return "On fresh deals, " + ("as each whole team in turn" if self.sides.are_teams else "in every seat in turn")

    def _changes(self) -> list[tuple[str, int, int]]:
        return [(name, getattr(self.before, name), getattr(self.after, name)) for name in WEIGHTS]

    def to_json(self) -> Json:
        return {
            "fair_share": self.fair_share,
            "weights": asdict(self.after),
            "starting_weights": asdict(self.before),
            "results": [asdict(test) | {"win_share": test.win_share.to_json()} for test in self.tests],
            "files": {"weights": _WEIGHTS_FILE},
        }

    def findings(self) -> Iterator[str]:
        if self.sides.mixed_partners:
            yield MIXED_PARTNERS
        for test in self.tests:
            yield (
                f"{self._how_tested}, the trained weights win {written(test.win_share, Unit.SHARE)} "
                f"against {test.against}, where {self.fair_share:.1%} is a fair share."
            )

    def blind_findings(self, variants: Iterable[Variant]) -> Iterable[str]:
        """None, since the findings are about the bots themselves."""
        return ()

    def notes(self) -> Iterator[str]:
        start = self.manifest.first_variant.bots[0]
        if start.flaws != Flaws():
            yield (
                f"The starting weights are played by {start.name}, with its flaws. The trained bot has none, so its "
                "lead over them is not due to its weights alone."
            )

    def listings(self) -> Iterator[Listing]:
        rows = [(test.against, written(test.win_share, Unit.SHARE)) for test in self.tests]
        bars = Bars([test.win_share for test in self.tests], self.fair_share)
        yield Listing("The trained bot", ("Against", "Win share"), rows, bars=bars)
        weights = [(name, str(before), str(after), WEIGHTS[name].meaning) for name, before, after in self._changes()]
        yield Listing("Weights", ("Weight", "Start", "Trained", "Feature"), weights)

    def charts(self) -> Iterator[Chart]:
        rows = [(f"against {test.against}", test.win_share) for test in self.tests]
        caption = f"{self._how_tested}. {WHISKERS}"
        yield win_shares("The trained bot's wins", rows, self.fair_share, caption)
        yield BeforeAfter(
            title="Weights, before and after",
            caption="The table of weights says what each one rewards.",
            rows=self._changes(),
            axis="Weight",
            names=("start", "trained"),
        )

    def next_steps(self, folder: Path) -> Iterator[str]:
        manifest, stored = self.manifest, self.manifest.design["against"]
        start, rival = manifest.first_variant, stored_bot(stored) if stored else None
        has_copies = manifest.outcome.get("copies", False)

        def flags(place: Path) -> list[str]:
            trained, sides = f"careful:{place / _WEIGHTS_FILE}", Sides.of(start.rules)
            bots = sides.one_against(trained, 0, rival.name) if rival else (trained,)
            words = ["--bots", ",".join(bots), *setting_flags(start.rules.differences())]
            if has_copies and _has_own_deck(start):
                words += ["--deck", str(place / DECK_FILE)]
            return words + mod_flags(start, place) if has_copies else words

        yield f"Play the result with: {run_command(manifest, folder, [rival] if rival else [], flags)}"
        if not has_copies and _copies(start):
            yield f"Add the deck, the mods and their parameters that it was trained with: {manifest.command}"

    def summary_rows(self) -> Iterator[Row]:
        for test in self.tests:
            yield from estimate_rows("bot", "trained", {"win_share": test.win_share}, against=test.against)

    def _weight_rows(self) -> Iterator[Row]:
        for name, before, after in self._changes():
            yield {"weight": name, "start": before, "trained": after, "meaning": WEIGHTS[name].meaning}

    def exports(self) -> Mapping[str, Rows]:
        return {"weights": self._weight_rows}


def _products(manifest: Manifest) -> dict[str, Product]:
    trained = Weights(**manifest.outcome["weights"])
    copies = _copies(manifest.first_variant) if manifest.outcome.get("copies") else {}
    return {_WEIGHTS_FILE: weights_product(trained), **copies}


KIND = StudyKind(
    name="train",
    title="A trained bot",
    purpose=lambda manifest: "The training of a bot under",
    read_spec=TrainSpec.read,
    read_result=TrainResult.read,
    options=("generations", "against"),
    games=20_000,
    games_each="candidate",
    extends=False,
    products=_products,
)
