"""`careful`: the move with the highest sum of weights, allowing for the next few cards where it knows them."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from spiaggia.bots.bot import Bot
from spiaggia.bots.weight_files import load_weights, trained_weights
from spiaggia.bots.weights import Weights
from spiaggia.json_types import Json


@dataclass(frozen=True)
class CarefulBot(Bot):
    weights: Weights

    keyword = "careful"
    usage = "careful, careful:WEIGHTS.toml"
    method = "ranking"  # see ranking.py
    fast = learns = True

    @classmethod
    def from_text(cls, detail: str | None, directory: Path) -> Self:
        if detail is None:
            return cls(cls.keyword, trained_weights())
        return cls(f"{cls.keyword}:{detail}", load_weights(directory / detail))

    @classmethod
    def from_json(cls, stored: Json) -> Self | None:
        return cls(stored["name"], Weights(**stored["weights"])) if "weights" in stored else None

    def to_json(self) -> Json:
        return super().to_json() | {"weights": self.weights.to_json()}
