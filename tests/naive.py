"""The rules in plain Python, written to be read beside docs/rules.md. The engines are held to it.

It reads the fields of `Rules` and `Deck` and shares no code with them. Seats, slots and corners count from 1,
so the entry of a seat or a slot in a list is at that number less one. Cards count from 0.
"""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

RULEBOOK_JOKERS = {"spiaggia", "camping", "lido", "alloggio"}


class Points(NamedTuple):
    tipo: int
    special: int
    series: int
    photo: int


@dataclass
class Position:
    seat: int  # the player to move
    deck: list  # top first
    hands: list  # per seat, in the order drawn
    piles: list  # per seat, a set
    table: list  # per slot, a card or None
    attached: list  # per slot, a card or None for each corner
    removed: list = field(default_factory=list)  # attached cards that left the round
    discards: list = field(default_factory=list)  # those that wait for a reshuffle
    power: int = 0
    waves: int = 0  # this turn's, with a move
    laid: int = 0  # cards laid in this turn


@dataclass
class Result:
    # Per seat.
    piles: list
    turns: list
    plays: list
    captures: list
    passes: list
    prizes: list
    scores: list = field(default_factory=list)
    tipo_points: list = field(default_factory=list)
    special_points: list = field(default_factory=list)
    series_points: list = field(default_factory=list)
    photo_points: list = field(default_factory=list)
    order_points: list = field(default_factory=list)
    seat_points: list = field(default_factory=list)
    # For the round.
    end: str = ""
    rescues: int = 0
    choices: int = 0
    decisions: int = 0
    forced: int = 0
    powers_earned: int = 0
    powers_spent: int = 0
    longest_turn: int = 0  # in cards laid


class DeckOut(Exception):
    """The last card was drawn, and the round stops there."""


def play_round(rules, deck, order, starter, choose, shuffled=None):
    """Play the cards `order`, top first.

    `choose(position, moves)` returns one of `moves`: a `(card, slot, corner)`, or None to end the wave. Moves come
    by the card's place in the hand, then slot, then corner. The position is the live one.
    `shuffled(discards)` returns them in their new order.
    """
    return Round(rules, deck, order, starter, choose, shuffled).play()


