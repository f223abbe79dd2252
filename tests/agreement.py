"""Checks the engines against the naive rules. As a script, it checks generated variants under Numba's settings."""

import itertools
import sys
from dataclasses import replace

import numpy as np

import naive
from helpers import DATA, assert_same_rows, barren_deck, bot_move, generated_variant, play, rows, variant
from spiaggia.engine.card_sets import cards_in
from spiaggia.engine.jit import compiling
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.output import round_arrays
from spiaggia.engine.scalar.events import Kind
from spiaggia.engine.support import lanes_obstacle
from spiaggia.game.deck import Card, Deck
from spiaggia.mods.loading import load_mod
from spiaggia.story.layout import Layout
from spiaggia.story.narrator import Narrator

CHAOS, WHIMS = load_mod(DATA / "chaos.py"), load_mod(DATA / "whims.py")
WILD = Deck("wild", [Card("", "lido", ("lido",) * 4, f"baia{'ab'[number % 2]}") for number in range(64)])
EXTREMES = {
    "tightest deal": variant("players=8,hand_size=7,table_size=6", deck=Deck("tight", WILD.cards[:63])),
    "smallest deck": variant("players=2,hand_size=2,table_size=1", deck=Deck("small", WILD.cards[:6])),
    "nothing fits": variant(deck=barren_deck()),
    "many turns": variant("players=8,hand_size=2,stalemate=swap_hands,rounds=1", deck=barren_deck(64)),
    "many redeals": variant("table_size=6,stalemate=redeal_table,rounds=1", deck=barren_deck(23)),
    "longest turn": variant("players=2,hand_size=2,table_size=1,deck_out=finish_turn,series_size=1", deck=WILD),
    "most choices": variant("players=2,hand_size=7,table_size=6,play=optional,prize_at=1", deck=WILD),
    "many moves": variant("players=2,hand_size=2,table_size=6,stalemate=redeal_table,prize_at=0,rounds=2"),
    "largest deck": variant("players=2,hand_size=2,table_size=1,series_size=1", deck=Deck("huge", WILD.cards * 2)),
    "most rounds": variant("players=3,rounds=20,starter=trailing,table_size=1,order_bonus=[0,1,50]"),
}


def signed(number):
    return (number + 2**63) % 2**64 - 2**63


def mask(members, half=0):
    return signed(sum(1 << member for member in set(members)) >> 64 * half)


def assert_same_position(live, at, moves):
    assert live.mover == at.seat
    assert [list(live.hand(seat)) for seat in range(1, len(at.hands) + 1)] == at.hands
    covers = [(card, [None if cover == -1 else cover for cover in attached]) for card, attached in live.slots()]
    assert covers == list(zip(at.table, at.attached, strict=True))
    assert (live.draw_pile(), live.at["power"], live.at["laid"]) == (at.deck, at.power, at.laid)
    assert {None if move.stop else tuple(move) for move in live.legal_moves()} == set(moves)


