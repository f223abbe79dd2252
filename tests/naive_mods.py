"""The naive rules with mods, written to be read beside docs/mods.md. Hooks run as plain Python."""

from types import SimpleNamespace

import naive


class Luck:
    """An sfc16 generator, which starts from four words."""

    def __init__(self, words):
        self.a, self.b, self.c, self.counter = words

    def word(self):
        word = (self.a + self.b + self.counter) % 65536
        turned = (self.c << 6 | self.c >> 10) % 65536
        self.a, self.b, self.c = self.b ^ self.b >> 5, 9 * self.c % 65536, (turned + word) % 65536
        self.counter = (self.counter + 1) % 65536
        return word

    def below(self, bound):
        while (product := self.word() * bound) % 65536 < 65536 % bound:
            pass
        return product // 65536


class Game:
    """What one mod's hooks are given."""

    def __init__(self, round_, source, luck_words):
        self._round, self._at, self._luck = round_, round_.at, Luck(luck_words)
        self.hooks, self.memo, self._secrets = {}, [0] * 16, {}
        exec(source, self.hooks)
        self.parameters = SimpleNamespace(**self.hooks.get("PARAMETERS", {}))
        self.players, self.cards = round_.rules.players, len(round_.deck.cards)

    seat = property(lambda self: self._at.seat)
    laid = property(lambda self: self._at.laid)

    def hand(self, seat):
        return list(self._at.hands[seat - 1])

    def hand_size(self, seat):
        return len(self.hand(seat))

    def hand_card(self, seat, n):
        return self.hand(seat)[n - 1]

    def pile(self, seat):
        return sorted(self._at.piles[seat - 1])

    def pile_size(self, seat):
        return len(self.pile(seat))

    def pile_card(self, seat, n):
        return self.pile(seat)[n - 1]

    def slots(self):
        return [slot for slot, card in enumerate(self._at.table, 1) if card is not None]

    def team(self, seat):
        teams = self._round.rules.teams
        return (seat - 1) % teams + 1 if teams else seat

    def rivals(self, seat):
        return [other for other in range(1, self.players + 1) if self.team(other) != self.team(seat)]

    def is_special(self, card):
        return not self._round.deck.cards[card].series

    def series(self, card):
        names = list(dict.fromkeys(one.series for one in self._round.deck.cards if one.series))
        return -1 if self.is_special(card) else names.index(self._round.deck.cards[card].series)

    def has_tag(self, card, name):
        return name in self._round.deck.cards[card].tags

    def random(self, n):
        return self._luck.below(n)

    def deal_secret(self, seat, n):
        self._secrets[seat] = self.random(n)
        return self._secrets[seat]

    def secret(self, seat):
        return self._secrets.get(seat, -1)

    def _ask(self, seat, kind, options):
        options = sorted(set(options))
        return self._round.answer(seat, kind, options) if len(options) > 1 else next(iter(options), -1)

    def may(self, seat, words):
        return self._ask(seat, "may", [0, 1]) == 1

    def choose_card(self, seat, cards):
        return self._ask(seat, "card", cards)

    def choose_seat(self, seat, seats):
        return self._ask(seat, "seat", seats)

    def choose_slot(self, seat, slots):
        return self._ask(seat, "slot", slots)

    def end_turn(self):
        self._round.halted = True

    def end_round(self):
        self._round.closing = True

    def skip_next(self):
        self._round.skips = min(self._round.skips + 1, self.players - 1)

    def add_points(self, seat, n):
        self._round.mod_points[seat - 1] += n

    def add_power(self, n):
        self._at.power += n

    def draw(self, seat):
        self._round.draw_hand(seat, self.hand_size(seat) + 1)

    def _move(self, card, source, put):
        source.remove(card)
        put(card)
        self._round.check_cards()

    def bury(self, seat, card):
        self._move(card, self._at.hands[seat - 1], self._at.deck.append)

    def bank(self, seat, card):
        self._move(card, self._at.hands[seat - 1], self._at.piles[seat - 1].add)

    def give(self, giver, taker, card):
        if giver != taker:
            self._move(card, self._at.hands[giver - 1], self._at.hands[taker - 1].append)

    def steal(self, giver, taker, card):
        self._move(card, self._at.piles[giver - 1], self._at.piles[taker - 1].add)

    def wash(self, slot):
        round_ = self._round
        if round_.washes < 100 and round_.free_corners(slot):
            round_.washes += 1
            card, attached = round_.clear(slot)
            self._at.deck += [card, *attached]
            round_.fill(slot)


