"""`spiaggia play`, with typed input."""

import re

import pytest
import typer
from typer.testing import CliRunner

from helpers import DATA, barren_deck, dealt_game, variant
from spiaggia.commands.play.saving import GameSaver
from spiaggia.errors import InputError
from spiaggia.game.files.decks import save_deck
from spiaggia.game.files.score_sheets import read_score_sheet
from spiaggia.story.phrases import card_name
from spiaggia.story.seat_view import menu_lines, menu_order
from spiaggia_cli.game_commands import play

app = typer.Typer(rich_markup_mode=None)
app.command()(play)
FIRST_MOVES = "1\n" * 500


def run(typed, *words):
    result = CliRunner().invoke(app, list(map(str, words)), input=typed, catch_exceptions=False, env={"COLUMNS": "80"})
    assert result.exit_code == 0, result.output
    return result.output


def test_a_whole_game_ends_with_scores_and_a_winner():
    shown = run(FIRST_MOVES, "--seed", 3, "--seat", 2, "--rounds", 2)
    assert "reconstructed" in shown and "=== Round 2" in shown and "You left" not in shown
    scores = re.findall(r"(\d+) points?(?: \((.*)\))?,\s+total\s+(\d+)", shown)
    assert len(scores) == 8
    assert all(int(score) == sum(map(int, re.findall(r"\d+", parts))) for score, parts, _ in scores)
    assert f"with {max(int(total) for _, _, total in scores)} points." in shown
    assert max(len(line.removeprefix("> ")) for line in shown.splitlines()) <= 80


def test_a_number_makes_the_move_listed_under_it():
    table = dealt_game(variant(), seed=3)
    seen = table.observe(1)
    moves = menu_order(seen, table.legal_moves())
    card, slot, corner = moves[-1]
    assert f"{len(moves)}) {seen.figure(moves[-1])}" in list(menu_lines(table, moves))[-1]
    assert f"You laid {card_name(seen.deck, card)} on slot {slot}, corner {corner}" in run(
        f"{len(moves)}\n", "--seed", 3
    )


def test_the_first_view_shows_only_the_hand_and_the_table():
    table = dealt_game(variant(), seed=3, game=4)
    shown = set(map(int, re.findall(r"#(\d+)", run("piles\ntable\n", "--seed", 3, "--game", 5))))
    assert shown == {*table.hand(1), *(slot.card for slot in table.slots())}


def test_opponents_draws_are_only_counted():
    shown = run(
        "detail\n1\n" * 500, "--seed", 1, "--players", 2, "--set", "stalemate=swap_hands", "--set", "max_rescues=3"
    )
    assert "Every hand went under" in shown and re.search(r"Seat 2 drew \d card", shown)
    assert not re.search(r"Seat\s+2\s+drew\s+\D", shown)


def test_bad_input_asks_again_and_changes_nothing():
    shown = run(f"0\n999\n-1\n²\nfoo\n\nHELP\n{FIRST_MOVES}", "--seed", 3)
    assert shown.count("not one of your moves") == 5 and "leave the game" in shown
    assert shown.partition("You laid")[2] == run(FIRST_MOVES, "--seed", 3).partition("You laid")[2] != ""


@pytest.mark.parametrize("typed", ["", "quit\n1\n", " Q \n1\n"])
def test_quit_or_the_end_of_input_leaves_cleanly(typed):
    shown = run(typed, "--seed", 3)
    assert "You left the game." in shown and "You laid" not in shown


def test_the_hint_names_a_move_that_can_be_typed():
    number, words = re.search(r"Hint: move (\d+), (.*)\.", run("hint\n", "--seed", 3)).groups()
    assert f"You laid {words}" in run(f"{number}\n", "--seed", 3)


def test_the_wave_can_be_ended_under_optional_play():
    number = re.search(r"(\d+)\) end the wave", run("", "--seed", 3, "--set", "play=optional"))[1]
    assert "You chose to end the wave.\nYou passed." in run(f"{number}\n", "--seed", 3, "--set", "play=optional")


