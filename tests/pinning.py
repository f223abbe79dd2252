"""What a release gives through its public API, boiled down to digests.

`tests/data/pinned-rows.json` holds this script's output at commit d8a5758. It names the columns and keys that it
digests, so later ones may be added freely. To pin another rules version, run it at that release into a new file.
"""

import hashlib
import json
import sys
import tempfile
from pathlib import Path

import spiaggia

COLUMNS = {
    "games": ["game", "seat", "bot", "score", "win"],
    "rounds": [
        "game", "round", "seat", "score", "pile", "turns", "plays", "captures", "passes", "prizes", "tipo_points",
        "special_points", "series_points", "photo_points", "order_points", "starter", "end", "rescues",
    ],
}  # fmt: skip
ROUND_KEYS = ("order", "starter", "end", "scores", "moves", "hands", "table", "piles", "rescues")
EVENT_KEYS = (
    "kind", "text", "turn", "mover", "power", "hands", "table", "piles", "deck_left", "card", "cards", "slot", "corner",
    "earned", "spent", "captured", "end",
)  # fmt: skip
METRICS = (
    "win_share_1", "score_2", "seat_spread", "first_seat_edge", "tie_rate", "stalemate_rate", "rescues", "turns",
    "moves", "captures", "minutes", "prizes", "margin", "lead_changes", "comeback_rate", "pass_rate", "shut_out_rate",
    "largest_pile", "big_pile_rate", "longest_turn", "choices", "forced_rate", "powers_earned", "powers_spent",
    "tipo_points", "special_points", "series_points", "photo_points", "order_points",
)  # fmt: skip
SETTINGS = {
    "printed": {},
    "redeals": {"players": 2, "stalemate": "redeal_table", "starter": "rotate", "replace": "at_once", "prize_at": 1},
    "swaps": {
        "players": 3, "stalemate": "swap_hands", "max_rescues": 5, "starter": "trailing", "play": "optional",
        "order_bonus": [0, 1, 2],
    },
    "large": {
        "players": 6, "hand_size": 7, "table_size": 6, "draw": "after_card", "deck_out": "finish_turn",
        "prize_to": "pile", "rounds": 2,
    },
    "small": {
        "players": 8, "hand_size": 2, "replace": "end_of_turn", "recycle": False, "joker_power": False,
        "series_size": 2,
    },
    "points": {
        "players": 5, "rounds": 5, "table_size": 2, "tipo_points": 2, "special_points": 0, "series_points": 5,
        "photo_points": 7, "prize_at": 0, "deck_out": "finish_turn", "replace": "at_once",
    },
}  # fmt: skip
DECKS = {"points": lambda: spiaggia.draw_deck("one-joker", 3, tipi=11, series=5, specials=9, beaches=4)}
GAMES = {"random": 300, "greedy": 300, "careful": 300, "mixed": 300, "search:12": 6, "python": 4}
CASES = [f"{bots} {settings}" for bots in GAMES for settings in SETTINGS]


def remembering(seen, moves):
    """Its choice depends on all that a bot is shown."""
    shown = (seen.hands, seen.draw_pile, seen.piles, seen.table, seen.totals, seen.power, seen.laid, seen.passes)
    return moves[(int(digest(shown), 16) + seen.random.randrange(9)) % len(moves)]


def digest(value):
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:12]


def some(entry, keys):
    return {key: entry[key] for key in keys if key in entry}


def pinned(case, folder, engine="auto"):
    name, settings = case.split()
    players = SETTINGS[settings].get("players", 4)
    bots = {"mixed": (["careful", "random", "greedy"] * 3)[:players], "python": remembering}.get(name, name)
    deck = DECKS.get(settings, spiaggia.default_deck)()
    study = spiaggia.run(
        games=GAMES[name], seed=7, bots=bots, settings=SETTINGS[settings], deck=deck, engine=engine, out=folder
    )
    found = {}
    for table, columns in COLUMNS.items():
        rows = study.table(table).select([column for column in columns if (name, column) != ("python", "bot")])
        found[table] = digest([rows.to_pydict(), list(map(str, rows.schema.types))])
    rounds = [told for game in (1, 2, GAMES[name]) for told in study.replay(game)["rounds"]]
    found["replays"] = digest([[some(r, ROUND_KEYS), [some(e, EVENT_KEYS) for e in r["events"]]] for r in rounds])
    metrics = study.summary()["metrics"]
    found["metrics"] = digest([f"{metrics[metric]['value']:.7f}" for metric in METRICS])
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        lines = [f' "{case}": {json.dumps(pinned(case, Path(scratch, str(n))))}' for n, case in enumerate(CASES)]
    sys.stdout.write("{\n" + ",\n".join(lines) + "\n}\n")
