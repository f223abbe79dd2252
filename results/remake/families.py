"""Each answer, put to the drawn decks of every family."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from results.remake.lookups import Summary, named, summary, variants

from spiaggia.game.families import FAMILIES


class Claim(NamedTuple):
    """That a share, or its difference from the baseline, lies between `above` and `below` in all these variants."""

    text: str
    study: str
    entries: Sequence[Summary]
    metric: str
    above: float = -math.inf
    below: float = math.inf
    difference: bool = False

    def cell(self, family: str) -> str:
        decks, names = summary(self.study)["decks"], {entry["name"] for entry in self.entries}
        estimates = [
            estimate
            for found in decks["findings"]
            if found["variant"] in names and (found["metric"], found["difference"]) == (self.metric, self.difference)
            for deck, estimate in zip(decks["drawn"], found["by_deck"], strict=True)
            if deck["family"] == family
        ]
        return _cell(estimates, self.above, self.below)


def _cell(estimates: Sequence[Summary], above: float, below: float) -> str:
    holds = all(above < one["low"] and one["high"] < below for one in estimates)
    fails = any(one["high"] < above or one["low"] > below for one in estimates)
    least, most = (round(100 * end(one["value"] for one in estimates), 1) + 0.0 for end in (min, max))
    span = f"{least:g}" if least == most else f"{least:g} to {most:g}"
    return f"{'yes' if holds else '**no**' if fails else 'unclear'}, {span}"


def _claims() -> Iterator[Claim]:
    def of(text: str, study: str, metric: str, above: float = -1, below: float = 2, **cell: object) -> Claim:
        return Claim(text, study, variants(study, **cell), metric, above, below)

    yield of("As printed, the seat spread is over 2 pp", "printed", "seat_spread", above=0.02)
    edge = "`careful` favours seat 1 with 2 to 4 players"
    yield of(edge, "printed", "first_seat_edge", above=0, bots="careful", players=(2, 3, 4))
    yield of("Most two-player rounds lock up", "printed", "stalemate_rate", above=0.5, players=2)
    few = "Under 10% of four-player `careful` rounds lock up"
    yield of(few, "printed", "stalemate_rate", below=0.1, players=4, bots="careful")
    for rescue, most in (("redeal_table", 0.01), ("redeal_table", 0.001), ("swap_hands", 0.01)):
        yield of(
            f"`{rescue}` leaves under {100 * most:g}% locked", "rescues", "stalemate_rate", -1, most, stalemate=rescue
        )
    for name in ("draw=after_card", "replace=end_of_turn", "prize_to=pile"):
        entries = [named("open-points", name)]
        yield Claim(f"`{name}` widens the seat spread", "open-points", entries, "seat_spread", 0, difference=True)
    entries = [named("open-points", "prize_at=1")]
    yield Claim("`prize_at=1` cuts lock-ups", "open-points", entries, "stalemate_rate", below=0, difference=True)
    pile = "With four players, over 1% of rounds have a 19-card pile"
    yield of(pile, "hints", "big_pile_rate", above=0.01, players=4, replace="after_wave", draw="after_wave")
    yield of(
        "With `replace=end_of_turn`, under 0.1% do",
        "hints",
        "big_pile_rate",
        -1,
        0.001,
        players=4,
        replace="end_of_turn",
    )
    fitted = "The fitted `order_bonus` keeps `careful`'s spread under 2 pp"
    yield of(fitted, "house", "seat_spread", below=0.02, rules="fewest-changes.toml", players=(2, 4), bots="careful")
    yield of("The house rules keep the spread under 2 pp", "house", "seat_spread", below=0.02, rules="house")


def family_rows() -> Iterator[list[str]]:
    for claim in _claims():
        yield [claim.text, *map(claim.cell, FAMILIES)]
    ladders = {ladder["name"]: ladder for ladder in summary("skill-decks")["ladders"]}
    shares = ([step["win_share"] for step in ladders[f"decks/{family}.csv"]["steps"]] for family in FAMILIES)
    fair = ladders["baseline"]["fair_share"]
    yield ["Each bot up to `search:16` beats the one before", *(_cell(some, fair, 2) for some in shares)]
