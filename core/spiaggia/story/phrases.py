"""Cards, seats and results in words. Nothing here needs an engine."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from spiaggia.game.deck import Deck


def card_name(deck: Deck, number: int) -> str:
    """As in `luna tipo01 #0`. The number tells twin specials apart."""
    card = deck.cards[number]
    return f"{card.series or 'special'} {card.centre} #{number}"


def card_names(deck: Deck, cards: Iterable[int]) -> str:
    return ", ".join(card_name(deck, card) for card in cards) or "nothing"


def seat_name(seat: int, viewer: int | None = None) -> str:
    return "You" if seat == viewer else f"Seat {seat}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def winners_of(totals: Sequence[int]) -> list[int]:
    return [seat for seat, total in enumerate(totals, 1) if total == max(totals)]


def result_words(totals: Sequence[int], viewer: int | None = None) -> str:
    *others, last = (seat_name(seat, viewer) for seat in winners_of(totals))
    who = f"{', '.join(others)} and {last} shared the win".capitalize() if others else f"{last} won"
    return f"{who} with {counted(max(totals), 'point')}."