def points(rules, deck, pile):
    cards = [deck.cards[number] for number in pile]
    series = Counter(card.series for card in cards if card.series)
    photos = Counter(card.photo for card in cards if card.photo)
    beaches = {photo[:-1] for photo in photos}
    return Points(
        tipo=sum(rules.tipo_points if card.points is None else card.points for card in cards if card.series),
        special=sum(rules.special_points if card.points is None else card.points for card in cards if not card.series),
        series=rules.series_points * sum(count // rules.series_size for count in series.values()),
        photo=rules.photo_points * sum(min(photos[beach + "a"], photos[beach + "b"]) for beach in beaches),
    )


def score(rules, deck, pile):
    """A pile's points, without any bonus."""
    return sum(points(rules, deck, pile))


def next_starter(rules, round_number, totals):
    """The seat that starts round `round_number` (from 1), given each seat's total over the rounds before it."""
    if round_number == 1 or rules.starter == "same":
        return 1
    if rules.starter == "rotate":
        return (round_number - 1) % rules.players + 1
    return list(totals).index(min(totals)) + 1


def side_totals(rules, totals):
    """For each seat, the total that counts for the win and the target."""
    seats = range(rules.players)
    if not rules.teams:
        return list(totals)
    return [sum(totals[mate] for mate in seats if (mate - seat) % rules.teams == 0) for seat in seats]


def game_is_over(rules, rounds_played, totals):
    return rounds_played == rules.rounds or 0 < rules.target_score <= max(side_totals(rules, totals))


def wins(rules, totals):
    winning = [total == max(side_totals(rules, totals)) for total in side_totals(rules, totals)]
    return [won / sum(winning) for won in winning]


class Round:
    def __init__(self, rules, deck, order, starter, choose, shuffled=None):
        self.rules, self.deck, self.starter, self.choose, self.shuffled = rules, deck, starter, choose, shuffled
        self.jokers = RULEBOOK_JOKERS | {card.centre for card in deck.cards if not card.series}
        self.ran_out = False
        self.may_overlook = False  # whether a player may fail to see every move
        seats, slots = range(rules.players), range(rules.table_size)
        self.at = Position(
            seat=starter,
            deck=[int(card) for card in order],
            hands=[[] for _ in seats],
            piles=[set() for _ in seats],
            table=[None for _ in slots],
            attached=[[None] * 4 for _ in slots],
        )
        self.result = Result(self.at.piles, *([0] * rules.players for _ in range(5)))

    def play(self):
        self.deal()
        try:
            self.result.end = self.take_turns()
        except DeckOut:
            self.result.end = "deck_out"
        self.check_cards()
        self.count_points()
        return self.result

    def seats_from(self, seat):
        return [(seat - 1 + step) % self.rules.players + 1 for step in range(self.rules.players)]

    def deal(self):
        for seat in self.seats_from(self.starter):
            self.draw_hand(seat, self.rules.hand_size)
        self.refill()
        assert self.at.deck, "the deal must leave a card"

    def take_turns(self):
        passes_in_a_row = 0
        while True:
            self.take_turn()
            passes_in_a_row = 0 if self.at.laid else passes_in_a_row + 1
            self.at.seat = self.seats_from(self.at.seat)[1]
            if self.ran_out and (self.rules.deck_out != "equal_turns" or self.at.seat == self.starter):
                return "deck_out"
            if passes_in_a_row == self.rules.players * self.rules.patience:
                if self.rules.stalemate == "end_round" or self.result.rescues == self.rules.max_rescues:
                    return "stalemate"
                self.rescue()
                passes_in_a_row = 0

    def take_turn(self):
        at, rules = self.at, self.rules
        at.power = at.laid = at.waves = 0
        self.result.turns[at.seat - 1] += 1
        while self.wave():
            at.waves += 1
            self.draw_hand(at.seat, rules.hand_size)
            if rules.replace != "end_of_turn":
                self.refill()
        self.refill()
        if at.laid == 0:
            self.result.passes[at.seat - 1] += 1
            if rules.stuck == "swap_hand":
                self.swap_hand(at.seat)
        elif 0 < rules.prize_at <= at.laid:
            self.take_prize()

    def wave(self):
        """Make moves until none is legal or the player stops. Says whether there was any."""
        moved = False
        while (move := self.choose_move()) is not None:
            self.attach(*move)
            moved = True
            if self.rules.draw == "after_card":
                break
        return moved

    def fits(self, card, slot, corner):
        centre, figure = self.deck.cards[card].centre, self.figure_at(slot, corner)
        return centre == figure or centre in self.jokers or figure in self.jokers

    def figure_at(self, slot, corner):
        return self.deck.cards[self.at.table[slot - 1]].corners[corner - 1]

    def free_corners(self, slot):
        if self.at.table[slot - 1] is None:
            return []
        covers = self.at.attached[slot - 1]
        return [corner for corner in (1, 2, 3, 4) if self.figure_at(slot, corner) and covers[corner - 1] is None]

    def legal_moves(self):
        at = self.at
        if 0 < self.rules.turn_limit <= at.laid or 0 < self.rules.wave_limit <= at.waves:
            return []
        free = [(slot, corner) for slot in range(1, self.rules.table_size + 1) for corner in self.free_corners(slot)]
        hand = at.hands[at.seat - 1]
        return [(card, *place) for card in hand for place in free if at.power or self.fits(card, *place)]

    def choose_move(self):
        moves = self.legal_moves()
        if not moves:
            return None
        if self.rules.play == "optional":
            moves.append(None)
        self.result.decisions += 1
        self.result.choices += len(moves)
        self.result.forced += len(moves) == 1
        move = self.choose(self.at, list(moves))
        assert move in moves or (move is None and self.may_overlook), f"{move} is not among {moves}"
        return move

    def attach(self, card, slot, corner):
        at, result = self.at, self.result
        centre = self.deck.cards[card].centre
        if not self.fits(card, slot, corner):
            at.power -= 1
            result.powers_spent += 1
        elif self.rules.joker_power and centre in self.jokers and centre == self.figure_at(slot, corner):
            at.power += 1
            result.powers_earned += 1
        at.hands[at.seat - 1].remove(card)
        at.attached[slot - 1][corner - 1] = card
        at.laid += 1
        result.plays[at.seat - 1] += 1
        result.longest_turn = max(result.longest_turn, at.laid)
        self.check_cards()
        self.after_laying(card, slot, corner)
        if not self.free_corners(slot):
            self.capture(slot)

    def after_laying(self, card, slot, corner):
        """For `naive_mods.py`."""

    def capture(self, slot):
        at = self.at
        card, attached = self.clear(slot)
        at.piles[at.seat - 1].add(card)
        (at.removed if not self.rules.recycle else at.discards if self.rules.reshuffle else at.deck).extend(attached)
        self.reshuffle()
        self.result.captures[at.seat - 1] += 1
        self.check_cards()
        self.after_capturing(card, slot)

    def after_capturing(self, card, slot):
        if self.rules.replace == "at_once":
            self.refill()

    def clear(self, slot):
        """Empty a slot. Returns its card and the attached cards, corner 1 first."""
        card, attached = self.at.table[slot - 1], self.at.attached[slot - 1]
        self.at.table[slot - 1], self.at.attached[slot - 1] = None, [None] * 4
        return card, [other for other in attached if other is not None]

    def draw_hand(self, seat, size):
        hand = self.at.hands[seat - 1]
        while len(hand) < size and self.at.deck:
            hand.append(self.at.deck.pop(0))
            self.after_draw()

    def refill(self):
        for slot in range(1, self.rules.table_size + 1):
            self.fill(slot)

    def fill(self, slot):
        if self.at.table[slot - 1] is None and self.at.deck:
            self.at.table[slot - 1] = self.at.deck.pop(0)
            self.after_draw()

    def take_prize(self):
        at = self.at
        if not at.deck:
            return
        if self.rules.prize_to == "hand":
            at.hands[at.seat - 1].append(at.deck.pop(0))
        else:
            at.piles[at.seat - 1].add(at.deck.pop(0))
        self.result.prizes[at.seat - 1] += 1
        self.after_draw()

    def reshuffle(self):
        at = self.at
        if at.discards and not at.deck:
            at.deck, at.discards = self.shuffled(at.discards), []

    def after_draw(self):
        self.reshuffle()
        self.check_cards()
        if not self.at.deck:
            self.ran_out = True
            if self.rules.deck_out == "at_once":
                raise DeckOut

    def rescue(self):
        """A rescue draws no more cards than it puts back, so it never takes the last one."""
        at = self.at
        self.result.rescues += 1
        if self.rules.stalemate == "redeal_table":
            for slot in range(1, self.rules.table_size + 1):
                card, attached = self.clear(slot)
                at.deck += [card, *attached]
            self.refill()
        else:
            for seat in self.seats_from(at.seat):
                self.swap_hand(seat)
        assert not self.ran_out

    def swap_hand(self, seat):
        hand = self.at.hands[seat - 1]
        size = len(hand)
        self.at.deck += sorted(hand)
        hand.clear()
        self.draw_hand(seat, size)

    def count_points(self):
        result = self.result
        for seat in range(1, self.rules.players + 1):
            parts = points(self.rules, self.deck, self.at.piles[seat - 1])
            place = self.seats_from(self.starter).index(seat)
            bonus = self.rules.order_bonus[place] if self.rules.order_bonus else 0
            result.tipo_points.append(parts.tipo)
            result.special_points.append(parts.special)
            result.series_points.append(parts.series)
            result.photo_points.append(parts.photo)
            result.order_points.append(bonus)
            result.seat_points.append(self.rules.seat_bonus[seat - 1] if self.rules.seat_bonus else 0)
            result.scores.append(sum(parts) + bonus + result.seat_points[-1])

    def check_cards(self):
        at = self.at
        places = (at.deck, at.table, at.removed, at.discards, *at.hands, *at.piles, *at.attached)
        cards = sorted(card for place in places for card in place if card is not None)
        assert cards == list(range(len(self.deck.cards))), "a card was lost or doubled"
