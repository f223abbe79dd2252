"""Turns the engine's events into sentences, without applying any rule itself."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from spiaggia.bots.observation import Slot
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.output.round_arrays import End
from spiaggia.engine.scalar.events import Event, Kind
from spiaggia.json_types import Json
from spiaggia.story.layout import Layout
from spiaggia.story.mod_narrator import ModNarrator
from spiaggia.story.phrases import card_name, card_names, counted, seat_name

_POWER_WORDS = {1: ", earning a power", 0: "", -1: ", spending a power"}
_END_WORDS = {
    End.DECK_OUT: "the deck's last card was drawn",
    End.STALEMATE: "everyone passed, which is a stalemate",
    End.MOD: "a mod ended it",
}


class Deed(StrEnum):
    """What a step of a story is about: its `kind` in JSON."""

    MOVE = "move"
    STOP = "stop"
    DRAW = "draw"
    REFILL = "refill"
    PRIZE = "prize"
    PASS = "pass"
    RESCUE = "rescue"
    END = "end"
    SWAP = "swap"
    RESHUFFLE = "reshuffle"
    LIMIT = "limit"
    SKIP = "skip"
    MOD = "mod"
    OVERLOOK = "overlook"
    SLIP = "slip"
    CHOICE = "choice"


class _Sentence(NamedTuple):
    deed: Deed
    text: str
    facts: Mapping[str, object] = {}


@dataclass(frozen=True)
class Step:
    """One thing that happened, with its details in `facts`. The later fields give the state after it."""

    deed: Deed
    text: str
    facts: Mapping[str, object]
    turn: int
    mover: int
    power: int
    layout: Layout

    def to_json(self) -> Json:
        state = {"turn": self.turn, "mover": self.mover, "power": self.power, **self.layout.to_json()}
        return {"kind": self.deed.value, "text": self.text, **self.facts, **state}


def _acts(events: Sequence[Event]) -> Iterator[tuple[Event, Sequence[Event]]]:
    """Pair each event that says what happened with the card movements that follow it."""
    starts = [index for index, event in enumerate(events) if not event.kind.is_transfer]
    for start, end in zip(starts, [*starts[1:], len(events)], strict=False):
        yield events[start], events[start + 1 : end]


def _cards(transfers: Sequence[Event], kind: Kind) -> list[int]:
    return [transfer.card for transfer in transfers if transfer.kind is kind]


class Narrator:
    """Gives each step of a round to `listener`. Make one after `start_round(settle=False)`.

    With a `viewer`, the texts name no card that is hidden from that seat. The other fields hide nothing.
    """

    def __init__(self, live: LiveGame, listener: Callable[[Step], None], viewer: int | None = None) -> None:
        self.listener, self.viewer, self.deck = listener, viewer, live.variant.deck
        self._mods = ModNarrator(live, viewer)
        self.layout = Layout.of(live)
        self.turn, self.mover, self.power = 1, live.mover, 0
        live.listener = self._hear

    def _hear(self, events: list[Event]) -> None:
        for act, transfers in _acts(events):
            table = self.layout.table
            for transfer in transfers:
                self.layout = self.layout.after(transfer, self.deck)
            if act.kind is Kind.TURN:
                self.turn, self.mover, self.power = self.turn + 1, act.seat + 1, 0
            elif act.kind is Kind.TURN_OVER:
                self.power = 0
            else:
                self.power += act.amount if act.kind in (Kind.MOVE, Kind.MOD_POWER) else 0
                self.listener(
                    Step(*self._sentence(act, transfers, table), self.turn, self.mover, self.power, self.layout)
                )

    def _sentence(self, act: Event, transfers: Sequence[Event], table: Sequence[Slot]) -> _Sentence:
        """`table` is as it was before the act."""
        who = seat_name(act.seat + 1, self.viewer)
        match act.kind:
            case Kind.MOVE:
                return self._move(who, act, transfers, table)
            case Kind.STOP:
                return _Sentence(Deed.STOP, f"{who} chose to end the wave.")
            case Kind.DRAW:
                cards = _cards(transfers, Kind.TO_HAND)
                return _Sentence(Deed.DRAW, f"{who} drew {self._drawn(act.seat, cards)}.", {"cards": cards})
            case Kind.REFILL:
                slot, card = transfers[0].spot + 1, transfers[0].card
                text = f"Slot {slot} was refilled with {card_name(self.deck, card)}."
                return _Sentence(Deed.REFILL, text, {"slot": slot, "card": card})
            case Kind.PRIZE:
                return self._prize(who, act.amount, transfers[0])
            case Kind.PASS:
                return _Sentence(Deed.PASS, f"{who} passed.")
            case Kind.REDEAL_TABLE:
                dealt = card_names(self.deck, _cards(transfers, Kind.TO_SLOT))
                text = f"Everyone passed. The table went under the deck, and the new one has {dealt}."
                return _Sentence(Deed.RESCUE, text)
            case Kind.SWAP_HANDS:
                return _Sentence(Deed.RESCUE, f"Everyone passed. Every hand went under the deck.{self._new_hands()}")
            case Kind.END:
                end = End(act.amount)
                return _Sentence(Deed.END, f"The round ended: {_END_WORDS[end]}.", {"end": end.word})
            case Kind.SWAP_HAND:
                cards = _cards(transfers, Kind.TO_HAND)
                text = f"{who} put the hand under the deck and drew {self._drawn(act.seat, cards)}."
                return _Sentence(Deed.SWAP, text, {"cards": cards})
            case Kind.RESHUFFLE:
                cards = _cards(transfers, Kind.TO_DECK)
                text = f"The deck was empty, so {counted(len(cards), 'discard')} became the new one, shuffled."
                return _Sentence(Deed.RESHUFFLE, text, {"cards": cards})
            case Kind.LIMIT:
                limit = counted(act.amount, "wave" if act.spot else "card")
                return _Sentence(Deed.LIMIT, f"{who} reached the limit of {limit} a turn.")
            case Kind.OVERLOOKED:
                moves, facts = counted(act.amount, "move"), {"moves": act.amount, "all": bool(act.spot)}
                text = f"overlooked {moves}" + (", and so saw none to make" if act.spot else "")
                return _Sentence(Deed.OVERLOOK, f"{who} {text}.", facts)
            case Kind.SLIP:
                return _Sentence(Deed.SLIP, f"{who} slipped, and chose at random.")
            case Kind.SKIPPED:
                return _Sentence(Deed.SKIP, f"{who} missed a turn.", {"seat": act.seat + 1})
        if act.asked:
            return _Sentence(Deed.CHOICE, *self._mods.question(act.asked))
        return _Sentence(Deed.MOD, *self._mods.action(act, transfers))

    def _move(self, who: str, act: Event, transfers: Sequence[Event], table: Sequence[Slot]) -> _Sentence:
        card, (slot, corner) = transfers[0].card, divmod(transfers[0].spot, 4)
        target, captured = table[slot].card, next(iter(_cards(transfers, Kind.TO_PILE)), None)
        assert target is not None
        power = act.amount
        text = (
            f"{who} laid {card_name(self.deck, card)} on slot {slot + 1}, corner {corner + 1} "
            f"({self.deck.cards[target].corners[corner]}){_POWER_WORDS[power]}"
        )
        if act.spot:
            text += ", where a mod lets it fit"
        if captured is not None:
            text += f", and captured {card_name(self.deck, captured)}"
        facts = {"card": card, "slot": slot + 1, "corner": corner + 1, "earned": power > 0, "spent": power < 0}
        return _Sentence(Deed.MOVE, f"{text}.", {**facts, "captured": captured})

    def _prize(self, who: str, laid: int, transfer: Event) -> _Sentence:
        if transfer.kind is Kind.TO_PILE:
            prize = f"{card_name(self.deck, transfer.card)} into the pile"
        else:
            prize = self._drawn(transfer.seat, [transfer.card])
        text = f"{who} laid {counted(laid, 'card')} in the turn and took {prize} as a prize."
        return _Sentence(Deed.PRIZE, text, {"card": transfer.card})

    def _drawn(self, seat: int, cards: Sequence[int]) -> str:
        return card_names(self.deck, cards) if self.viewer in (None, seat + 1) else counted(len(cards), "card")

    def _new_hands(self) -> str:
        return "".join(
            f" {seat_name(seat, self.viewer)} drew {card_names(self.deck, hand)}."
            for seat, hand in enumerate(self.layout.hands, 1)
            if self.viewer in (None, seat)
        )