def follow_round(live, starter):
    """Play the live game's round beside the naive rules. Returns the naive round's rows."""
    rules, deck = live.rules, live.variant.deck
    captured, reshuffles = set(), []

    def listen(events):
        for index, event in enumerate(events):
            if event.kind is Kind.RESHUFFLE:
                moved = itertools.takewhile(lambda later: later.kind is Kind.TO_DECK, events[index + 1 :])
                reshuffles.append([later.card for later in moved])

    live.listener = listen

    def choose(at, moves):
        assert not live.round_over
        assert_same_position(live, at, moves)
        move = bot_move(live)
        live.make(move)
        if not move.stop and len(round_.free_corners(move.slot)) == 1:
            captured.add(at.table[move.slot - 1])
        return None if move.stop else tuple(move)

    round_ = naive.Round(rules, deck, live.order, starter, choose, lambda discards: reshuffles.pop(0))
    round_.may_overlook = any(bot.flaws.miss for bot in live.variant.bots)
    result, at = round_.play(), round_.at
    assert live.round_over
    blockers = list(zip(at.table, at.attached, strict=True)) if result.end == "stalemate" else []
    blocked = [deck.cards[card].corners[c] for card, covers in blockers for c in range(4) if covers[c] is None]
    blocked = list(filter(None, blocked))
    details = {
        round_arrays.DECISIONS: result.decisions,
        round_arrays.CHOICES: result.choices,
        round_arrays.FORCED: result.forced,
        round_arrays.EARNED: result.powers_earned,
        round_arrays.SPENT: result.powers_spent,
        round_arrays.LONGEST_TURN: result.longest_turn,
        round_arrays.PRIZED: mask(set().union(*result.piles) - captured),
        round_arrays.BLOCKING_CARDS: mask(card for card, _ in blockers),
        round_arrays.BLOCKING_FIGURES: mask(map(deck.figures.index, blocked)),
        round_arrays.MOVES: sum(result.plays),
        round_arrays.TURNS_NOTED: sum(result.turns) - sum(result.passes),
        round_arrays.GAINS_NOTED: len(set().union(*result.piles)),
    }
    fields = {
        round_arrays.PLAYS: result.plays,
        round_arrays.PASSES: result.passes,
        round_arrays.PRIZES: result.prizes,
        round_arrays.TURNS: result.turns,
    }
    one_each = rules.changed(dict.fromkeys(("tipo_points", "special_points", "series_points", "photo_points"), 1))
    plain = Deck("plain", [replace(card, points=None) for card in deck.cards])
    dealt_at = [(seat + 1 - starter) % rules.players * rules.hand_size for seat in range(rules.players)]
    openings = [live.order[start : start + rules.hand_size] for start in dealt_at]
    high_sets = [set().union(*result.piles) - captured, [card for card, _ in blockers]]
    high_halves = {
        "high_piles": [mask(pile, 1) for pile in result.piles],
        "high_details": [0] * round_arrays.PRIZED + [mask(cards, 1) for cards in high_sets],
        "high_opening": [mask(hand, 1) for hand in openings],
    }
    return (high_halves if len(deck.cards) > 64 else {}) | {
        "starter": starter - 1,
        "end": round_arrays.End[result.end.upper()],
        "rescues": result.rescues,
        "piles": [mask(pile) for pile in result.piles],
        "counts": sum(np.array(by_seat, np.int64) << 16 * field for field, by_seat in fields.items()),
        "parts": np.transpose([naive.points(one_each, plain, pile) for pile in result.piles]),
        "details": [details[row] for row in sorted(details)],
        "opening": list(map(mask, openings)),
        "bonuses": result.order_points,
        "scores": result.scores,
    }


def follow_game(live, game):
    live.start_game(game, detailed=True)
    totals, rounds = np.zeros(live.rules.players, int), []
    while not naive.game_is_over(live.rules, len(rounds), totals):
        assert not live.game_over
        live.start_round()
        rounds.append(follow_round(live, naive.next_starter(live.rules, len(rounds) + 1, totals)))
        totals += rounds[-1]["scores"]
    assert live.game_over
    rounds += [{name: np.zeros_like(value) for name, value in rounds[0].items()}] * (live.rules.rounds - len(rounds))
    return {name: np.array([round_[name] for round_ in rounds]) for name in rounds[0]} | {"totals": totals}


def check(played, seed, engines, games=300, followed=(0, 299)):
    """The `followed` games against the naive rules, and all games against the other engine. Returns the rows."""
    engines = ["scalar"] if lanes_obstacle(played) else engines
    first, *others = (play(played, engine, games, seed) for engine in engines)
    for other in others:
        assert_same_rows(other, first)
    live = LiveGame(played, seed)
    for game in followed:
        wanted = follow_game(live, game)
        assert_same_rows({name: array[..., 0] for name, array in rows(live.arrays).items()}, wanted)
        assert_same_rows({name: array[..., game] for name, array in first.items()}, wanted)
    return first


def check_cards_under_every_action(played, seed):
    """With a mod that acts at random, each card is always in one place, and the events say which."""
    played = replace(played, rules=replace(played.rules, rounds=1, max_rescues=2), mods=(CHAOS, WHIMS))
    live, actions = LiveGame(played, seed), set()
    live.start_game(0)
    live.start_round(settle=False)
    narrator = Narrator(live, lambda step: actions.add(step.facts.get("action")))
    live.settle()
    while True:
        on_table = [card for slot in live.slots() for card in (slot.card, *slot.attached) if card not in (None, -1)]
        hands = [card for seat in range(1, played.rules.players + 1) for card in live.hand(seat)]
        cards = [*on_table, *hands, *live.draw_pile(), *cards_in(live.at["discards"]), *sum(live.piles(), ())]
        assert len(cards) == len(set(cards)) and (len(cards) == len(played.deck.cards) or not played.rules.recycle)
        assert narrator.layout == Layout.of(live)
        if live.round_over:
            break
        live.make(bot_move(live))
    assert play(played, "scalar", 20, seed)["totals"][:, 0].tolist() == list(live.totals)
    return actions


if __name__ == "__main__":
    numbers = range(*map(int, sys.argv[1:]))
    variants = [*EXTREMES.values(), *(generated_variant(number, large=number % 4 == 0) for number in numbers)]
    for seed, played in enumerate(variants):
        print(played.name, file=sys.stderr)
        check(played, seed, ["lanes"], followed=[299])
        check_cards_under_every_action(played, seed)
    print(compiling.CHECKED, len(variants))
