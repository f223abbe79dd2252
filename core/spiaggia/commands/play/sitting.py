"""One game at the keyboard: what is shown, and what is asked."""

from __future__ import annotations

import re
import sys
import textwrap
from collections.abc import Callable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, cast

from spiaggia.bots.flaws import assumed_note
from spiaggia.bots.observation import Observation
from spiaggia.bots.person import Person
from spiaggia.bots.python import PythonBot
from spiaggia.bots.roster import make_bot
from spiaggia.bots.search import SearchBot
from spiaggia.commands.play.saving import GameSaver
from spiaggia.engine.live.live_game import Choice, LiveGame
from spiaggia.engine.live.python_bots import python_choice
from spiaggia.errors import SpiaggiaError
from spiaggia.game.rules import format_value
from spiaggia.present.text import terminal_width
from spiaggia.story.layout import Layout
from spiaggia.story.narrator import Deed, Narrator, Step
from spiaggia.story.phrases import card_names, option_name, result_words, seat_name
from spiaggia.story.rules_text import rules_text
from spiaggia.story.scores import round_scores
from spiaggia.story.seat_view import (
    menu_lines,
    menu_order,
    move_words,
    pile_lines,
    question_lines,
    secret_lines,
    view_lines,
)
from spiaggia.story.turn_summary import summed_up
from spiaggia.variants.mismatches import mod_warnings, stand_in_notes
from spiaggia.variants.variant import Variant

_HINT_BOT = "search:2000"
_CARD_NAME = re.compile(r"\S+ \S+ #\d+")  # kept on one line
_ONLOOKER = 0  # a viewer who is in no seat, and so is told only what all can see
_COMMANDS = """\
A star marks a joker corner, and -- a covered one.
  NUMBER     make that move, or give that answer; Enter makes the only move
  auto       make forced moves for me, or stop doing so
  undo       take back the last choice
  detail     tell the bots' last turns move by move
  hint       ask the search bot, which sees only what you see
  piles      list the captured cards, with their photos
  table      show the table and your moves again
  save FILE  add the rounds so far to a score sheet
  help       show this
  quit       leave the game"""


class _Quit(Exception):
    """The people have left."""


class _Undo(Exception):
    """The game is to be played again, up to an earlier choice."""


class _Made(NamedTuple):
    """A person's move, or answer."""

    choice: Choice
    was_asked: bool
    reveals: int  # how often hidden cards had been shown before it


