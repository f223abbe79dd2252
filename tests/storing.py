"""Stores a folder of each kind in the current format, for every later release to open. Run it once for a format.

With names, it stores only those, in `format-N-added`: for a kind of folder that came after its format was released.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import spiaggia
from folders import SPIAGGIA
from helpers import DATA
from spiaggia.store.manifest_file import FORMAT_VERSION

INPUTS = {
    "bot.py": "def last(observation, moves):\n    return moves[-1]\n",
    "rule.py": "PARAMETERS = {'cost': 1}\ndef score(game, seat):\n    return -game.parameters.cost * seat\n",
    "sheet.csv": "# Simulated.\ngame,round,seat,score\n1,1,1,12\n1,1,2,20\n2,1,1,31\n2,1,2,8\n",
    "lifeguard.py": (DATA / "lifeguard.py").read_text(),
    "tagged.csv": "".join(
        f"{row},{'tags,text' if not number else 'lifeguard,Draw two.' if number % 9 == 1 else ','}\n"
        for number, row in enumerate((DATA / "five-series.csv").read_text().splitlines())
    ),
    "partly.csv": (DATA / "odd-deck.csv").read_text().replace("tipo04,alloggio", "?,?"),
}
COMMANDS = {
    "run": "run --games 6 --players 3",
    "python-bot": "run --games 6 --players 2 --bots bot.py:last,careful",
    "compare": "compare --vs 'Easy prize: prize_at=1' --decks 2 --games 6 --players 2",
    "sweep": "sweep hand_size=3,4 --games 6 --players 2",
    "race": "sweep table_size=1,3,4 --rank minutes --race --games 300 --players 2 --rounds 1",
    "cards": "cards --games 6 --players 2",
    "tune": "tune --allow stalemate=redeal_table --trials 2 --games 6 --players 2",
    "tournament": "tournament --bots random,greedy --games 6 --players 2",
    "ladder": "ladder --bots random,search:2 --games 6 --players 2",
    "playtests": "playtests sheet.csv --vs bots=child --games 200 --rounds 1",
    "mod": "run --games 6 --players 2 --mod rule.py --mod few_captures --set rule.cost=2,target_score=9",
    "own-metric": (
        "compare --vs teams=2 --metric 'top=SELECT game, max(score) AS value FROM games GROUP BY game' --games 6"
    ),
    "partly-known": "run --games 6 --players 2 --deck partly.csv --bots child,casual+memory=3",
    "tables": "run --tables --games 2 --players 2 --rounds 1",
    "train": "train --generations 1 --games 2 --players 2",
    "audit": "audit --games 6 --players 3 --rounds 1",
    "adapted": "run --adapt --games 6 --players 2 --rounds 1 --bots child",
    "choices": "compare --vs thief --vs secret_series --games 6 --players 2 --bots careful+aware,child",
    "expansion": "run --deck tagged.csv --mod lifeguard.py --games 6 --players 3",
    "neighbours": "run --tables --games 2 --players 3 --rounds 1",
    "adapted-compare": "compare --adapt --vs special_points=9 --games 6 --players 2 --rounds 1",
}


def store(name, words):
    done = subprocess.run([*SPIAGGIA, *shlex.split(words), "--out", name, "--json"], stdout=subprocess.PIPE, check=True)
    study = spiaggia.open_study(name, load_mods=True)
    recorded = {
        "summary": json.loads(done.stdout),
        "total_score": sum(study.table("games")["score"].to_pylist()),
        "first_game": study.replay(1)["totals"],
    }
    Path(f"{name}.json").write_text(json.dumps(recorded) + "\n")
    Path(name, ".lock").unlink(missing_ok=True)


if __name__ == "__main__":
    names = sys.argv[1:] or list(COMMANDS)
    home = DATA / f"format-{FORMAT_VERSION}{'-added' if sys.argv[1:] else ''}"
    if any((home / name).exists() for name in names):
        sys.exit(f"{home} has such a folder. A format's folders are never made again.")
    home.mkdir(exist_ok=True)
    os.chdir(home)
    for file, text in INPUTS.items():
        Path(file).write_text(text)
    for name in names:
        store(name, COMMANDS[name])
    for file in INPUTS:
        Path(file).unlink()
