"""Both engines against the naive rules, move by move. The naive rules check that cards are conserved."""

import numpy as np
import pytest

from agreement import EXTREMES, check
from helpers import ENGINES, assert_same_rows, generated_variant, play, run_script, variant
from spiaggia.engine.dealer import Dealer
from spiaggia.engine.output.round_arrays import DECISIONS, LONGEST_TURN, PLAYS, STALEMATE, TURNS
from spiaggia.engine.selection import select_engine
from spiaggia.engine.support import Engine


def per_round(found, field):
    return (found["counts"] >> 16 * field & 0xFFFF).sum(axis=1)


@pytest.mark.parametrize("number", range(150))
def test_generated_variants_follow_the_naive_rules(number):
    check(generated_variant(number), number, ENGINES)


@pytest.mark.parametrize("number", range(1000, 1040))
def test_decks_of_65_to_128_cards_follow_the_naive_rules(number):
    check(generated_variant(number, large=True), number, ENGINES, games=40, followed=(0, 39))


@pytest.mark.parametrize("bots", ["random", "greedy", "careful", "careful,random,greedy,random"])
def test_the_printed_game_follows_the_naive_rules(bots):
    check(variant(bots=bots), 1, ENGINES, followed=(0, 127, 128, 299))


@pytest.mark.parametrize("name", EXTREMES)
def test_extreme_variants_follow_the_naive_rules(name):
    check(EXTREMES[name], 2**63 - 1, ENGINES)


@pytest.mark.parametrize(("name", "field"), [("many moves", PLAYS), ("many turns", TURNS)])
def test_counts_go_past_255(name, field):
    counts = per_round(play(EXTREMES[name], "lanes", 300), field).max(axis=0)
    assert counts.max() > 255
    check(EXTREMES[name], 1, ENGINES, followed=[int(counts.argmax())])


def test_one_turn_can_use_up_the_deck():
    assert play(EXTREMES["longest turn"], "lanes", 10)["details"][:, LONGEST_TURN].min() > 230


@pytest.mark.parametrize("engine", ENGINES)
def test_where_nothing_fits_everyone_passes_once(engine):
    found = play(EXTREMES["nothing fits"], engine, 5)
    assert (found["end"] == STALEMATE).all() and (per_round(found, TURNS) == 4).all()
    assert not found["details"][:, DECISIONS].any() and not found["totals"].any()


@pytest.mark.parametrize("number", range(20))
def test_details_do_not_change_the_games(number):
    plain = play(generated_variant(number, on_lanes=True), "lanes", 300, detailed=False)
    del plain["details"], plain["opening"], plain["turn_trail"], plain["gain_trail"]
    assert_same_rows(play(generated_variant(number, on_lanes=True), "scalar", 300), plain)


@pytest.mark.parametrize("flaws", ["miss=1", "slip=1", "miss=0.004+slip=0.004", "miss=0.5+slip=0.996"])
def test_the_ends_of_a_flaws_range_give_the_same_games_on_both_engines(flaws):
    played = variant("table_size=5", f"careful+{flaws},greedy+{flaws},random+{flaws},greedy")
    assert_same_rows(play(played, "lanes", 200), play(played, "scalar", 200))


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("size", [1, 37, 129])
def test_batches_of_any_size_give_the_same_games(engine, size):
    played, first = variant("starter=trailing,stalemate=swap_hands", "random,greedy,careful,random"), 10**12 - 500
    dealer = Dealer(played, 1, engine)
    batches = [dealer.play(first + size * batch, size).scores[..., :size] for batch in range(3)]
    np.testing.assert_array_equal(np.concatenate(batches, -1), play(played, "scalar", 3 * size, first=first)["scores"])


@pytest.mark.slow
def test_no_index_is_out_of_bounds():
    assert run_script("agreement.py", 100, 160, NUMBA_BOUNDSCHECK="1") == ["True", str(60 + len(EXTREMES))]


def test_auto_takes_lanes_unless_it_cannot_play_or_a_search_is_tiny():
    assert {select_engine(variant(bots=bots)) for bots in ("random", "casual", "search:8")} == {Engine.LANES}
    assert select_engine(variant("reshuffle=true")) is select_engine(variant(bots="search:7")) is Engine.SCALAR
    assert select_engine(variant(bots="search:7"), Engine.LANES) is Engine.LANES
    assert select_engine(variant(), Engine.SCALAR) is Engine.SCALAR
