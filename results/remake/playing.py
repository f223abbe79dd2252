"""Playing the study files. Each is stored under results/runs/balance/, so a second call plays only what is missing."""

from __future__ import annotations

import functools
import json
from pathlib import Path

import spiaggia
from spiaggia.game.families import FAMILIES
from spiaggia.game.files.decks import deck_csv

RESULTS = Path(__file__).parents[1]
STUDIES = RESULTS / "studies"
PLAYERS = range(2, 7)


@functools.cache
def play(name: str) -> spiaggia.Study:
    print(f"Playing {name}.toml", flush=True)
    return spiaggia.run_study(STUDIES / f"{name}.toml", out=RESULTS / "runs" / "balance" / name)


def write_inputs() -> None:
    """The files that some studies name: a deck of each family, and the winners of the tune studies."""
    for family in FAMILIES:
        (STUDIES / "decks" / f"{family}.csv").write_text(deck_csv(spiaggia.draw_deck(family, 1)), encoding="utf-8")
    blocks = ["# The winners of the tune studies, for the careful bot on the reconstructed deck."]
    for players in PLAYERS:
        changes = play(f"tune-{players}").summary()["winner"]["changes"]
        blocks.append("\n".join([f"[for_players.{players}]", *(f"{k} = {json.dumps(v)}" for k, v in changes.items())]))
    (STUDIES / "fewest-changes.toml").write_text("\n\n".join(blocks) + "\n", encoding="utf-8")
