"""A table's steps as events, each with its text and the state after it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

from spiaggia.bots.observation import Move, Slot
from spiaggia.engine.outcome import BEACHES, ENDS, FULL_SERIES, SPECIALS, TIPI
from spiaggia.engine.table import Table
from spiaggia.story.words import card_name, card_names, counted, seat_name

Event: TypeAlias = dict[str, Any]
_EMPTY_SLOT = Slot(None, (None,) * 4)


class Narrator:
    """Follows one round of a table that is dealt but not yet settled, and gives each event to `listener`.

    One step of the engine can hold several events, so the narrator keeps its own copy of the position and brings it
    up to date a part at a time. With a `viewer`, the texts name no card that is hidden from that seat; the other
    keys of an event always show everything.
    """

    def __init__(self, table: Table, listener: Callable[[Event], None], viewer: int | None = None) -> None:
        self.table, self.listener, self.viewer = table, listener, viewer
        self.rules, self.deck = table.rules, table.variant.deck
        self.hands, self.slots, self.piles = self._true_hands(), list(table.slots()), list(table.piles())
        self.deck_left, self.mover = len(table.draw_pile()), table.mover
        self.turn, self.laid, self.power, self.rescues, self.waved = 1, 0, 0, 0, False
        table.on_step = self._step

    def _true_hands(self) -> list[tuple[int, ...]]:
        return [self.table.hand(seat) for seat in range(1, self.rules.players + 1)]

    @property
    def _who(self) -> str:
        return seat_name(self.mover, self.viewer)

    def _tell(self, kind: str, text: str, **facts: Any) -> None:
        self.listener(
            {
                "kind": kind,
                "text": text,
                **facts,
                "turn": self.turn,
                "mover": self.mover,
                "power": self.power,
                "hands": [list(hand) for hand in self.hands],
                "table": [{"card": slot.card, "attached": list(slot.attached)} for slot in self.slots],
                "piles": [list(pile) for pile in self.piles],
                "deck_left": self.deck_left,
            }
        )

    def _step(self, move: Move | None) -> None:
        turn_over = move is None and not self.waved
        if move is None:
            if turn_over:
                self._end_turn()
            else:
                self._draw()
            self.waved = False
        elif move.stop:
            self._tell("stop", f"{self._who} chose to end the wave.")
        else:
            self._attach(move)
        if self.table.round_over:
            self._end_round()
        elif turn_over:
            self.turn, self.mover, self.laid = self.turn + 1, self.table.mover, 0

    def _attach(self, move: Move) -> None:
        seat, slot = self.mover - 1, move.slot - 1
        target, attached = self.slots[slot]
        assert target is not None
        change = int(self.table.at["power"]) - self.power
        captures = attached.count(None) == 1
        text = (
            f"{self._who} laid {card_name(self.deck, move.card)} on slot {move.slot}, corner {move.corner} "
            f"({self.deck.cards[target].corners[move.corner - 1]})"
        )
        text += {1: ", earning a power", 0: "", -1: ", spending a power"}[change]
        self.power, self.laid, self.waved = self.power + change, self.laid + 1, True
        self.hands[seat] = self.table.hand(self.mover)
        if captures:
            text += f", and captured {card_name(self.deck, target)}"
            self.slots[slot], self.piles[seat] = _EMPTY_SLOT, self.table.piles()[seat]
            self.deck_left += 4 * self.rules.recycle
        else:
            self.slots[slot] = self.table.slots()[slot]
        captured = target if captures else None
        self._tell("move", f"{text}.", **move._asdict(), earned=change > 0, spent=change < 0, captured=captured)
        self._refill()

    def _drawn_words(self, cards: tuple[int, ...]) -> str:
        return card_names(self.deck, cards) if self.viewer in (None, self.mover) else counted(len(cards), "card")

    def _take_new_cards(self) -> tuple[int, ...]:
        held, hand = len(self.hands[self.mover - 1]), self.table.hand(self.mover)
        self.hands[self.mover - 1] = hand
        self.deck_left -= len(hand) - held
        return hand[held:]

    def _draw(self) -> None:
        if cards := self._take_new_cards():
            self._tell("draw", f"{self._who} drew {self._drawn_words(cards)}.", cards=list(cards))
        self._refill()

    def _refill(self) -> None:
        for slot, now in enumerate(self.table.slots()):
            if self.slots[slot].card is None and now.card is not None:
                self.slots[slot] = now
                self.deck_left -= 1
                text = f"Slot {slot + 1} was refilled with {card_name(self.deck, now.card)}."
                self._tell("refill", text, slot=slot + 1, card=now.card)

    def _end_turn(self) -> None:
        self.power = 0
        self._refill()
        if self.laid:
            self._take_prize()
        else:
            self._tell("pass", f"{self._who} passed.")
        if self.table.at["rescues"] > self.rescues:
            self._rescue()

    def _take_prize(self) -> None:
        reason = f"{self._who} laid {counted(self.laid, 'card')} in the turn and took"
        pile = self.table.piles()[self.mover - 1]
        for card in set(pile) - set(self.piles[self.mover - 1]):
            self.piles[self.mover - 1] = pile
            self.deck_left -= 1
            self._tell("prize", f"{reason} {card_name(self.deck, card)} into the pile as a prize.", card=card)
        if cards := self._take_new_cards():
            self._tell("prize", f"{reason} {self._drawn_words(cards)} as a prize.", card=cards[0])

    def _rescue(self) -> None:
        self.rescues += 1
        self.hands, self.slots = self._true_hands(), list(self.table.slots())
        self.deck_left = len(self.table.draw_pile())
        if self.rules.stalemate == "redeal_table":
            cards = card_names(self.deck, (slot.card for slot in self.slots if slot.card is not None))
            text = f"The table went under the deck, and the new one has {cards}."
        else:
            text = "Every hand went under the deck." + "".join(
                f" {seat_name(seat, self.viewer)} drew {card_names(self.deck, hand)}."
                for seat, hand in enumerate(self.hands, 1)
                if self.viewer in (None, seat)
            )
        self._tell("rescue", f"Everyone passed. {text}")

    def _end_round(self) -> None:
        end = ENDS[self.table.at["end"]]
        cause = "the deck's last card was drawn" if end == "deck_out" else "everyone passed, which is a stalemate"
        self._tell("end", f"The round ended: {cause}.", end=end)


def round_scores(table: Table) -> tuple[list[int], list[dict[str, int]]]:
    """Each seat's score in the round that has just ended, and the points that make it up."""
    rules, results, round_ = table.rules, table.results, table.round - 1
    held = results.rounds.parts[round_, :, :, 0].T.tolist()
    parts = [
        {
            "tipi": its[TIPI] * rules.tipo_points,
            "specials": its[SPECIALS] * rules.special_points,
            "series": its[FULL_SERIES] * rules.series_points,
            "photos": its[BEACHES] * rules.photo_points,
            "order": bonus,
        }
        for its, bonus in zip(held, results.bonuses[round_, :, 0].tolist(), strict=True)
    ]
    return results.scores[round_, :, 0].tolist(), parts
