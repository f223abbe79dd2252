"""`spiaggia rules` and `spiaggia deck`."""

import json

import pytest
import typer
from typer.testing import CliRunner

from spiaggia.errors import InputError
from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.families import draw_deck
from spiaggia.game.files.decks import deck_csv, load_deck
from spiaggia.game.files.rules import load_settings
from spiaggia.game.rules import SETTINGS, Rules
from spiaggia_cli import deck_commands, game_commands

app = typer.Typer(rich_markup_mode=None)
app.command()(game_commands.rules)
app.add_typer(deck_commands.app, name="deck")


def run(*words):
    result = CliRunner().invoke(app, list(map(str, words)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_rules_lists_every_setting_and_the_presets():
    lines = run("rules", "--set", "players=3").stdout.splitlines()
    assert {*SETTINGS, "printed"} <= {line.partition(" ")[0] for line in lines}
    assert lines[0].endswith("SET TO 3; default 4 (2..8)")


def test_the_printed_toml_is_a_rules_file(tmp_path):
    path = tmp_path / "mine.toml"
    path.write_text(run("rules", "--toml", "--set", "players=2", "--set", "order_bonus=[0,1]").stdout)
    assert load_settings(path).rules() == Rules(players=2, order_bonus=(0, 1))
    document = json.loads(run("rules", "--json", "--rules", path, "--set", "recycle=no").stdout)
    assert document["changed"] == {"players": 2, "order_bonus": [0, 1], "recycle": False}
    assert [setting["name"] for setting in document["settings"]] == list(SETTINGS)


def test_rules_takes_one_format():
    with pytest.raises(InputError, match="Choose one"):
        run("rules", "--toml", "--json")


def test_deck_new_gives_one_deck_in_every_format(tmp_path):
    words = ["deck", "new", "--family", "no-jokers", "--seed", 5, "--specials", 4, "--tipi", 9, "--series", 3]
    deck = draw_deck("no-jokers", 5, specials=4, tipi=9, series=3, beaches=2)
    assert run(*words, "--beaches", 2).stdout == deck_csv(deck)
    document = json.loads(run(*words, "--beaches", 2, "--json", "--to", tmp_path / "a.xlsx").stdout)
    assert Deck.from_dict(document) == deck
    assert load_deck(tmp_path / "a.xlsx").cards == deck.cards


def test_a_template_leaves_the_corners_to_fill_in(tmp_path):
    assert run("deck", "new", "--template").stdout.splitlines()[1] == "luna,tipo01,,,,,"
    run("deck", "new", "--template", "--to", tmp_path / "box.xlsx")
    with pytest.raises(InputError, match="56 problems"):
        run("deck", "check", tmp_path / "box.xlsx")


def test_deck_show_describes_the_built_in_deck():
    assert "This deck is reconstructed" in run("deck", "show").stdout
    document = json.loads(run("deck", "show", "--json").stdout)
    assert Deck.from_dict(document) == default_deck()
    assert document["figures"][-1] == {"name": "alloggio", "joker": True, "centres": 2, "corners": 14}


def test_deck_check_warns_on_standard_error(tmp_path):
    assert "No problems" in run("deck", "check").stdout
    path = tmp_path / "box.csv"
    path.write_text(deck_csv(default_deck()).replace("tipo09", "ufo", 1))
    assert "'ufo' appears only once" in run("deck", "check", path).stderr
    assert len(json.loads(run("deck", "check", path, "--json").stdout)["warnings"]) == 2
