"""An arm: one variant as a study plays it."""

from __future__ import annotations

import functools
import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, field

from spiaggia.engine.variant import Variant


@dataclass(frozen=True)
class Arm:
    """`labels` become columns of its rows. `games` and `keep` are the study's unless given.

    `extras` asks the tally for more: "cards", or "duels" between seats.
    """

    variant: Variant
    seed: int
    labels: Mapping[str, str] = field(default_factory=dict)
    extras: str = ""
    games: int = 0
    keep: str = ""

    @property
    def name(self) -> str:
        deck = self.labels.get("deck")
        return f"{self.variant.name} on {deck}" if deck else self.variant.name

    @functools.cached_property
    def fingerprint(self) -> str:
        """Stored with each shard, to tell a shard that came from other games."""
        variant = self.variant
        cards = [card.row for card in variant.deck.cards]
        parts = [variant.rules.differences(), cards, [bot.to_dict() for bot in variant.bots], self.seed, self.extras]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
