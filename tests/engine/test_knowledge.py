"""No observation and no bot depends on a card that its seat cannot know."""

import itertools
import random

import numpy as np
import pytest

from helpers import bot_move, dealt_game, decisions, generated_variant, variant
from spiaggia.bots.roster import make_bot
from spiaggia.engine.card_sets import CARDS
from spiaggia.engine.encoding import encode_all_as
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.scalar import imagining, stepping
from spiaggia.engine.scalar.events import Kind

SETTINGS = (
    "players=4",
    "recycle=false,prize_at=1",
    "players=2,stalemate=redeal_table,max_rescues=8",
    "players=2,stalemate=swap_hands,max_rescues=12",
    "players=3,stalemate=swap_hands,table_size=1,prize_at=1,max_rescues=8",
    "players=5,stalemate=swap_hands,play=optional,prize_to=pile,table_size=1,max_rescues=8",
    "draw=after_card,replace=at_once,deck_out=finish_turn",
    "replace=end_of_turn,players=3",
    "stuck=swap_hand,patience=2,players=2,turn_limit=5",
    "reshuffle=true,deck_out=equal_turns,wave_limit=2",
)
VARIANTS = [*map(variant, SETTINGS), *(generated_variant(number, "random") for number in range(400, 410))]
VARIANTS += [generated_variant(number, "random", large=True) for number in (1001, 1003)]
each_variant = pytest.mark.parametrize("played", VARIANTS, ids=lambda played: played.name)
FAST_BOTS, SEARCH = [make_bot(name) for name in ("random", "greedy", "careful")], make_bot("search:48")


def seats(live):
    return range(1, live.rules.players + 1)


def face_up(live):
    on_table = {card for slot in live.slots() for card in (slot.card, *slot.attached)}
    return on_table.union(*live.piles()) - {None, -1}


def laid(events):
    return {event.card for event in events if event.kind is Kind.TO_CORNER}


class Memory:
    """The cards that each seat can place, worked out from what is in sight after each step."""

    def __init__(self, live):
        self.live, self.rescues = live, 0
        self.known = {seat: set() for seat in seats(live)}
        self.look()

    def look(self, events=()):
        live = self.live
        for index, event in enumerate(events):
            moved = list(itertools.takewhile(lambda later: later.kind.is_transfer, events[index + 1 :]))
            if event.kind is Kind.SWAP_HAND:
                self.follow_swap(event.seat + 1, {one.card for one in moved if one.kind is Kind.TO_HAND})
            for known in self.known.values() if event.kind is Kind.RESHUFFLE else ():
                known -= {one.card for one in moved}
            for known in self.known.values() if event.kind is Kind.TO_CORNER else ():
                known.add(event.card)
        if live.at["rescues"] > self.rescues and live.rules.stalemate == "swap_hands":
            self.follow_swaps()
        for seat, known in self.known.items():
            known |= face_up(live) | set(live.hand(seat))
        self.rescues = int(live.at["rescues"])
        self.hands = {seat: set(live.hand(seat)) for seat in seats(live)}

    def follow_swaps(self):
        """A hand goes under in sorted order, so a seat that misses one of its cards can place none of them."""
        for step in seats(self.live):
            swapper = (self.live.mover + step - 2) % len(self.hands) + 1
            self.follow_swap(swapper, set(self.live.hand(swapper)))

    def follow_swap(self, swapper, drawn):
        for known in self.known.values():
            if not self.hands[swapper] <= known:
                known -= self.hands[swapper]
        self.known[swapper] |= drawn
        self.hands[swapper] = drawn


def watched_round(played, game, after_step=lambda live, memory: None):
    live = LiveGame(played, 1)
    live.start_game(game)
    live.start_round(settle=False)
    memory = Memory(live)

    def step(events):
        memory.look(events)
        after_step(live, memory)

    live.listener = step
    live.settle()
    return live, memory


def permute_unknown(live, known, dice):
    """Shuffle the cards that are not `known`, and overwrite the unused memory that may still hold old cards."""
    at = live.at
    hands = at["hands"].view(np.uint8).reshape(8, 8)
    places = [(hands[seat - 1], place) for seat in seats(live) for place in range(len(live.hand(seat)))]
    places += [(at["deck"], index % CARDS) for index in range(at["top"], at["bottom"])]
    places = [(row, index) for row, index in places if row[index] not in known]
    cards = [row[index] for row, index in places]
    for (row, index), card in zip(places, dice.sample(cards, len(cards)), strict=True):
        row[index] = card
    at["spare"][:] = 0
    at["deck"][np.arange(at["bottom"], at["top"] + CARDS) % CARDS] = dice.randrange(len(live.variant.deck.cards))


def worlds_of(live, number):
    """Each world as its hands and its draw pile."""
    worlds = np.zeros(number, live.positions.dtype)
    imagining.deal_again(live.setups, live.positions, worlds, np.zeros(4, np.uint16), 1234)
    hands = worlds["hands"].copy().view(np.uint8).reshape(number, 8, 8)
    ring = np.arange(live.at["top"], live.at["bottom"]) % CARDS
    return [
        (
            [tuple(its[seat - 1, : world["sizes"][seat - 1]].tolist()) for seat in seats(live)],
            world["deck"][ring].tolist(),
        )
        for its, world in zip(hands, worlds, strict=True)
    ]


def all_that_the_mover_does(live):
    setups = (encode_all_as(live.variant, bot) for bot in FAST_BOTS)
    fast = [stepping.fast_move(its, live.positions.copy()) for its in setups]
    return live.observe(live.mover), fast, live.compiled_move(SEARCH), worlds_of(live, 2)