def test_a_random_seed_is_shown_and_deals_the_same_again():
    shown = run("")
    assert run("", "--seed", re.search(r"--seed (\d+)", shown)[1]) == shown


@pytest.mark.parametrize("bots", ["random,greedy,careful", "random,search,greedy,careful"])
def test_opponents_fill_the_other_seats(bots):
    assert "seat 1 random, seat 3 greedy, seat 4 careful." in run("", "--seed", 3, "--seat", 2, "--bots", bots)


def test_a_python_bot_can_be_an_opponent(tmp_path):
    (tmp_path / "bot.py").write_text("def idle(seen, moves):\n    return moves[-1]\n")
    shown = run(FIRST_MOVES, "--seed", 3, "--bots", f"{tmp_path / 'bot.py'}:idle", "--set", "play=optional")
    assert "Seat 2 passed." in shown and "Seat 2 laid" not in shown


def test_a_deck_where_nothing_fits_is_warned_of_and_played_out(tmp_path, command):
    save_deck(barren_deck(), tmp_path / "barren.csv")
    _, shown, warned = command("play --players 2 --deck barren.csv")
    assert "Never matched" in warned and "reconstructed" not in shown
    assert "You and seat 2 shared the win with 0 points." in shown


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("--seat 5", "no seat 5"),
        ("--seat 0", "no seat 0"),
        ("--bots random,greedy", "2 bots are named for 4"),
        ("--bots gredy", "Did you mean 'greedy'"),
        ("--seed -1", "--seed must be"),
        ("--game 0", "--game must be"),
        ("--players 9", "players"),
    ],
)
def test_bad_options_are_refused(words, message):
    with pytest.raises(InputError, match=message):
        run("", *words.split())


def test_bots_turns_are_summed_up_with_the_detail_on_request():
    shown = run(FIRST_MOVES, "--seed", 3, "--seat", 4, "--rounds", 1).partition("Round 1 of")[0]
    laid = int(re.search(r"Seat 1 laid (\d+) cards", shown)[1])
    assert len(shown.splitlines()) < 20 and run("detail\n", "--seed", 3, "--seat", 4).count("Seat 1 laid") == 1 + laid


def test_forced_moves_are_offered_and_can_be_made_for_you():
    asked, auto = (run(FIRST_MOVES, "--seed", 3, *more) for more in ((), ("--auto",)))
    assert "This move is forced" in asked and "This move is forced" not in auto
    assert asked.splitlines()[-8:] == auto.splitlines()[-8:]


@pytest.mark.parametrize("moves", [0, 3, 40])
def test_undo_takes_back_one_choice_whatever_the_bots_did_since(moves):
    plain, undone = (
        run("1\n" * moves + detour + FIRST_MOVES, "--seed", 3, "--bots", "child") for detour in ("", "1\nundo\n")
    )
    assert "Taken back." in undone and plain.splitlines()[-30:] == undone.splitlines()[-30:]


def test_several_people_take_the_keyboard_in_turn_and_see_no_other_hand():
    shown = run(FIRST_MOVES, "--seed", 3, "--seat", "1,3", "--rounds", 1)
    assert "Pass the keyboard to seat 3" in shown and "You were dealt" not in shown
    assert not re.search(r"(Seat \d|You) drew \D", shown) and "won with" in shown


def test_help_has_the_rules_in_play():
    shown = " ".join(run("help\n", "--seed", 3, "--set", "prize_at=2,special_points=9,stalemate=redeal_table").split())
    assert "laid 2 cards or more" in shown and "9 for each special" in shown and "deal a new table" in shown


def test_games_are_saved_as_a_score_sheet(tmp_path):
    for seed in (3, 4):
        shown = run(FIRST_MOVES, "--seed", seed, "--save", tmp_path / "ours.csv")
    rounds, warnings = read_score_sheet(tmp_path / "ours.csv")
    assert [one.game for one in rounds] == list("111222") and not warnings
    assert f"total {sum(one.scores[0] for one in rounds[3:])}" in shown


