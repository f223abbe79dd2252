"""A game set: one variant's games under one seed. A study is a list of them."""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from spiaggia.measure.extras import Extras
from spiaggia.store.keep import Keep
from spiaggia.variants.variant import Variant

OWN_SEATING = "own"  # under --tables, the label of the sets that have the study's own bots
_as_json = json.JSONEncoder(sort_keys=True).encode


class Probe(NamedTuple):
    """Marks a set that asks a side question about a variant, with other players. Its games are not the variant's."""

    of: str  # the variant's name
    question: str
    seatings: int  # the sets that ask it, on the same deals; together they play as many games as the study asks


@dataclass(frozen=True)
class GameSet:
    """`labels` become columns of its rows. `games` and `keep` are the study's unless given."""

    variant: Variant
    seed: int
    labels: Mapping[str, str] = field(default_factory=dict)
    extras: Extras | None = None
    games: int | None = None
    keep: Keep | None = None
    thinned: bool = False  # whether its bots are so slow that it plays only a part of the study's games
    dropped_at: int | None = None  # the number of games after which a race dropped it
    probe: Probe | None = None

    @property
    def name(self) -> str:
        if self.labels.get("seating", OWN_SEATING) != OWN_SEATING:
            return f"{self.variant.name} among {self.labels['seating']}"
        deck = self.labels.get("deck")
        return f"{self.variant.name} on {deck}" if deck else self.variant.name

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of all that decides the games. Each shard stores it, so that one with other games is detected.

        It must come out the same in every release, so whatever is added later counts only when it is in use.
        """
        variant = self.variant
        parts: list[object] = [[bot.to_json() for bot in variant.bots], self.seed, self.extras or ""]
        if variant.deck.has_own_points:
            parts.append({"points": [card.points for card in variant.deck.cards]})
        if variant.reads_tags and variant.deck.tags:
            parts.append({"tags": [card.tags for card in variant.deck.cards]})
        if variant.mods:
            parts.append({"mods": [(mod.source, mod.constants, mod.parameters) for mod in variant.mods]})
        texts = (_as_json(variant.rules.differences()), variant.deck.rows_json, *map(_as_json, parts))
        return hashlib.sha256(f"[{', '.join(texts)}]".encode()).hexdigest()[:16]
