"""`spiaggia play`: a person against bots, in the terminal."""

from __future__ import annotations

import re
import secrets
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from spiaggia.errors import InputError
from spiaggia.game.limits import MAX_GAMES
from spiaggia_cli.flags import GAME, with_flags
from spiaggia_cli.terminal import say

if TYPE_CHECKING:
    from spiaggia.bots import Bot
    from spiaggia.bots.observation import Move
    from spiaggia.engine.table import Table

_HINT_BOT = "search:2000"
_CARD_NAME = re.compile(r"\S+ \S+ #\d+")  # kept on one line
_HELP = """\
Lay a card on a free corner that shows its centre figure. A special fits any
corner, and any card fits a joker corner (*). Covered corners show as --.
Fill a card's last corner to capture it. A special on its own figure earns a
power (+power), which lets a card go where it does not fit (-power).
  NUMBER  make that move
  hint    ask the search bot, which sees only what you see
  piles   list the captured cards, with their photos
  table   show the table and your moves again
  help    show this
  quit    leave the game"""


class _Quit(Exception):
    """The person has left."""


@with_flags(*GAME)
def play(
    options: dict[str, Any],
    seat: Annotated[int, typer.Option(metavar="N", help="Your seat. Seat 1 starts.")] = 1,
    bots: Annotated[
        str,
        typer.Option(metavar="BOT[,BOT...]", help="The opponents: one for all, one per other seat, or one per seat."),
    ] = "careful",
    seed: Annotated[int | None, typer.Option(metavar="N", help="Decides the deals. Random if not given.")] = None,
    game: Annotated[int, typer.Option(metavar="K", help="Which of the seed's games to deal.")] = 1,
) -> None:
    """Play a game against bots, to check our reading of the rules."""
    from spiaggia.engine.table import Table
    from spiaggia.engine.variant import Variant
    from spiaggia.studies.options import MAX_SEED, whole
    from spiaggia.studies.recipe import Recipe

    seed = whole({} if seed is None else {"seed": seed}, "seed", secrets.randbelow(1_000_000), 0, MAX_SEED)
    whole({"game": game}, "game", 1, 1, MAX_GAMES)
    recipe = Recipe.from_options(options, bots)
    rules = recipe.rules()
    table = Table(Variant("play", rules, recipe.deck, _seated(recipe.bots, seat, rules.players)), seed, "scalar")
    table.start_game(game - 1)
    _welcome(table, seat)
    try:
        _play_game(table, seat)
    except _Quit:
        say("You left the game.")
    say(f"For the same deals again, add: --seed {seed} --game {game}")


def _seated(opponents: Sequence[Bot], seat: int, players: int) -> tuple[Bot, ...]:
    from spiaggia.bots import Bot

    if not 1 <= seat <= players:
        raise InputError(f"There is no seat {seat} among {players} players. Choose --seat from 1 to {players}.")
    if len(opponents) not in (1, players - 1, players):
        raise InputError(
            f"{len(opponents)} bots are named for {players} players. Name one for all your opponents, or one for each."
        )
    others = list(opponents) * (players - 1 if len(opponents) == 1 else 1)
    return (*others[: seat - 1], Bot("you", "person"), *others[seat - 1 + (len(others) == players) :])


def _say_all(lines: Iterable[str]) -> None:
    for line in lines:
        _say_wrapped(line)


def _say_wrapped(text: str) -> None:
    tied = _CARD_NAME.sub(lambda name: name[0].replace(" ", "\xa0"), text)
    say(textwrap.fill(tied, max(shutil.get_terminal_size().columns, 60), subsequent_indent="    ").replace("\xa0", " "))


def _welcome(table: Table, seat: int) -> None:
    from spiaggia.game.rules import format_value

    others = (f"seat {number} {bot.name}" for number, bot in enumerate(table.variant.bots, 1) if number != seat)
    say(f"Tipi da spiaggia: game {table.game + 1} of seed {table.seed}.")
    _say_wrapped(f"You are seat {seat}, against {', '.join(others)}.")
    if changed := table.rules.differences():
        _say_wrapped(f"Settings: {', '.join(f'{name}={format_value(value)}' for name, value in changed.items())}.")
    if table.variant.deck.reconstructed:
        _say_wrapped("The deck is reconstructed: its corners and photos are not those in the box.")
    say("A star marks a joker corner. Type help for the rules in short.")


def _play_game(table: Table, seat: int) -> None:
    from spiaggia.engine.python_bots import python_move
    from spiaggia.story.events import Narrator, round_scores
    from spiaggia.story.words import card_names, result_words, score_words, seat_name

    for _ in range(table.rules.rounds):
        table.start_round(settle=False)
        say()
        say(f"=== Round {table.round}: seat {table.starter} starts ===")
        dealt = (slot.card for slot in table.slots() if slot.card is not None)
        _say_wrapped(f"The table has {card_names(table.variant.deck, dealt)}.")
        _say_wrapped(f"You were dealt {card_names(table.variant.deck, table.hand(seat))}.")
        Narrator(table, lambda event: _say_wrapped(event["text"]), viewer=seat)
        table.settle()
        while not table.round_over:
            bot = table.variant.bots[table.mover - 1]
            if bot.method == "person":
                table.make(_ask(table))
            else:
                table.make(python_move(table, bot) if bot.method == "python" else table.compiled_move(bot))
        say()
        for other, (score, parts, total) in enumerate(zip(*round_scores(table), table.totals, strict=True), 1):
            _say_wrapped(f"{seat_name(other, seat):6}  {score_words(score, parts)}, total {total}")
    say()
    say(result_words(table.totals, seat))


def _read_answer() -> str:
    try:
        return input("> ").strip().lower()
    except UnicodeDecodeError:
        return ""
    except EOFError:
        say()
        raise _Quit from None


def _ask(table: Table) -> Move:
    from spiaggia.bots import make_bot
    from spiaggia.story.views import menu_lines, menu_order, move_words, pile_lines, view_lines

    seen = table.observe(table.mover)
    moves = menu_order(seen, table.legal_moves())
    numbered = {str(number): move for number, move in enumerate(moves, 1)}
    choices = "1" if len(moves) == 1 else f"a number from 1 to {len(moves)}"
    answer = "table"
    while answer not in numbered:
        if answer in ("table", "t"):
            _say_all(["", *view_lines(seen), "Your moves:", *menu_lines(seen, moves)])
        elif answer in ("hint", "h"):
            best = table.compiled_move(make_bot(_HINT_BOT))
            say(f"Hint: move {moves.index(best) + 1}, {move_words(seen, best)}.")
        elif answer in ("piles", "p"):
            _say_all(pile_lines(seen))
        elif answer in ("help", "?"):
            say(_HELP)
        elif answer in ("quit", "q", "exit"):
            raise _Quit
        elif answer:
            say("That is not one of your moves.")
        say(f"Type {choices}, or hint, piles, table, help or quit.")
        answer = _read_answer()
    return numbered[answer]
