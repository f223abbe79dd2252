"""tournament: every seating of some bots, on the same deals.

All the seatings of a deal fall in one group of the tally, so the intervals treat them as one unit.
"""

from __future__ import annotations

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from spiaggia.bots.bot import Bot
from spiaggia.errors import InputError
from spiaggia.json_types import Json
from spiaggia.measure.bounds import highest_score, lowest_score
from spiaggia.measure.extras import DUELS, Extras
from spiaggia.measure.metrics import SCORES, WINS
from spiaggia.options.options import Options
from spiaggia.present.blocks import Bars, Listing, Row, Rows, ends, wide
from spiaggia.present.charts.kinds import WHISKERS, Chart, HeatMap, win_shares
from spiaggia.stats.estimates import Confidence, Estimate, estimates_json, ratio
from spiaggia.stats.tally import GAMES, GROUPS, WIN
from spiaggia.stats.units import Unit, written
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.story.phrases import counted, some_of
from spiaggia.studies.common.as_played import bot_notes
from spiaggia.studies.common.kind import Plan, Spec, StudyKind, check_size
from spiaggia.studies.common.result import NoResult, Result, estimate_rows
from spiaggia.studies.common.sides import MIXED_PARTNERS, Sides, teams_design
from spiaggia.variants.draft import VariantDraft


def _orders(seats: Counter[int]) -> Iterator[tuple[int, ...]]:
    if not seats:
        yield ()
    for entrant in sorted(seats):
        yield from ((entrant, *rest) for rest in _orders(seats - Counter([entrant])))


def seatings(entrants: int, sides: int) -> Iterator[tuple[int, ...]]:
    """Every way to fill the sides as evenly as can be: each entrant has as many as any other, or one fewer."""
    each, extra = divmod(sides, entrants)
    orders = math.factorial(sides) // (math.factorial(each) ** (entrants - extra) * math.factorial(each + 1) ** extra)
    check_size(math.comb(entrants, extra) * orders, "Name fewer bots, or seat fewer players.")
    for favoured in itertools.combinations(range(entrants), extra):
        yield from _orders(Counter([*range(entrants)] * each + [*favoured]))


@dataclass(frozen=True)
class TournamentSpec(Spec):
    draft: VariantDraft  # its bots are the entrants

    @classmethod
    def read(cls, options: Options) -> TournamentSpec:
        draft = options.baseline(default_bots="random,greedy,careful")
        if len(draft.bots) < 2:
            raise InputError("A tournament needs two bots or more, as in --bots greedy,careful.")
        return cls(draft)

    def plan(self, seed: int) -> Plan:
        """The design lists each seating as its set's number, then each seat's entrant."""
        bots, names = self.draft.bots, [bot.name for bot in self.draft.bots]
        game_sets: list[GameSet] = []
        numbers: dict[tuple[Bot, ...], int] = {}  # seatings that differ only between copies of a bot are played once
        all_seatings, sides = [], Sides.of(self.draft.rules())
        for seating in map(sides.by_seat, seatings(len(bots), sides.count)):
            seated = tuple(bots[entrant] for entrant in seating)
            if numbers.setdefault(seated, len(game_sets)) == len(game_sets):
                variant = replace(self.draft, bots=seated).variant(",".join(bot.name for bot in seated))
                game_sets.append(GameSet(variant, seed, {"variant": variant.name}, Extras.DUELS))
            all_seatings.append([numbers[seated], *seating])
        labels = [
            f"{name} #{names[: n + 1].count(name)}" if names.count(name) > 1 else name for n, name in enumerate(names)
        ]
        return Plan(tuple(game_sets), {"entrants": labels, "seatings": all_seatings} | teams_design([sides]))


@dataclass(frozen=True)
class Entrant:
    name: str
    rank: int
    win_share: Estimate
    share_of_all_wins: float
    score: Estimate
    head_to_head: Mapping[str, Estimate]

    @property
    def estimates(self) -> dict[str, Estimate]:
        return {"win_share": self.win_share, "score": self.score}

    def to_json(self) -> Json:
        about = {"name": self.name, "rank": self.rank, "share_of_all_wins": self.share_of_all_wins}
        return about | estimates_json(self.estimates) | {"head_to_head": estimates_json(self.head_to_head)}


