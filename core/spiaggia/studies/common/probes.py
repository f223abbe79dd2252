"""Probes: one side is played by other players, at each side in turn and on the same deals.

Whatever the seats are worth then cancels out, so that side would win exactly its fair share if it played as the rest.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from spiaggia.bots.bot import Bot
from spiaggia.measure.metrics import WINS
from spiaggia.stats.estimates import ENOUGH_GAMES, Measure, ratio
from spiaggia.stats.seats import Spread
from spiaggia.stats.tally import GAMES, WIN, Tally
from spiaggia.store.game_set import GameSet, Probe
from spiaggia.store.keep import Keep
from spiaggia.store.reader import StudyReader
from spiaggia.studies.common.sides import Sides, one_side_from
from spiaggia.variants.variant import Variant

_FIRST_SEED = 30_000  # added to that of the variant's own games; beyond any that decks and line-ups take


def _probe_set(own: GameSet, variant: Variant, title: str, probe: Probe) -> GameSet:
    name = f"{own.variant.name}: {title}"
    labels = {key: name if key == "variant" else text for key, text in own.labels.items()}
    return replace(own, variant=replace(variant, name=name), labels=labels, keep=Keep.NONE, probe=probe)


def whole_table_probe(own: GameSet, question: str, table: Variant) -> GameSet:
    """The deals of `own`, played by another table."""
    return _probe_set(own, table, question, Probe(own.variant.name, question, 1))


def seated_probe(own: GameSet, question: str, challengers: Variant, table: Variant) -> list[GameSet]:
    """A set for each side, in which that side's players are those of `challengers`."""
    sides, fresh = Sides.of(table.rules), replace(own, seed=own.seed + _FIRST_SEED, extras=None)
    probe = Probe(own.variant.name, question, sides.count)
    return [
        _probe_set(fresh, one_side_from(challengers, side, table), f"{question}, {sides.noun} {side + 1}", probe)
        for side in range(sides.count)
    ]


def one_among_words(challenger: str, others: str, are_teams: bool) -> str:
    return f"one {challenger} team among {others} teams" if are_teams else f"one {challenger} among {others} players"


def all_played_by(variant: Variant, bot: Bot) -> Variant:
    return replace(variant, bots=(bot,) * variant.rules.players)


@dataclass(frozen=True)
class Places:
    """Win shares by how many places after the challenger a side sits. The challenger's own comes first."""

    shares: Sequence[Measure]
    sides: Sides

    @classmethod
    def of(cls, tallies: Sequence[Tally], sides: Sides) -> Places:
        """`tallies` go by the challenger's side. A deal counts as one game, since its seatings are not independent."""
        by_seating = [np.roll(one[WINS.name][: sides.count], -side, axis=0) for side, one in enumerate(tallies)]
        wins, games = np.sum(by_seating, axis=0) * sides.seats_each / WIN, tallies[0][GAMES] * sides.count
        return cls([ratio(its, games, tallies[0].games, 1, is_share=True) for its in wins], sides)

    @classmethod
    def read(cls, reader: StudyReader, of: str, question: str) -> Places | None:
        """None if the study has no such probe, or none of its games yet."""
        game_sets = reader.manifest.game_sets
        numbers = [
            n for n, one in enumerate(game_sets) if one.probe and (one.probe.of, one.probe.question) == (of, question)
        ]
        if not numbers or not (shards := reader.common_shards(numbers)):
            return None
        return cls.of([reader.tally(n, shards) for n in numbers], Sides.of(game_sets[numbers[0]].variant.rules))

    @property
    def edge(self) -> Measure:
        """The challenger's share less the fair one. Few deals get a share's wide interval, and more a difference's."""
        share, fair = self.shares[0], 1 / len(self.shares)
        is_share = share.games < ENOUGH_GAMES
        return Measure(share.value - fair, share.errors, share.games, -fair, 1 - fair, is_share, origin=fair * is_share)

    @property
    def neighbour_gap(self) -> Spread:
        return Spread(self.shares[1:])
