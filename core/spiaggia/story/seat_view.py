"""What one seat sees, and the moves open to it, as lines of text."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from spiaggia.bots.observation import Move, Observation, Question
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.scalar.events import Event, Kind
from spiaggia.story.phrases import card_name, card_names, counted, option_name, seat_name, secret_words


def _columns(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(["", *map(str.ljust, row, widths)]).rstrip()


def _figure(seen: Observation, figure: str) -> str:
    return f"{figure}*" if figure in seen.deck.jokers else figure


def _slot_row(seen: Observation, number: int) -> list[str]:
    card, attached = seen.table[number - 1]
    if card is None:
        return [f"Slot {number}", "empty", *[""] * 4]
    corners = zip(seen.deck.cards[card].corners, attached, strict=True)
    return [f"Slot {number}", card_name(seen.deck, card)] + [
        _figure(seen, figure) if cover is None else "--" if figure else "" for figure, cover in corners
    ]


def view_lines(seen: Observation) -> Iterator[str]:
    """The piles, the table and the hand. A star marks a joker corner, and dashes a covered one."""
    rounds = f"up to {seen.rules.rounds}" if seen.rules.target_score else seen.rules.rounds
    yield f"Round {seen.round} of {rounds}. The deck has {counted(len(seen.draw_pile), 'card')}."
    seats = range(1, seen.rules.players + 1)
    yield from _columns(
        [
            ["", *(seat_name(seat, seen.seat) for seat in seats)],
            ["Cards in hand", *(str(len(hand)) for hand in seen.hands)],
            ["Cards in pile", *(str(len(pile)) for pile in seen.piles)],
            *([["Points so far", *map(str, seen.totals)]] if seen.round > 1 else []),
        ]
    )
    yield ""
    header = ["", "Table card", *(f"Corner {corner}" for corner in range(1, 5))]
    yield from _columns([header, *(_slot_row(seen, slot) for slot in range(1, len(seen.table) + 1))])
    yield ""
    yield f"Your hand: {card_names(seen.deck, seen.hand)}"
    if seen.laid and seen.seat == seen.mover:
        yield f"This turn: {counted(seen.laid, 'card')} laid, {counted(seen.power, 'power')} in hand."


def secret_lines(live: LiveGame, seat: int) -> Iterator[str]:
    for number, mod in enumerate(live.variant.mods):
        if bound := int(live.at["secret_bounds"][number, seat - 1]):
            secret = secret_words(live.variant.deck, mod, live.secrets(seat)[mod.name], bound)
            yield f"Your secret in {mod.name}: {secret}."


def question_lines(seen: Observation, question: Question) -> Iterator[str]:
    """The question, and its options with numbers."""
    asked = f"{question.words.rstrip('.?!')}?" if question.kind == "may" else f"{question.words}."
    yield f"Mod {question.mod}: {asked}"
    for number, option in enumerate(question.options, 1):
        yield f"  {number}) {option_name(seen.deck, question.kind, option)}{_about_option(seen, question, option)}"


def _about_option(seen: Observation, question: Question, option: int) -> str:
    if question.kind == "seat":
        return " (you)" if option == seen.seat else f" ({counted(len(seen.piles[option - 1]), 'card')} in the pile)"
    if question.kind == "slot":
        card = seen.table[option - 1].card
        return " (empty)" if card is None else f" ({card_name(seen.deck, card)})"
    if question.kind == "may":
        return ""
    holders = [
        f"in seat {seat}'s hand" for seat, hand in enumerate(seen.hands, 1) if option in hand and seat != seen.seat
    ]
    facts = ", ".join(filter(None, [seen.deck.cards[option].photo, *holders]))
    return f" ({facts})" if facts else ""


def pile_lines(seen: Observation) -> Iterator[str]:
    for seat, pile in enumerate(seen.piles, 1):
        cards = (f"{card_name(seen.deck, card)} {seen.deck.cards[card].photo}".rstrip() for card in pile)
        yield f"{seat_name(seat, seen.seat)}: {', '.join(cards) or 'nothing'}"


def menu_order(seen: Observation, moves: Sequence[Move]) -> list[Move]:
    """Sort moves by the card's place in the hand, then slot, then corner. Stopping comes last."""
    return sorted(moves, key=lambda move: (len(seen.hand) if move.stop else seen.hand.index(move.card), move))


def _effect(preview: Sequence[Event]) -> str:
    act, _, *after = preview
    captures = bool(after) and after[0].kind is Kind.TO_PILE
    return {1: " +power", 0: "", -1: " -power"}[act.amount] + (" capture" if captures else "")


def move_words(seen: Observation, move: Move) -> str:
    if move.stop:
        return "end the wave"
    return f"{card_name(seen.deck, move.card)} on slot {move.slot}, corner {move.corner} ({seen.figure(move)})"


def menu_lines(live: LiveGame, moves: Sequence[Move]) -> Iterator[str]:
    """Number the moves, which must be in `menu_order`, and list them by card and slot."""
    seen = live.observe(live.mover)
    lays = [(number, move) for number, move in enumerate(moves, 1) if not move.stop]
    for card, of_card in groupby(lays, key=lambda entry: entry[1].card):
        yield f"  {card_name(seen.deck, card)}"
        for slot, on_slot in groupby(of_card, key=lambda entry: entry[1].slot):
            cells = (
                f"{number:3}) {_figure(seen, seen.figure(move))}{_effect(live.preview(move))}"
                for number, move in on_slot
            )
            yield f"    on slot {slot}: {'  '.join(cells)}"
    if len(lays) < len(moves):
        yield f"  {len(moves)}) end the wave"