@pytest.mark.parametrize("name", ["ours.csv", "ours.xlsx"])
def test_saving_again_brings_the_game_up_to_date(tmp_path, name):
    once, often = tmp_path / f"once-{name}", tmp_path / name
    run(FIRST_MOVES, "--seed", 3, "--save", once)
    shown = run((f"save {often}\n" + "1\n" * 10) * 50, "--seed", 3, "--save", often)
    assert shown.count("Saved as game") == 1 and read_score_sheet(often) == read_score_sheet(once)


def moves_of_round_one():
    return run(FIRST_MOVES, "--seed", 3).partition("=== Round 2")[0].count("\n> ")


def test_a_saved_round_that_is_taken_back_leaves_the_sheet(tmp_path):
    sheet = tmp_path / "ours.csv"
    run(FIRST_MOVES, "--seed", 4, "--save", sheet)
    earlier = sheet.read_bytes()
    shown = run("1\n" * moves_of_round_one() + f"save {sheet}\nundo\n", "--seed", 3, "--save", sheet)
    assert "Saved as game 2" in shown and sheet.read_bytes() == earlier


def test_saving_again_keeps_what_was_typed_into_the_sheet_since(tmp_path):
    live, sheet = dealt_game(variant(), seed=3), tmp_path / "ours.csv"
    saver = GameSaver(live)
    for _ in range(2):
        while not live.round_over:
            live.make(live.legal_moves()[0])
        saver.save(sheet)
        sheet.write_text(sheet.read_text().replace(",\n", ",12\n", 1))
        live.start_round()
    assert [(one.game, one.minutes) for one in read_score_sheet(sheet)[0]] == [("1", 12), ("1", None)]


def test_an_undo_says_so_when_cards_were_seen():
    said = set()
    for moves in [*range(1, 7), moves_of_round_one()]:
        shown = run("1\n" * moves + "undo\n", "--seed", 3)
        since = shown.partition("Taken back.")[0].split("\n> ")[-2]
        were_seen = bool(re.search(r"You drew|refilled|Seat \d laid|You were dealt", since))
        assert ("You have seen cards" in shown) == were_seen
        said.add(were_seen)
    assert said == {True, False}


def test_a_file_name_that_the_system_refuses_does_not_end_the_game():
    assert "won with" in run(f"save {'x' * 300}.csv\n{FIRST_MOVES}", "--seed", 3, "--rounds", 1)


@pytest.mark.xdist_group("choices")
def test_a_person_answers_questions_and_sees_only_their_own_secret_and_gifts():
    mods = ("--seed", 3, "--mod", "pass_left,wash_away,secret_series")
    shown = " ".join(run("9\n2\nhint\nYes\nundo\nn\n", *mods).split())
    assert "not one of your options" in shown and re.search(r"Hint: answer \d, (yes|no)", shown)
    assert "you gave sole tipo01 #24 to seat 2" in shown and "seat 2 chose a card. " in shown
    assert "seat 2 gave 1 card to seat 3" in shown and re.search(r"seat 4 gave \w+ \w+ #\d+ to you", shown)
    assert "Your secret in secret_series: 0 (the number of the series luna)" in shown
    assert shown.count("the secret") == 1 and "seat 2 got a secret" in shown
    assert shown.index("said yes to") < shown.index("choose a slot") < shown.index("you said no to")
    assert "won with" in run(FIRST_MOVES, *mods, "--rounds", 1, "--deck", DATA / "five-series.csv")


@pytest.mark.xdist_group("choices")
def test_what_a_bot_does_before_its_turn_is_told_before_it():
    shown = " ".join(run(FIRST_MOVES, "--seed", 2, "--mod", "wash_away", "--rounds", 1).split())
    assert shown.index("seat 2 said yes to 'wash") < shown.index("Seat 2 laid")
