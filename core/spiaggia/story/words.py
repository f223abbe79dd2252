"""Cards, tables, scores and whole games in words. Nothing here needs an engine."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from spiaggia.game.deck import Deck

PART_NAMES = {"tipi": "tipi", "specials": "specials", "series": "series", "photos": "photos", "order": "turn order"}


def card_name(deck: Deck, number: int) -> str:
    """As in `luna tipo01 #0`. The number tells twin specials apart."""
    card = deck.cards[number]
    return f"{card.series or 'special'} {card.centre} #{number}"


def card_names(deck: Deck, cards: Iterable[int]) -> str:
    return ", ".join(card_name(deck, card) for card in cards) or "nothing"


def seat_name(seat: int, viewer: int | None = None) -> str:
    return "You" if seat == viewer else f"Seat {seat}"


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def score_words(score: int, parts: Mapping[str, int]) -> str:
    """As in `9 points (tipi 4 + specials 3 + series 2)`."""
    sources = " + ".join(f"{name} {parts[part]}" for part, name in PART_NAMES.items() if parts[part])
    return counted(score, "point") + (f" ({sources})" if sources else "")


def winners_of(totals: Sequence[int]) -> list[int]:
    return [seat for seat, total in enumerate(totals, 1) if total == max(totals)]


def result_words(totals: Sequence[int], viewer: int | None = None) -> str:
    *others, last = (seat_name(seat, viewer) for seat in winners_of(totals))
    who = f"{', '.join(others)} and {last} shared the win".capitalize() if others else f"{last} won"
    return f"{who} with {counted(max(totals), 'point')}."


def story_lines(story: Mapping[str, Any], deck: Deck) -> Iterator[str]:
    """A game from `tell_game`, with every card face up."""
    seats = ", ".join(f"seat {seat} {bot}" for seat, bot in enumerate(story["bots"], 1))
    yield f"Game {story['game']} of seed {story['seed']}: {seats}."
    for number, round_ in enumerate(story["rounds"], 1):
        yield ""
        yield f"Round {number}. Seat {round_['starter']} starts."
        for seat, hand in enumerate(round_["hands"], 1):
            yield f"  Seat {seat} holds {card_names(deck, hand)}."
        for slot, card in enumerate(round_["table"], 1):
            yield f"  Slot {slot} has {card_name(deck, card)}, with corners {', '.join(deck.cards[card].corners)}."
        yield from _event_lines(round_["events"])
        for seat, (score, parts) in enumerate(zip(round_["scores"], round_["parts"], strict=True), 1):
            yield f"  Seat {seat}: {score_words(score, parts)}"
    yield ""
    yield f"Totals: {', '.join(map(str, story['totals']))}. {result_words(story['totals'])}"


def _event_lines(events: Iterable[Mapping[str, Any]]) -> Iterator[str]:
    turn = 0
    for event in events:
        if event["turn"] != turn:
            turn = event["turn"]
            yield f"  Turn {turn}"
        yield ("  " if event["kind"] in ("rescue", "end") else "    ") + event["text"]
