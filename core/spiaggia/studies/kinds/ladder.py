"""ladder: how much does skill pay? Each rung plays on every side in turn, with the rung below on the others."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow.parquet as pq

from spiaggia.bots.bot import Bot
from spiaggia.errors import InputError
from spiaggia.game.rules import Rules
from spiaggia.json_types import Json
from spiaggia.measure.columns import StoredTable
from spiaggia.measure.metrics import WINS, WINS_SQUARED
from spiaggia.options.options import Options
from spiaggia.present.blocks import Bars, Listing, Row, Rows, wide
from spiaggia.present.charts.kinds import WHISKERS, Chart, Climb, HeatMap, Intervals, win_shares
from spiaggia.stats.estimates import Confidence, Estimate, Floats, Measure, estimates_json, ratio
from spiaggia.stats.tally import GAMES, GROUPS, WIN, Tally
from spiaggia.stats.units import Unit, written
from spiaggia.stats.win_sources import win_sources
from spiaggia.store.folder import ShardKey
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.story.phrases import some_of
from spiaggia.studies.common.as_played import bot_notes
from spiaggia.studies.common.kind import Plan, Spec, StudyKind, check_size
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.common.sides import MIXED_PARTNERS, Sides, teams_design
from spiaggia.variants.draft import VariantDraft
from spiaggia.variants.rivals import with_rivals

RUNGS = "random,greedy,search:4,search:16,search:64,search:256"
_DEEPEST = 30.0  # doublings in one step
_MOST_CHARTED = 4
_SOURCES = ("Deal", "Seat", "Player", "Course of play")


@dataclass(frozen=True)
class LadderSpec(Spec):
    rungs: tuple[Bot, ...]
    drafts: Mapping[str, VariantDraft]

    @classmethod
    def read(cls, options: Options) -> LadderSpec:
        base = options.baseline(default_bots=RUNGS)
        if len(base.bots) < 2:
            raise InputError(
                "A ladder needs two rungs or more, weakest first, as in --bots greedy,search:16,search:64."
            )
        drafts = with_rivals(base, options.vs)
        for name, draft in drafts.items():
            if draft.bots != base.bots:
                raise InputError(f"--vs {name} changes the bots, but a ladder's rungs are the same for every variant.")
        seatings = sum(draft.rules().sides + 1 for draft in drafts.values())
        check_size(seatings * (len(base.bots) - 1), "Use fewer rungs or variants.")
        return cls(base.bots, drafts)

    def plan(self, seed: int) -> Plan:
        """A step's sets: the lower rung alone, then the upper on each side. The design lists each step's first set."""
        game_sets: list[GameSet] = []
        ladders, all_sides = [], [Sides.of(draft.rules()) for draft in self.drafts.values()]
        for (title, draft), sides in zip(self.drafts.items(), all_sides, strict=True):
            players, steps = draft.rules().players, []
            for lower, upper in itertools.pairwise(self.rungs):
                steps.append(len(game_sets))
                seatings = {"only": (lower,) * players}
                for side in range(sides.count):
                    seatings[f"{upper.name} in {sides.noun} {side + 1} against"] = sides.one_against(upper, side, lower)
                for who, seated in seatings.items():
                    variant = replace(draft, bots=seated).variant(f"{title}: {who} {lower.name}")
                    game_sets.append(GameSet(variant, seed, {"variant": variant.name}))
            ladders.append({"name": title, "players": players, "steps": steps})
        design = {"rungs": [bot.name for bot in self.rungs], "ladders": ladders}
        return Plan(tuple(game_sets), design | teams_design(all_sides))


@dataclass(frozen=True)
class Step:
    bot: str
    against: str
    win_share: Estimate
    doublings: Estimate
    sources: Mapping[str, Estimate]

    @property
    def name(self) -> str:
        return f"{self.bot} against {self.against}"

    @property
    def estimates(self) -> dict[str, Estimate]:
        sources = {f"from_{name}": part for name, part in self.sources.items()}
        return {"win_share": self.win_share, "doublings": self.doublings, **sources}

    def to_json(self) -> Json:
        own = estimates_json({"win_share": self.win_share, "doublings": self.doublings})
        return {"bot": self.bot, "against": self.against, **own, "sources": estimates_json(self.sources)}


@dataclass(frozen=True)
class Ladder:
    name: str
    sides: Sides
    steps: tuple[Step, ...]
    depth: Estimate
    depth_difference: Estimate | None  # from the baseline's

    @property
    def fair_share(self) -> float:
        return self.sides.fair_share

    @property
    def _climber(self) -> str:
        return "A whole team of one bot" if self.sides.are_teams else "One bot"

    def to_json(self) -> Json:
        steps = [step.to_json() for step in self.steps]
        change = {"depth_difference": self.depth_difference.to_json()} if self.depth_difference else {}
        return {
            "name": self.name,
            "fair_share": self.fair_share,
            "steps": steps,
            "depth": self.depth.to_json(),
            **change,
        }

    def listings(self, suffix: str) -> Iterator[Listing]:
        rows = [(step.name, written(step.win_share, Unit.SHARE), written(step.doublings)) for step in self.steps]
        note = (
            f"{self._climber} takes each seat in turn, with the rung below in the other seats. The fair share is "
            f"{self.fair_share:.1%}."
        )
        bars = Bars([step.win_share for step in self.steps], self.fair_share)
        yield Listing(f"Ladder{suffix}", ("Step", "Win share", "Doublings"), rows, note, bars)
        parts = [[step.name, *(written(part, Unit.SHARE) for part in step.sources.values())] for step in self.steps]
        note = f"Shares of the variance of a {self.sides.noun}'s result."
        yield Listing(f"Where a win comes from{suffix}", ("Step", *_SOURCES), parts, note)

    def charts(self, suffix: str) -> Iterator[Chart]:
        """The top rung is drawn on top."""
        downwards = self.steps[::-1]
        caption = f"{self._climber} against the rung below in the other seats. {WHISKERS}"
        shares = [(step.name, step.win_share) for step in downwards]
        yield win_shares(f"The skill ladder{suffix}", shares, self.fair_share, caption)
        rungs = [self.steps[0].against, *(step.bot for step in self.steps)]
        heights = [0, *itertools.accumulate(step.doublings.value for step in self.steps)]
        yield Climb(
            title=f"How far each rung climbs{suffix}",
            caption="The steps added up from the lowest rung. Where the line turns upright, more skill stops paying.",
            rows=list(zip(rungs, heights, strict=True))[::-1],
            axis="Doublings of the odds of winning",
        )
        yield HeatMap(
            title=f"Where a win comes from (%){suffix}",
            caption=f"Shares of the variance of a {self.sides.noun}'s result. Darker is more.",
            rows=[step.name for step in downwards],
            columns=_SOURCES,
            cells={
                (row, column): part.value
                for row, step in enumerate(downwards)
                for column, part in enumerate(step.sources.values())
            },
            unit=Unit.SHARE,
        )


def _doublings(share: Measure, seatings: int, sides: int) -> Measure:
    """log₂ of how many times likelier the one bot's side is to win than each of its rivals.

    With mixed partners there is a seating for each player, and `share` is one player's part of a team's.
    """
    share = share.scaled(seatings // sides)
    edge = 0.5 / (share.games * seatings + 1)
    won = min(max(share.value, edge), 1 - edge)
    value, slope = math.log2(won * (sides - 1) / (1 - won)), 1 / (won * (1 - won) * math.log(2))
    return Measure(value, share.errors * slope, share.games, -_DEEPEST, _DEEPEST)


def _products(reader: StudyReader, first: int, sides: Sides, shards: Sequence[int]) -> Floats | None:
    """[side, group]: a side's wins with the two bots, multiplied game by game. None without a sound games table."""
    if not reader.has_table(StoredTable.GAMES) or any(fault.damages(StoredTable.GAMES) for fault in reader.faults):
        return None
    products, players = np.zeros((sides.count, GROUPS)), sides.count * sides.seats_each
    for shard in shards:
        files = (
            reader.folder.table_file(StoredTable.GAMES, ShardKey(first + n, shard)) for n in range(sides.count + 1)
        )
        alone, *mixed = (pq.read_table(path, columns=["win"])["win"].to_numpy().reshape(-1, players) for path in files)
        groups = (shard * reader.manifest.shard_games + np.arange(len(alone))) % GROUPS
        for side, wins in enumerate(mixed):
            products[side] += np.bincount(groups, alone[:, side] * wins[:, side], GROUPS)
    return products * sides.seats_each**2


