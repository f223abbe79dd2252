"""A game that Python drives a move at a time."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from random import Random
from typing import Any, TypeAlias

import numpy as np

from spiaggia.bots.bot import Bot
from spiaggia.bots.observation import Move, Observation, Question
from spiaggia.bots.search import SearchBot
from spiaggia.engine.card_sets import CARD_SET, cards_in
from spiaggia.engine.encoding import encode, encode_all_as
from spiaggia.engine.jit.compiling import Array
from spiaggia.engine.live.lookahead import Looking
from spiaggia.engine.live.position_view import PositionView, move_coded
from spiaggia.engine.live.questions import question_of
from spiaggia.engine.mods.faults import faults_explained
from spiaggia.engine.output.game_arrays import GameArrays
from spiaggia.engine.output.round_arrays import RoundArrays
from spiaggia.engine.scalar import position, stepping
from spiaggia.engine.scalar.events import LOG, Event, take_events
from spiaggia.engine.scalar.questions import Asked, desk_beside
from spiaggia.engine.support import Engine
from spiaggia.variants.variant import Variant

Choice: TypeAlias = Move | int  # a move, or the answer to a question


class LiveGame(PositionView):
    """Seats count from 1. `listener` is given the events of each step: a move, a draw, or the end of a turn.

    Play stops for each move, and for each `question` that a mod puts to a person or a Python bot.
    """

    def __init__(self, variant: Variant, seed: int, engine: Engine = Engine.SCALAR) -> None:
        self.variant, self.rules, self.seed, self.engine = variant, variant.rules, seed, engine
        self.positions = np.zeros(1, position.POSITION)
        self.listener: Callable[[list[Event]], None] | None = None
        self.recorder: Callable[[Array], None] | None = None  # like `listener`, but given the log itself
        self.question: Question | None = None
        self._encode()

    def _encode(self) -> None:
        self.setups = encode(self.variant)
        self.setups[0]["watching"] = self.setups[0]["deducing"] = 1
        self._all_setups, self._desks, self._logs = [self.setups], desk_beside(self.setups), np.zeros(1, LOG)
        self._searchers: dict[Bot, tuple[Array, Any]] = {}

    def __getstate__(self) -> dict[str, object]:
        """Setups hold the addresses of mods, so a copy makes its own."""
        remade = ("setups", "_all_setups", "_searchers", "_logs")
        return {key: value for key, value in vars(self).items() if key not in remade}

    def __setstate__(self, state: dict[str, object]) -> None:
        vars(self).update(state)
        self._encode()
        self._desks[:] = state["_desks"]

    def _faults_explained(self) -> AbstractContextManager[None]:
        return faults_explained(self.variant, self.seed, self._all_setups, self.positions)

    @property
    def _out(self) -> RoundArrays:
        """This view is never stored, since in a copy of the game it would not share its array's memory."""
        return self.arrays.round(self.round - 1)

    def start_game(self, game: int, detailed: bool = False) -> None:
        """`game` counts from 0. `start_round` comes next."""
        self.game, self.round = game, 0
        self._have_chosen: set[int] = set()
        self.arrays = GameArrays(self.variant, game, 1, detailed, self.setups)

    def start_round(self, order: list[int] | None = None, settle: bool = True) -> None:
        """Deal the next round, from its own shuffle unless `order` is given."""
        self.arrays.open_round(self.round, self.arrays.reaching(self.round))
        stepping.shuffle(self.setups, self.positions, self.seed, self.game, self.round)
        if order is not None:
            self.at["deck"][: len(order)] = order
        self.order: list[int] = self.at["deck"][: len(self.variant.deck.cards)].tolist()
        self.round += 1
        self.decisions = self._answers = 0
        self.question, self._desks["waiting"] = None, 0
        self._luck: dict[int, Random] = {}
        stepping.start_round(self.setups, self.positions, self._out, 0)
        self._wave_over = True
        if settle:
            self.settle()

    def settle(self) -> None:
        """Carry out what follows from the rules, up to the next decision or the round's score."""
        while self._wave_over or self.question:
            if not self.question:
                self._step(stepping.resolve)
            elif isinstance(bot := self.variant.bots[self.question.seat - 1], SearchBot):
                self._resume(self.searched_answer(bot))
            else:
                self._codes: dict[Move, int] = {}
                return
        if self.round_over:
            with self._faults_explained():
                stepping.finish_round(self.setups, self.positions, self._out, 0)
            self.arrays.close_round(self.round - 1)
        self._codes = self.move_codes()

    def _step(self, step: Callable[..., bool], *given: int) -> None:
        """If a question stops the step, the position and the events go back to when it was asked."""
        with self._faults_explained():
            self._wave_over = step(self.setups, self.positions, self._logs, *given)
        if len(self._desks) and (desk := self._desks[0])["waiting"]:
            self.positions[0], self._logs["count"] = desk["paused"], desk["told"]
            self.question = question_of(Asked.of(desk["script"][desk["number"]]), self.variant.mods)
        self._report()

    def _resume(self, answer: int) -> None:
        self.question, self._answers = None, self._answers + 1
        self._step(stepping.resume, int(answer))

    def _report(self) -> None:
        if self.recorder:
            self.recorder(self._logs)
        if self.listener:
            self.listener(take_events(self._logs[0]))
        self._logs["count"] = 0

    @property
    def game_over(self) -> bool:
        return self.round > 0 and self.round_over and not len(self.arrays.reaching(self.round))

    @property
    def starter(self) -> int:
        return int(self.arrays.rounds.starter[self.round - 1, 0]) + 1

    @property
    def totals(self) -> tuple[int, ...]:
        return tuple(self.arrays.totals[:, 0].tolist())

    @property
    def decider(self) -> int:
        """The seat that play is waiting for."""
        return self.question.seat if self.question else self.mover

    def choices(self) -> Sequence[Choice]:
        """The open question's options, or else the legal moves."""
        return self.question.options if self.question else self.legal_moves()

    def choose(self, choice: Choice) -> None:
        """Take one of `choices`."""
        if isinstance(choice, Move):
            self.make(choice)
        else:
            self._have_chosen.add(self.decider)
            self._resume(choice)
            self.settle()

    def legal_moves(self) -> list[Move]:
        return list(self._codes)

    def make(self, move: Move) -> None:
        """Make a legal move, or STOP for a bot that has overlooked them all."""
        self._have_chosen.add(self.mover)
        code = position.STOP if move.stop else self._codes[move]
        if self.arrays.detailed:
            stepping.note_move(self.setups, self.positions, code, self._out, 0)
        self._step(stepping.lay, code)
        self.decisions += 1
        self.settle()

    def preview(self, move: Move) -> list[Event]:
        """The events that a move would cause. The game does not change."""
        with self._faults_explained():
            stepping.lay(self.setups, self.positions.copy(), self._logs, self._codes[move])
        self._desks["waiting"] = 0
        return take_events(self._logs[0])

    def compiled_move(self, bot: Bot) -> Move:
        """The choice of the mover's own fast bot, or of any search bot."""
        with self._faults_explained():
            code = self._search(bot) if isinstance(bot, SearchBot) else stepping.fast_move(self.setups, self.positions)
        return move_coded(code, self._codes)

    def _searcher(self, bot: SearchBot) -> tuple[Array, Any]:
        """A setup with the bot in every seat, and its workspace."""
        from spiaggia.engine import search

        if bot not in self._searchers:
            work = search.new_workspace(self.variant, bot, self.engine)
            self._searchers[bot] = encode_all_as(self.variant, bot), work
            self._all_setups.append(work.rollout)
        return self._searchers[bot]

    def _search(self, bot: SearchBot) -> int:
        from spiaggia.engine.search import search_move

        setups, work = self._searcher(bot)
        return search_move(setups, self.positions, work, self.seed, self.game, self.round - 1, self.decisions)

    def searched_answer(self, bot: SearchBot) -> int:
        """A search bot's answer to the open question."""
        from spiaggia.engine.search_answers import search_answer

        work, when = self._searcher(bot)[1], (self.seed, self.game, self.round - 1, self._answers)
        with self._faults_explained():
            return search_answer(self.setups, work, bot.simulations, *when)

    def observe(self, seat: int) -> Observation:
        hidden, known_sets = self.positions.copy(), np.zeros(1, CARD_SET)
        stepping.known_cards(self.setups, self.positions, seat - 1, known_sets, hidden)
        known = set(cards_in(known_sets[0]))
        is_moving = seat == self.mover and not (self.round_over or self.question)
        hands = []
        for other in range(1, self.rules.players + 1):
            hand = self.hand(other)
            traced = sorted(known.intersection(hand))
            hands.append((*traced, *[None] * (len(hand) - len(traced))))
        if seat not in self._luck:
            self._luck[seat] = Random(f"{self.seed} {self.game} {self.round} {seat}")
        return self.observation(
            seat,
            hands=tuple(hands),
            draw_pile=tuple(card if card in known else None for card in self.draw_pile()),
            totals=self.totals,
            random=self._luck[seat],
            new_game=seat not in self._have_chosen,
            question=self.question if seat == self.decider else None,
            _lookahead=Looking(self.variant, hidden, self.totals) if is_moving else None,
        )
