"""How much each rule is in use. An *idle* rule hardly ever matters, or nearly always applies."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from spiaggia.engine.output.game_arrays import Source
from spiaggia.json_types import Json
from spiaggia.measure.extras import FULL_TURNS, POINTS_MOVED, ROUNDS_SEEN, ROUNDS_WITH_POWER, TURNS_SEEN
from spiaggia.measure.metrics import PRIZES, TURNS
from spiaggia.stats.estimates import Confidence, Estimate, Measure, ratio
from spiaggia.stats.tally import GAMES, SAMPLED, Tally
from spiaggia.stats.units import Unit, written
from spiaggia.variants.variant import Variant

HARDLY, NEARLY_ALL = 0.03, 0.8


class Rule(NamedTuple):
    label: str
    words: str  # with a place for its share
    of: str  # what the share is of


RULES = {
    "tipi": Rule("tipi", "tipi give {} of the points", "points"),
    "specials": Rule("specials", "specials give {} of the points", "points"),
    "series": Rule("series", "series give {} of the points", "points"),
    "beaches": Rule("beaches", "beaches give {} of the points", "points"),
    "order_bonus": Rule("order bonus", "the order bonus gives {} of the points", "points"),
    "seat_bonus": Rule("seat bonus", "the seat bonus gives {} of the points", "points"),
    "mod_points": Rule("mods' points", "mods give or take {} of the points", "points"),
    "prize": Rule("the prize", "{} of turns earn the prize", "turns"),
    "turn_limit": Rule("the turn limit", "{} of turns lay as many cards as the limit allows", "turns"),
    "powers": Rule("powers", "a power is spent in {} of rounds", "rounds"),
}
_RULE_OF = {
    Source.TIPI: "tipi",
    Source.SPECIALS: "specials",
    Source.SERIES: "series",
    Source.PHOTOS: "beaches",
    Source.ORDER: "order_bonus",
    Source.SEAT: "seat_bonus",
    Source.MODS: "mod_points",
}


@dataclass(frozen=True)
class RuleUse:
    rule: str
    share: Estimate

    @property
    def is_idle(self) -> bool:
        """Only if the whole interval says so. A high share counts only if it is a share of turns."""
        return self.share.high < HARDLY or (RULES[self.rule].of == "turns" and self.share.low > NEARLY_ALL)

    @property
    def words(self) -> str:
        return RULES[self.rule].words.format(written(self.share, Unit.SHARE))

    def to_json(self) -> Json:
        return {"rule": self.rule, "share": self.share.to_json(), "of": RULES[self.rule].of, "text": self.words}


def _sources(variant: Variant) -> list[Source]:
    """The printed game's four count even if they are set to no points. The others count only if they were added."""
    gives_points = variant.mods_call("add_points") or any("score" in mod.calls.defined for mod in variant.mods)
    added = {
        Source.ORDER: any(variant.rules.order_bonus),
        Source.SEAT: any(variant.rules.seat_bonus),
        Source.MODS: gives_points,
    }
    return [source for source in Source if added.get(source, True)]


def rule_shares(tally: Tally, variant: Variant) -> Iterator[tuple[str, Measure]]:
    rules, games, sampled = variant.rules, tally.games, int(tally[SAMPLED].sum())
    points = dict(zip(Source, tally[POINTS_MOVED.name], strict=True))
    total = tally[POINTS_MOVED.name].sum(axis=0)
    for source in _sources(variant):  # where nothing scores, each gives none of the points
        yield _RULE_OF[source], ratio(points[source], total if total.any() else tally[GAMES], games, 1, is_share=True)
    if rules.prize_at:
        yield "prize", ratio(tally[PRIZES.name], tally[TURNS.name], games, 1, is_share=True)
    if rules.turn_limit:
        yield "turn_limit", ratio(tally[FULL_TURNS.name], tally[TURNS_SEEN.name], sampled, 1, is_share=True)
    if rules.joker_power:
        yield "powers", ratio(tally[ROUNDS_WITH_POWER.name], tally[ROUNDS_SEEN.name], sampled, 1, is_share=True)


def rules_in_use(tally: Tally, variant: Variant, confidence: Confidence) -> list[RuleUse]:
    return [RuleUse(rule, confidence.estimate(share)) for rule, share in rule_shares(tally, variant)]
