"""Building and timing the C baseline."""

from __future__ import annotations

import functools
import json
import subprocess
from pathlib import Path

from benchmarks.measuring import scratch_file
from spiaggia import default_deck

_ROUNDS = 3  # of a game


@functools.cache
def _build(cpu: str) -> Path:
    program = scratch_file(f"baseline-{cpu}")
    subprocess.run(["gcc", "-O3", f"-march={cpu}", "-o", program, Path(__file__).with_name("baseline.c")], check=True)
    return program


@functools.cache
def _encoded_deck() -> str:
    """A line per card: centre, corners, series or -1, and the card with the photo's other half. Jokers are 12 to 15."""
    deck = default_deck()
    figures = sorted(deck.figures, key=lambda figure: figure in deck.jokers)
    lines = []
    for number, card in enumerate(deck.cards):
        mate = next(n for n, other in enumerate(deck.cards) if other.beach == card.beach and n != number)
        series = deck.series.index(card.series) if card.series else -1
        lines.append(" ".join(map(str, [*map(figures.index, (card.centre, *card.corners)), series, mate])))
    return "\n".join(lines)


def c_speed(rounds: int, cpu: str = "native") -> tuple[float, float]:
    """Rounds and moves a second, for four players."""
    found = json.loads(subprocess.check_output([_build(cpu), "4", str(rounds)], input=_encoded_deck(), text=True))
    return found["rounds_per_s"], found["rounds_per_s"] * found["plays"]


def c_games_a_second(games: int) -> float:
    return c_speed(_ROUNDS * games)[0] / _ROUNDS
