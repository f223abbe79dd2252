"""A game for a report's reader to step through."""

from __future__ import annotations

from dataclasses import dataclass

from spiaggia.json_types import Json
from spiaggia.story.replay import Story

_SHOWN = ("text", "hands", "table", "piles", "deck_left", "mover", "turn", "slot", "corner")


@dataclass(frozen=True)
class SampleGame:
    story: Story
    variant_name: str | None  # where the study has several

    def to_json(self) -> Json:
        """For `stepper.js`: for each round, what to show at the deal, and then at every step."""
        rounds: list[list[Json]] = []
        totals = [0] * len(self.story.totals)
        for number, round_ in enumerate(self.story.rounds, 1):
            text = f"Round {number} is dealt. Seat {round_.starter} starts."
            deal = {"text": text, **round_.deal.to_json(), "mover": round_.starter, "turn": 1}
            told = (deal, *(step.to_json() for step in round_.steps))
            steps: list[Json] = [
                {key: step[key] for key in _SHOWN if key in step} | {"totals": totals} for step in told
            ]
            totals = [total + score.total for total, score in zip(totals, round_.scores, strict=True)]
            steps[-1] |= {"totals": totals, "scored": list(map(str, round_.scores))}
            rounds.append(steps)
        rounds[-1][-1]["text"] += f" {self.story.result}"
        return {"bots": [bot.name for bot in self.story.variant.bots], "rounds": rounds}
