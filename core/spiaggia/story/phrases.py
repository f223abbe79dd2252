"""Cards, seats and winners in words."""

from collections.abc import Iterable, Sequence

from spiaggia.game.deck import Deck
from spiaggia.mods.mod import Mod


def card_name(deck: Deck, number: int) -> str:
    """Name a card, as in `luna tipo01 #0`. The number tells identical cards apart. Any tags follow it."""
    card = deck.cards[number]
    tags = f" [{' '.join(card.tags)}]" if card.tags else ""
    return f"{card.series or 'special'} {card.centre} #{number}{tags}"


def card_names(deck: Deck, cards: Iterable[int]) -> str:
    return ", ".join(card_name(deck, card) for card in cards) or "nothing"


def seat_name(seat: int, viewer: int | None = None) -> str:
    return "You" if seat == viewer else f"Seat {seat}"


def counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def joined(words: Sequence[str]) -> str:
    """As in `a`, `a and b` or `a, b and c`."""
    return " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))


def some_of(names: Sequence[str], most: int = 6) -> str:
    """The first few. A name that has a comma or a space gets quotation marks."""
    more = [f"{len(names) - most:,} more"] if len(names) > most else []
    return joined([*(f"“{name}”" if "," in name or " " in name else name for name in names[:most]), *more])


def numbers_in_words(numbers: Sequence[int]) -> str:
    """As in `3`, `2 and 5` or `2 to 6`."""
    if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
        return f"{numbers[0]} to {numbers[-1]}"
    return joined(list(map(str, numbers)))


def _side_totals(totals: Sequence[int], teams: int) -> list[int]:
    """For each seat, the total that counts: its team's, if it has one."""
    return [sum(totals[seat % teams :: teams]) if teams else total for seat, total in enumerate(totals)]


def winners_of(totals: Sequence[int], teams: int = 0) -> list[int]:
    counting = _side_totals(totals, teams)
    return [seat for seat, total in enumerate(counting, 1) if total == max(counting)]


def result_words(totals: Sequence[int], viewer: int | None = None, teams: int = 0) -> str:
    winners, points = winners_of(totals, teams), counted(max(_side_totals(totals, teams)), "point")
    names = joined([seat_name(seat, viewer) for seat in winners])
    if len(winners) == 1:
        return f"{names} won with {points}."
    how = "won as a team" if len(winners) * teams == len(totals) else "shared the win"
    return f"{names} {how} with {points}.".capitalize()


def corner_names(deck: Deck, card: int) -> str:
    return ", ".join(figure or "none" for figure in deck.cards[card].corners)


def option_name(deck: Deck, kind: str, option: int) -> str:
    if kind == "may":
        return "yes" if option else "no"
    return card_name(deck, option) if kind == "card" else f"{kind} {option}"


def secret_words(deck: Deck, mod: Mod, secret: int, bound: int) -> str:
    """A secret is only a number. If it may well stand for a series, that is named too."""
    is_series = "series" in mod.calls.names and bound == len(deck.series)
    return f"{secret} (the number of the series {deck.series[secret]})" if is_series else str(secret)