class Sitting:
    def __init__(
        self, variant: Variant, seed: int, game: int, say: Callable[[str], None], sheet: Path | None, *, auto: bool
    ) -> None:
        self.live, self.game, self._say, self._sheet, self._auto = LiveGame(variant, seed), game, say, sheet, auto
        self.people = [seat for seat, bot in enumerate(variant.bots, 1) if isinstance(bot, Person)]
        self.viewer = self.people[0] if len(self.people) == 1 else _ONLOOKER
        self._made: list[_Made] = []
        self._next_made = 0  # an index into `_made`, which goes back to 0 when an undo plays the game again
        self._repeating = False  # whether the game is being played again, in silence, after an undo
        self._at_keyboard = self.viewer
        self._untold: list[Step] = []
        self._detail: list[Step] = []
        self._in_view: set[int] = set()
        self._reveals = 0  # how often hidden cards have been shown in this game
        self._saver = GameSaver(self.live)

    def say(self, *lines: str) -> None:
        for line in () if self._repeating else lines:
            tied = _CARD_NAME.sub(lambda name: name[0].replace(" ", "\xa0"), line)
            self._say(textwrap.fill(tied, terminal_width(), subsequent_indent="    ").replace("\xa0", " "))

    def play(self) -> None:
        self._welcome()
        while True:
            try:
                self._play_game()
            except _Undo:
                self._repeating = True
                continue
            except _Quit:
                self.say("You left the game.")
            break
        if self._sheet:
            self.say(self._saver.save(self._sheet))

    def _welcome(self) -> None:
        live, variant = self.live, self.live.variant
        others = [f"seat {seat} {bot.name}" for seat, bot in enumerate(variant.bots, 1) if seat not in self.people]
        seats = f"seat{'s' if len(self.people) > 1 else ''} {', '.join(map(str, self.people))}"
        self.say(f"Tipi da spiaggia: game {self.game} of seed {live.seed}.")
        self.say(f"You are {seats}" + (f", against {', '.join(others)}." if others else "."))
        self.say(*filter(None, [assumed_note([bot.name for bot in variant.bots])]))
        if changed := live.rules.differences():
            self.say(f"Settings: {', '.join(f'{name}={format_value(value)}' for name, value in changed.items())}.")
        self.say(*(f"Mod {mod.name}: {mod.rule}".rstrip(": ") for mod in variant.mods))
        self.say(*(f"Warning: {warning}" for warning in mod_warnings([variant])), *stand_in_notes([variant]))
        if variant.deck.drawn:
            self.say(f"The deck is partly known: {variant.deck.known_words()}. The rest were drawn.")
        elif variant.deck.reconstructed:
            self.say("The deck is reconstructed: its corners and photos are not those in the box.")
        self.say("A star marks a joker corner. Type help for the rules and the commands.")

    def _play_game(self) -> None:
        live, deck = self.live, self.live.variant.deck
        self._next_made = self._reveals = 0
        self._untold.clear()
        live.start_game(self.game - 1)
        while not live.game_over:
            live.start_round(settle=False)
            self.say("", f"=== Round {live.round}: seat {live.starter} starts ===")
            self.say(
                f"The table has {card_names(deck, (slot.card for slot in live.slots() if slot.card is not None))}."
            )
            if self.viewer != _ONLOOKER:
                self.say(f"You were dealt {card_names(deck, live.hand(self.viewer))}.")
            self._in_view = self._cards_in_view(Layout.of(live))
            self._reveals += 1
            Narrator(live, self._hear, viewer=self.viewer)
            live.settle()
            while not live.round_over:
                live.choose(self._next_choice())
            self._tell()
            self.say("")
            for seat, (score, total) in enumerate(zip(round_scores(live), live.totals, strict=True), 1):
                self.say(f"{seat_name(seat, self.viewer):6}  {score}, total {total}")
        self.say("", result_words(live.totals, self.viewer, live.rules.teams))

    def _cards_in_view(self, layout: Layout) -> set[int]:
        on_table = {card for slot in layout.table for card in (slot.card, *slot.attached) if card is not None}
        return on_table.union(*layout.piles, *(layout.hands[seat - 1] for seat in self.people))

    def _hear(self, step: Step) -> None:
        self._untold.append(step)
        in_view = self._cards_in_view(step.layout)
        # A card that captures is shown, and leaves the table, within one step.
        if in_view - self._in_view or (step.deed is Deed.MOVE and step.mover not in self.people):
            self._reveals += 1
        self._in_view = in_view

    def _tell(self) -> None:
        """What has happened since the last time: people's turns in full, and each bot's in a line."""
        for (_, mover), its_steps in groupby(self._untold, lambda step: (step.turn, step.mover)):
            steps = list(its_steps)
            if mover in self.people:
                self.say(*(step.text for step in steps))
            else:
                self._detail += steps
                self.say(*summed_up(steps, self.live.variant.deck, self.people))
        self._untold.clear()

    def _next_choice(self) -> Choice:
        live, bot = self.live, self.live.variant.bots[self.live.decider - 1]
        if not isinstance(bot, Person):
            return python_choice(live, bot) if isinstance(bot, PythonBot) else live.compiled_move(bot)
        self._tell()
        if live.question and live.question.kind == "card" and not self._in_view.issuperset(live.question.options):
            self._reveals += 1
        if self._next_made == len(self._made):
            choices, after_undo, self._repeating = live.choices(), self._repeating, False
            is_asked = after_undo or not self._auto or len(choices) > 1
            self._made.append(_Made(self._ask() if is_asked else choices[0], is_asked, self._reveals))
        if self._made[self._next_made].was_asked:
            self._detail.clear()
        self._next_made += 1
        return self._made[self._next_made - 1].choice

    def _read_answer(self) -> str:
        try:
            return input("> ").strip()
        except UnicodeDecodeError:
            return "?"
        except EOFError:
            self.say("")
            raise _Quit from None

    def _hand_over(self) -> None:
        """Wait for the next person to take the keyboard, so that nobody sees another's cards."""
        if self._at_keyboard != self.live.decider:
            if self._at_keyboard != _ONLOOKER and sys.stdout.isatty():
                self._say("\n" * 100)
            self.say("", f"Pass the keyboard to seat {self.live.decider}, and press Enter.")
            if self._read_answer().lower() in ("quit", "q", "exit"):
                raise _Quit
            self._at_keyboard = self.live.decider

    def _menu(self) -> Sequence[Choice]:
        live = self.live
        return live.choices() if live.question else menu_order(live.observe(live.mover), live.legal_moves())

    def _ask(self) -> Choice:
        self._hand_over()
        moves = self._menu()
        numbered = {str(number): move for number, move in enumerate(moves, 1)}
        if self.live.question and self.live.question.kind == "may":
            numbered |= dict.fromkeys(("y", "yes"), True) | dict.fromkeys(("n", "no"), False)
            ask = "Type yes or no, or undo, detail, hint, help or quit."
        elif len(moves) == 1:
            numbered[""], ask = moves[0], "This move is forced. Press Enter to make it, or type auto, undo or help."
        else:
            ask = f"Type a number from 1 to {len(moves)}, or undo, detail, hint, help or quit."
        answer = "table"
        while answer.lower() not in numbered:
            self._obey(answer)
            if answer.lower() in ("auto", "a") and self._auto and len(moves) == 1:
                return moves[0]
            self.say(ask)
            answer = self._read_answer()
        return numbered[answer.lower()]

    def _show_table(self, seen: Observation) -> None:
        self.say("", *view_lines(seen), *secret_lines(self.live, seen.seat))
        if seen.question:
            self.say(*question_lines(seen, seen.question))
        else:
            self.say("Your moves:", *menu_lines(self.live, menu_order(seen, self.live.legal_moves())))

    def _hint(self, seen: Observation) -> str:
        bot = cast(SearchBot, make_bot(_HINT_BOT))
        if seen.question:
            answer = self.live.searched_answer(bot)
            return f"answer {self._menu().index(answer) + 1}, {option_name(seen.deck, seen.question.kind, answer)}"
        move = self.live.compiled_move(bot)
        return f"move {self._menu().index(move) + 1}, {move_words(seen, move)}"

    def _obey(self, answer: str) -> None:
        live, (word, _, rest) = self.live, answer.partition(" ")
        seen = live.observe(live.decider)
        match word.lower():
            case "table" | "t":
                self._show_table(seen)
            case "hint" | "h":
                self._say(f"Hint: {self._hint(seen)}.")
            case "piles" | "p":
                self.say(*pile_lines(seen))
            case "detail" | "d":
                self.say(*([step.text for step in self._detail] or ["No bot has moved since your last choice."]))
            case "auto" | "a":
                self._auto = not self._auto
                self.say("Forced moves will be made for you." if self._auto else "You will be asked about every move.")
            case "undo" | "u":
                self._undo()
            case "save":
                self._save(rest.strip().strip("'\""))
            case "help" | "?":
                for title, paragraphs in rules_text(live.variant)[1:]:
                    self.say("", f"{title}:", *paragraphs)
                self._say(f"\n{_COMMANDS}")
            case "quit" | "q" | "exit":
                raise _Quit
            case _ if word:
                self.say(f"That is not one of your {'options' if seen.question else 'moves'}.")

    def _undo(self) -> None:
        asked = [index for index, made in enumerate(self._made) if made.was_asked]
        if not asked:
            self.say("There is nothing to take back yet.")
            return
        self.say("Taken back.")
        if self._reveals > self._made[asked[-1]].reveals:
            self.say("You have seen cards that were hidden at that choice, and they are not shuffled again.")
        del self._made[asked[-1] :]
        raise _Undo

    def _save(self, name: str) -> None:
        try:
            self.say(self._saver.save(Path(name)) if name else "Name the file too, as in: save scores.csv")
        except (SpiaggiaError, OSError) as error:
            self.say(str(error))