@dataclass(frozen=True)
class TournamentResult(Result):
    seatings: int
    sides: Sides
    entrants: tuple[Entrant, ...]
    lead: Estimate  # of the first over the second
    best_share: Estimate  # the first's, allowing for its being picked as such
    played_by: Mapping[str, Bot]  # each entrant's bot

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Result:
        manifest, variant = reader.manifest, reader.manifest.first_variant
        names, shards = manifest.design["entrants"], reader.common_shards(range(len(manifest.game_sets)))
        if not shards:
            return NoResult(("bots",))
        wins, scores, seats = np.zeros((3, len(names), GROUPS))
        ahead, meetings = np.zeros((2, len(names), len(names), GROUPS))
        bots: dict[int, Bot] = {}
        for number, same in itertools.groupby(sorted(manifest.design["seatings"]), key=lambda row: row[0]):
            tally = reader.tally(number, shards)
            counts, won, scored, duels = (tally[name] for name in (GAMES, WINS.name, SCORES.name, DUELS.name))
            for _, *seating in same:
                for seat, entrant in enumerate(seating):
                    bots[entrant] = manifest.game_sets[number].variant.bots[seat]
                    wins[entrant] += won[seat]
                    scores[entrant] += scored[seat]
                    seats[entrant] += counts
                    np.add.at(ahead[entrant], seating, duels[seat] / 2)
                    np.add.at(meetings[entrant], seating, counts)
        deals, confidence = tally.games, Confidence()
        sides = Sides.stored(variant.rules, manifest.design)
        sides_held = seats / sides.seats_each
        shares = [ratio(won / WIN, held, deals, 1, is_share=True) for won, held in zip(wins, sides_held, strict=True)]
        order = sorted(range(len(names)), key=lambda entrant: -shares[entrant].value)
        entrants = tuple(
            Entrant(
                name=name,
                rank=order.index(n) + 1,
                win_share=confidence.estimate(shares[n]),
                share_of_all_wins=float(wins[n].sum() / wins.sum()),
                score=confidence.estimate(
                    ratio(scores[n], seats[n], deals, highest_score(variant), least=lowest_score(variant))
                ),
                head_to_head={
                    rival: confidence.estimate(ratio(ahead[n, r], meetings[n, r], deals, 1, is_share=True))
                    for r, rival in enumerate(names)
                    if r != n
                },
            )
            for n, name in enumerate(names)
        )
        lead = confidence.among(math.comb(len(names), 2)).estimate(shares[order[0]] - shares[order[1]])
        best = confidence.among(len(names)).estimate(shares[order[0]])
        played_by = {name: bots[n] for n, name in enumerate(names)}
        return cls(deals, len(manifest.design["seatings"]), sides, entrants, lead, best, played_by)

    @property
    def _ranked(self) -> list[Entrant]:
        return sorted(self.entrants, key=lambda entrant: entrant.rank)

    @property
    def _whose_scores(self) -> str:
        return " Scores are single players', not their teams'." if self.sides.are_teams else ""

    def to_json(self) -> Json:
        bots = [entrant.to_json() for entrant in self.entrants]
        return {"seatings": self.seatings, "fair_share": self.sides.fair_share, "bots": bots}

    def findings(self) -> Iterator[str]:
        best, second = self._ranked[:2]
        share = written(self.best_share, Unit.SHARE)
        if self.sides.mixed_partners:
            yield MIXED_PARTNERS
        who = f"A team of {best.name}" if self.sides.are_teams else best.name
        yield f"{who} wins {share} of its games, against a fair share of {self.sides.fair_share:.1%}."
        doubt = "" if self.lead.direction else ", so neither is shown to be the stronger"
        yield f"Its lead over {second.name} is {written(self.lead, Unit.GAP, signed=True)}{doubt}."

    def notes(self) -> Iterator[str]:
        return bot_notes(list(self.played_by.items()))

    def listings(self) -> Iterator[Listing]:
        ranked, fair, side = self._ranked, self.sides.fair_share, self.sides.noun
        rows = [(bot.name, written(bot.win_share, Unit.SHARE), written(bot.score)) for bot in ranked]
        note = f"Wins for each {side} held, over {counted(self.seatings, 'seating')}. The fair share is {fair:.1%}."
        bars = Bars([bot.win_share for bot in ranked], fair)
        yield Listing("Bots", ("Bot", "Win share", "Mean score"), rows, note, bars)
        duels = [
            [bot.name, *("" if rival is bot else written(bot.head_to_head[rival.name], Unit.SHARE) for rival in ranked)]
            for bot in ranked
        ]
        note = "How often the row's bot outscores the column's in the same game; a tie is half."
        yield Listing("Head to head", ("Bot", *(bot.name for bot in ranked)), duels, note + self._whose_scores)

    def charts(self) -> Iterator[Chart]:
        ranked, names = self._ranked, [bot.name for bot in self._ranked]
        rows = [(bot.name, bot.win_share) for bot in ranked]
        caption = f"Wins for each {self.sides.noun} held. {WHISKERS}"
        yield win_shares("Who wins, by bot", rows, self.sides.fair_share, caption)
        yield HeatMap(
            title="Head to head (%)",
            caption="How often the row's bot outscores the rival. A tie is half." + self._whose_scores,
            rows=names,
            columns=names,
            cells={
                (row, names.index(rival)): estimate.value
                for row, bot in enumerate(ranked)
                for rival, estimate in bot.head_to_head.items()
            },
            unit=Unit.SHARE,
            column_title="Rival",
        )

    def summary_rows(self) -> Iterator[Row]:
        for bot in self.entrants:
            yield from estimate_rows("bot", bot.name, bot.estimates)
            for rival, estimate in bot.head_to_head.items():
                yield from estimate_rows("bot", bot.name, {"head_to_head": estimate}, against=rival)

    def _bot_rows(self) -> Iterator[Row]:
        for bot in self.entrants:
            yield {"bot": bot.name, "rank": bot.rank, "share_of_all_wins": bot.share_of_all_wins, **wide(bot.estimates)}

    def _duel_rows(self) -> Iterator[Row]:
        for bot in self.entrants:
            for rival, estimate in bot.head_to_head.items():
                yield {"bot": bot.name, "against": rival, **ends(estimate)}

    def exports(self) -> Mapping[str, Rows]:
        return {"bots": self._bot_rows, "head_to_head": self._duel_rows}


KIND = StudyKind(
    name="tournament",
    title="A tournament of bots",
    purpose=lambda manifest: f"A tournament of {some_of(manifest.design['entrants'])} under",
    read_spec=TournamentSpec.read,
    read_result=TournamentResult.read,
    slow_games=100,
    games_each="seating",
    seats_vary=True,
)