@each_variant
def test_after_every_step_a_seat_observes_just_the_cards_that_it_can_place(played):
    dice, steps = random.Random(1), []

    def check(live, memory):
        seat, true = dice.choice(seats(live)), live.positions.copy()
        seen, known = live.observe(seat), memory.known[seat]
        assert seen.draw_pile == tuple(card if card in known else None for card in live.draw_pile())
        assert [set(hand) - {None} for hand in seen.hands] == [hand & known for hand in memory.hands.values()]
        permute_unknown(live, known, dice)
        assert live.observe(seat) == seen
        live.positions[:] = true
        steps.append(seat)

    for _ in decisions(watched_round(played, 0, check)[0]):
        pass
    assert steps


@each_variant
def test_permuting_unknown_cards_changes_no_choice(played):
    dice, (live, memory) = random.Random(2), watched_round(played, 1)
    for _ in decisions(live):
        if live.decisions % 3 == 0:
            true, before = live.positions.copy(), all_that_the_mover_does(live)
            permute_unknown(live, memory.known[live.mover], dice)
            assert all_that_the_mover_does(live) == before
            live.positions[:] = true


def replay(played, order, moves, seat):
    """The game after the moves, and all that `seat` saw on the way; None if a move is not legal."""
    live, sights = LiveGame(played, 1), []

    def look(events=()):
        sizes = live.at["sizes"].tolist()
        sights.append((laid(events), live.mover, live.hand(seat), live.slots(), live.at["piles"].tolist(), sizes))

    live.start_game(0)
    live.start_round(order, settle=False)
    live.listener = look
    look()
    live.settle()
    for move in moves:
        if move not in live.legal_moves():
            return None, None
        live.make(move)
    return live, sights


@pytest.mark.parametrize("played", VARIANTS[: len(SETTINGS)], ids=SETTINGS)
def test_two_deals_that_looked_alike_to_a_seat_give_the_same_choices(played):
    """This needs no account of what a seat can know: two cards change places before the deal."""
    dice, twins = random.Random(3), 0
    for game in range(8):
        source, moves, movers = dealt_game(played, order=dealt_game(played, game=game).order), [], []
        while not source.round_over and len(moves) < 60:
            movers.append(source.mover)
            moves.append(bot_move(source))
            source.make(moves[-1])
        if not moves:
            continue
        made = dice.randrange(len(moves))
        live, sights = replay(played, source.order, moves[:made], movers[made])
        met = face_up(live).union(*(sight[2] for sight in sights), (move.card for move in moves[:made]))
        unmet = [place for place, card in enumerate(source.order) if card not in met]
        for _ in range(3 if len(unmet) > 1 else 0):
            order, (first, second) = list(source.order), dice.sample(unmet, 2)
            order[first], order[second] = order[second], order[first]
            twin, its_sights = replay(played, order, moves[:made], movers[made])
            if its_sights == sights:
                twins += 1
                assert all_that_the_mover_does(twin) == all_that_the_mover_does(live)
    assert twins >= 4


@each_variant
def test_sampled_worlds_vary_conserve_the_cards_and_leave_known_cards_in_place(played):
    live, memory = watched_round(played, 2)
    for _ in decisions(live):
        known, worlds = memory.known[live.mover], worlds_of(live, 6)
        true_hands, true_pile = [live.hand(seat) for seat in seats(live)], live.draw_pile()
        for hands, pile in worlds:
            assert sorted(sum(hands, tuple(pile))) == sorted(sum(true_hands, tuple(true_pile)))
            assert hands[live.mover - 1] == live.hand(live.mover)
            assert [(len(hand), known & set(hand)) for hand in hands] == [
                (len(hand), known & set(hand)) for hand in true_hands
            ]
            assert all(card == true for card, true in zip(pile, true_pile, strict=True) if true in known)
        if len(set(true_pile) - known) > 5:
            assert len({tuple(pile) for _, pile in worlds}) > 3


def test_a_hidden_card_is_as_likely_to_be_any_unknown_card():
    live = dealt_game(variant())
    assert live.mover == 1
    worlds = worlds_of(live, 4900)
    for cards in ([hands[1][0] for hands, _ in worlds], [pile[-1] for _, pile in worlds]):
        counts = np.unique(cards, return_counts=True)[1]
        assert len(counts) == 49 and abs(counts - 100).max() < 40


def test_a_player_who_has_just_passed_holds_nothing_that_fits_in_any_world():
    played, passers = variant(), 0
    cards, jokers = played.deck.cards, set(played.deck.jokers)
    for game in range(15):
        for live in decisions(dealt_game(played, game=game)):
            if live.at["passes"] and not live.at["laid"]:
                passers += 1
                free = {cards[slot.card].corners[corner - 1] for slot in live.slots() for corner in slot.free}
                for hands, _ in worlds_of(live, 10):
                    assert not {cards[card].centre for card in hands[live.mover - 2]} & (free | jokers)
    assert passers > 10


@each_variant
def test_looking_ahead_is_the_same_however_the_hidden_cards_lie(played):
    def all_within_reach(live):
        seen = live.observe(live.mover)
        seen.random.seed(1)
        worlds = seen.sample_worlds(3)
        asked = [seen.ask(bot) for bot in ("random", "careful", "search:20")]
        return seen._lookahead.hidden.tobytes(), worlds[2].observe(), worlds.roll_out("child").tolist(), asked

    (live, memory), dice = watched_round(played, 1), random.Random(4)
    for _ in itertools.islice(decisions(live), 0, 60, 5):
        true, before = live.positions.copy(), all_within_reach(live)
        permute_unknown(live, memory.known[live.mover], dice)
        assert all_within_reach(live) == before
        live.positions[:] = true