class ModdedRound(naive.Round):
    """`mods` pairs each source with its luck. `answer(seat, kind, options)` returns one of the options.

    A hook always runs to its end, so here the last card ends the round only once the step is over.
    """

    def __init__(self, *arguments, mods, answer):
        super().__init__(*arguments)
        self.answer, self.games = answer, [Game(self, source, luck) for source, luck in mods]
        self.mod_points, self.washes, self.skips = [0] * self.rules.players, 0, 0
        self.halted = self.closing = False

    def call(self, hook, *arguments):
        for game in self.games:
            if hook in game.hooks:
                game.hooks[hook](game, *arguments)

    def after_draw(self):
        self.reshuffle()
        self.check_cards()
        self.ran_out |= not self.at.deck

    def sudden_end(self):
        return "mod" if self.closing else "deck_out" if self.ran_out and self.rules.deck_out == "at_once" else ""

    def take_turns(self):
        at, rules, passes_in_a_row = self.at, self.rules, 0
        self.call("after_deal")
        while not self.sudden_end():
            self.call("before_turn")
            if self.sudden_end():
                break
            self.take_turn()
            passes_in_a_row = 0 if at.laid else passes_in_a_row + 1
            passed_by = [*self.seats_from(at.seat)[1:], at.seat]
            at.seat, came_back = passed_by[self.skips], self.starter in passed_by[: self.skips + 1]
            at.power = at.laid = at.waves = self.skips = self.halted = 0
            if self.sudden_end() or (self.ran_out and (rules.deck_out != "equal_turns" or came_back)):
                break
            if passes_in_a_row == rules.players * rules.patience and not self.ran_out:
                if rules.stalemate == "end_round" or self.result.rescues == rules.max_rescues:
                    return "stalemate"
                self.rescue()
                passes_in_a_row = 0
        return self.sudden_end() or "deck_out"

    def take_turn(self):
        at, rules = self.at, self.rules
        self.result.turns[at.seat - 1] += 1
        while self.wave():
            at.waves += 1
            if not self.closing:
                self.draw_hand(at.seat, rules.hand_size)
                if rules.replace != "end_of_turn":
                    self.refill()
            if self.sudden_end():
                return
        self.refill()
        if at.laid == 0:
            self.result.passes[at.seat - 1] += 1
            if rules.stuck == "swap_hand":
                self.swap_hand(at.seat)
        elif 0 < rules.prize_at <= at.laid and (rules.prize_to == "pile" or len(at.hands[at.seat - 1]) < 8):
            self.take_prize()
        if not self.sudden_end():
            self.call("after_turn")

    def legal_moves(self):
        return [] if self.halted or self.sudden_end() else super().legal_moves()

    def after_laying(self, card, slot, corner):
        self.call("after_move", card, slot, corner)

    def after_capturing(self, card, slot):
        self.call("after_capture", card)
        if not self.closing:
            super().after_capturing(card, slot)

    def swap_hand(self, seat):
        """Each card is drawn as soon as one has gone under, so the deck is never empty."""
        ran_out = self.ran_out
        super().swap_hand(seat)
        self.ran_out = ran_out

    def count_points(self):
        super().count_points()
        for game in (game for game in self.games if "score" in game.hooks):
            for seat in range(1, self.rules.players + 1):
                game.add_points(seat, game.hooks["score"](game, seat))
        self.result.scores = [usual + more for usual, more in zip(self.result.scores, self.mod_points, strict=True)]