def _step(
    upper: str, lower: str, alone: Tally, mixed: Sequence[Tally], rules: Rules, products: Floats | None
) -> tuple[Step, Measure]:
    """`mixed` has the upper bot on each side in turn. Partners share a win evenly, so one seat speaks for a side."""

    def by_bot(counter: str) -> Floats:
        return np.stack([alone[counter][: len(mixed)], [tally[counter][side] for side, tally in enumerate(mixed)]])

    whole_win = WIN * len(mixed) / rules.players  # what a seat gets when its side wins alone
    wins = by_bot(WINS.name) / whole_win
    share = ratio(wins[1].sum(axis=0), alone[GAMES] * len(mixed), alone.games, 1, is_share=True)
    gain = _doublings(share, len(mixed), rules.sides)
    sources = win_sources(wins, by_bot(WINS_SQUARED.name) / whole_win**2, alone[GAMES], products)
    return Step(upper, lower, Confidence().estimate(share), Confidence().estimate(gain), sources), gain


@dataclass(frozen=True)
class LadderResult(Result):
    rungs: tuple[str, ...]
    ladders: tuple[Ladder, ...]  # the baseline first
    played_by: tuple[Bot, ...]  # each rung's bot in the baseline

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        design = reader.manifest.design
        shards = reader.common_shards(range(len(reader.manifest.game_sets)))
        if not shards:
            return NoResult(("ladders",))
        ladders: list[Ladder] = []
        depths, paired = [], Confidence().among(len(design["ladders"]) - 1)
        for ladder in design["ladders"]:
            rules = reader.manifest.game_sets[ladder["steps"][0]].variant.rules
            sides, found = Sides.stored(rules, design), []
            for first, (lower, upper) in zip(ladder["steps"], itertools.pairwise(design["rungs"]), strict=True):
                alone, *mixed = (reader.tally(number, shards) for number in range(first, first + sides.count + 1))
                found.append(_step(upper, lower, alone, mixed, rules, _products(reader, first, sides, shards)))
            steps, gains = zip(*found, strict=True)
            most, errors = _DEEPEST * len(gains), np.sum([gain.errors for gain in gains], axis=0)
            depths.append(Measure(sum(gain.value for gain in gains), errors, alone.games, -most, most))
            difference = paired.estimate(depths[-1] - depths[0]) if ladders else None
            ladders.append(Ladder(ladder["name"], sides, steps, Confidence().estimate(depths[-1]), difference))
        in_first_seat = (0, *(first + 1 for first in design["ladders"][0]["steps"]))  # a set for each rung
        played_by = tuple(reader.manifest.game_sets[number].variant.bots[0] for number in in_first_seat)
        return cls(alone.games, tuple(design["rungs"]), tuple(ladders), played_by)

    @property
    def _ranked(self) -> list[Ladder]:
        return sorted(self.ladders, key=lambda ladder: -ladder.depth.value)

    def _suffix(self, ladder: Ladder) -> str:
        return f": {ladder.name}" if len(self.ladders) > 1 else ""

    def to_json(self) -> Json:
        ladders = [ladder.to_json() | {"rank": self._ranked.index(ladder) + 1} for ladder in self.ladders]
        return {"rungs": list(self.rungs), "ladders": ladders}

    def findings(self) -> Iterator[str]:
        base, *others = self.ladders
        steps, fair, top = base.steps, base.fair_share, base.steps[-1]
        parts = {name: written(estimate, Unit.SHARE) for name, estimate in top.sources.items()}
        if any(ladder.sides.mixed_partners for ladder in self.ladders):
            yield MIXED_PARTNERS
        whose, who = ("team's", f"a team of {top.bot}") if base.sides.are_teams else ("player's", top.bot)
        yield (
            f"Skill clearly pays on {sum(step.win_share.low > fair for step in steps)} of {len(steps)} steps. From "
            f"{steps[0].against} up to {top.bot}, a {whose} odds double {written(base.depth)} times: that is the "
            "game's depth."
        )
        yield (
            f"At the top, {who} wins {written(top.win_share, Unit.SHARE)} against {top.against}, "
            f"where {fair:.1%} is a fair share."
        )
        yield (
            f"Between those two, the deal explains {parts['deal']} of who wins, the seat {parts['seat']} and the "
            f"player {parts['player']}. The other {parts['play']} lies in how the play happens to go."
        )
        for step in steps:
            if step.win_share.high < fair:
                yield f"{step.bot} is weaker than {step.against}, which lowers the depth. List the rungs weakest first."
        for ladder in others:
            if ladder.depth_difference:
                yield f"{ladder.name} changes the depth by {written(ladder.depth_difference, signed=True)} doublings."

    def notes(self) -> Iterator[str]:
        return bot_notes(list(zip(self.rungs, self.played_by, strict=True)))

    def listings(self) -> Iterator[Listing]:
        if len(self.ladders) > 1:
            rows = [
                (
                    one.name,
                    written(one.depth),
                    written(one.depth_difference, signed=True) if one.depth_difference else "",
                )
                for one in self._ranked
            ]
            yield Listing("Variants by depth", ("Variant", "Depth in doublings", "Minus baseline"), rows)
        for ladder in self.ladders:
            yield from ladder.listings(self._suffix(ladder))

    def charts(self) -> Iterator[Chart]:
        if len(self.ladders) > 1:
            yield Intervals(
                title="Depth, by variant",
                caption=f"In a deeper game, skill pays more. {WHISKERS}",
                rows=[(ladder.name, ladder.depth) for ladder in self._ranked],
                axis="Doublings from the lowest rung to the highest",
            )
        for ladder in self.ladders[:_MOST_CHARTED]:
            yield from ladder.charts(self._suffix(ladder))

    def summary_rows(self) -> Iterator[Row]:
        baseline = self.ladders[0].name
        for ladder in self.ladders:
            yield from estimate_rows("variant", ladder.name, {"depth": ladder.depth})
            yield from estimate_rows("difference", ladder.name, {"depth": ladder.depth_difference}, against=baseline)
            for step in ladder.steps:
                yield from estimate_rows("bot", step.bot, step.estimates, against=step.against, variant=ladder.name)

    def _step_rows(self) -> Iterator[Row]:
        for ladder in self.ladders:
            for step in ladder.steps:
                about = {"variant": ladder.name, "bot": step.bot, "against": step.against}
                yield {**about, "fair_share": ladder.fair_share, **wide(step.estimates)}

    def exports(self) -> Mapping[str, Rows]:
        return {"ladder": self._step_rows}


KIND = StudyKind(
    name="ladder",
    title="How much skill pays",
    purpose=lambda manifest: f"A ladder of {some_of(manifest.design['rungs'])} under",
    read_spec=LadderSpec.read,
    read_result=LadderResult.read,
    options=("vs",),
    games_each="seating",
    seats_vary=True,
)
