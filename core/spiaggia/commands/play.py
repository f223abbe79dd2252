"""`play`: a person against bots, in the terminal."""

from __future__ import annotations

import re
import secrets
import textwrap
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from spiaggia.bots.bot import Bot
from spiaggia.bots.observation import Move
from spiaggia.bots.person import Person
from spiaggia.bots.python import PythonBot
from spiaggia.bots.roster import make_bot
from spiaggia.engine.live_game import LiveGame
from spiaggia.engine.python_bots import python_move
from spiaggia.errors import InputError
from spiaggia.game.limits import MAX_GAMES
from spiaggia.game.rules import format_value
from spiaggia.present.text import terminal_width
from spiaggia.story.narrator import Narrator
from spiaggia.story.phrases import card_names, result_words, seat_name
from spiaggia.story.scores import round_scores
from spiaggia.story.seat_view import menu_lines, menu_order, move_words, pile_lines, view_lines
from spiaggia.studies.draft import VariantDraft
from spiaggia.studies.options import MAX_SEED, GivenOptions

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


def play(given: Mapping[str, object], seat: int, say: Callable[[str], None]) -> None:
    options = GivenOptions.of(given)
    seed, game = options.whole("seed", 0, MAX_SEED), options.whole("game", 1, MAX_GAMES) or 1
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    draft = VariantDraft.read(options)
    live = LiveGame(replace(draft, bots=_seated(draft.bots, seat, draft.rules().players)).variant("play"), seed)
    live.start_game(game - 1)
    sitting = _Sitting(live, seat, say)
    sitting.welcome()
    try:
        sitting.play_game()
    except _Quit:
        say("You left the game.")
    say(f"For the same deals again, add: --seed {seed} --game {game}")


def _seated(opponents: Sequence[Bot], seat: int, players: int) -> tuple[Bot, ...]:
    if not 1 <= seat <= players:
        raise InputError(f"There is no seat {seat} among {players} players. Choose --seat from 1 to {players}.")
    if len(opponents) not in (1, players - 1, players):
        raise InputError(
            f"{len(opponents)} bots are named for {players} players. Name one for all your opponents, or one for each."
        )
    others = list(opponents) * (players - 1 if len(opponents) == 1 else 1)
    return (*others[: seat - 1], Person("you"), *others[seat - 1 + (len(others) == players) :])


class _Sitting:
    def __init__(self, live: LiveGame, seat: int, say: Callable[[str], None]) -> None:
        self.live, self.seat, self._say = live, seat, say

    def say(self, *lines: str) -> None:
        for line in lines:
            tied = _CARD_NAME.sub(lambda name: name[0].replace(" ", "\xa0"), line)
            self._say(textwrap.fill(tied, terminal_width(), subsequent_indent="    ").replace("\xa0", " "))

    def welcome(self) -> None:
        live = self.live
        others = (f"seat {seat} {bot.name}" for seat, bot in enumerate(live.variant.bots, 1) if seat != self.seat)
        self.say(f"Tipi da spiaggia: game {live.game + 1} of seed {live.seed}.")
        self.say(f"You are seat {self.seat}, against {', '.join(others)}.")
        if changed := live.rules.differences():
            self.say(f"Settings: {', '.join(f'{name}={format_value(value)}' for name, value in changed.items())}.")
        self.say(*(f"Mod {mod.name}: {mod.rule}".rstrip(": ") for mod in live.variant.mods))
        if live.variant.deck.reconstructed:
            self.say("The deck is reconstructed: its corners and photos are not those in the box.")
        self.say("A star marks a joker corner. Type help for the rules in short.")

    def play_game(self) -> None:
        live, deck = self.live, self.live.variant.deck
        while not live.game_over:
            live.start_round(settle=False)
            self.say("", f"=== Round {live.round}: seat {live.starter} starts ===")
            self.say(
                f"The table has {card_names(deck, (slot.card for slot in live.slots() if slot.card is not None))}."
            )
            self.say(f"You were dealt {card_names(deck, live.hand(self.seat))}.")
            Narrator(live, lambda step: self.say(step.text), viewer=self.seat)
            live.settle()
            while not live.round_over:
                live.make(self._next_move())
            self.say("")
            for seat, (score, total) in enumerate(zip(round_scores(live), live.totals, strict=True), 1):
                self.say(f"{seat_name(seat, self.seat):6}  {score}, total {total}")
        self.say("", result_words(live.totals, self.seat, live.rules.teams))

    def _next_move(self) -> Move:
        bot = self.live.variant.bots[self.live.mover - 1]
        if isinstance(bot, Person):
            return self._ask()
        return python_move(self.live, bot) if isinstance(bot, PythonBot) else self.live.compiled_move(bot)

    def _read_answer(self) -> str:
        try:
            return input("> ").strip().lower()
        except UnicodeDecodeError:
            return ""
        except EOFError:
            self.say("")
            raise _Quit from None

    def _ask(self) -> Move:
        live = self.live
        seen = live.observe(live.mover)
        moves = menu_order(seen, live.legal_moves())
        numbered = {str(number): move for number, move in enumerate(moves, 1)}
        choices = "1" if len(moves) == 1 else f"a number from 1 to {len(moves)}"
        answer = "table"
        while answer not in numbered:
            if answer in ("table", "t"):
                self.say("", *view_lines(seen), "Your moves:", *menu_lines(live, moves))
            elif answer in ("hint", "h"):
                best = live.compiled_move(make_bot(_HINT_BOT))
                self._say(f"Hint: move {moves.index(best) + 1}, {move_words(seen, best)}.")
            elif answer in ("piles", "p"):
                self.say(*pile_lines(seen))
            elif answer in ("help", "?"):
                self._say(_HELP)
            elif answer in ("quit", "q", "exit"):
                raise _Quit
            elif answer:
                self.say("That is not one of your moves.")
            self.say(f"Type {choices}, or hint, piles, table, help or quit.")
            answer = self._read_answer()
        return numbered[answer]
