"""A seed's games are fixed for each rules version. If they must change, raise RULES_VERSION and add a line here."""

import pytest

from helpers import ENGINES, signature, variant
from spiaggia.engine.variant import RULES_VERSION

SIGNATURES = {1: "53b989f32e3fbb6e"}
SETTINGS = (
    "",
    "players=2,stalemate=redeal_table,starter=rotate,replace=at_once,prize_at=1",
    "players=3,stalemate=swap_hands,starter=trailing,play=optional,order_bonus=[0,1,2]",
    "players=6,hand_size=7,table_size=6,draw=after_card,deck_out=finish_turn,prize_to=pile",
    "players=8,hand_size=2,replace=end_of_turn,recycle=false,joker_power=false,series_size=2",
)
STRONG_SIGNATURES = {1: "fa98d35e1c8c3760"}  # retraining careful, or changing the search, also changes a seed's games


@pytest.mark.parametrize("engine", ENGINES)
def test_the_games_of_this_rules_version_have_not_changed(engine):
    variants = [variant(settings, bots) for settings in SETTINGS for bots in ("random", "greedy")]
    assert signature(variants, engine) == SIGNATURES[RULES_VERSION]


def test_nor_have_those_of_the_strong_bots():
    variants = [*(variant(settings, "careful") for settings in SETTINGS), variant("players=2", "search:8,careful")]
    assert signature(variants, "lanes", games=50) == STRONG_SIGNATURES[RULES_VERSION]
