"""A mod's questions, and the *desk*, where a call of a hook keeps what is needed to run it again.

A hook cannot pause. Instead it is run again from a copy of the position, with the answers so far. That is how a bot
tries an answer, and how a game goes on once Python has given one.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numba import from_dtype

from spiaggia.engine.card_sets import CARD_SET, cards_in
from spiaggia.engine.jit.addresses import record_reader
from spiaggia.engine.jit.compiling import Array, Record, phase
from spiaggia.engine.scalar.position import POSITION, RIGGED
from spiaggia.engine.setup import SETUP
from spiaggia.mods.mod import MAX_QUESTIONS

WORLDS = 8  # the most in which a fast bot tries each answer
WORDINGS = {0: ""}  # the words of each `may` that has been compiled, by their code


class Topic(IntEnum):
    """What a question asks for."""

    MAY = 0
    CARD = 1
    SEAT = 2
    SLOT = 3

    @property
    def word(self) -> str:
        return self.name.lower()


MAY, CARD, SEAT, SLOT = (topic.value for topic in Topic)


class Asked(NamedTuple):
    """A QUESTION, for Python. The seat and the mod count from 0; the options are as the mod gave them, and 1 is yes."""

    options: tuple[int, ...]
    seat: int
    mod: int
    topic: int
    line: int
    wording: int
    is_aloud: int  # whether the other seats learn the answer: always, unless it is a card that may be hidden
    answer: int

    @classmethod
    def of(cls, question: Record) -> "Asked":
        options, *numbers = question.tolist()
        return cls(cards_in(options), *numbers)


QUESTION = np.dtype([("options", CARD_SET), *((name, np.int32) for name in Asked._fields[1:])], align=True)
DESK = np.dtype(
    [
        # The call that is running, and the position before it.
        *((name, np.int64) for name in ("mod", "hook", "card", "slot", "corner")),
        ("before", POSITION),
        ("script", QUESTION, MAX_QUESTIONS),  # its questions so far
        ("given", np.int64),  # how many of those have their answers from an earlier run
        # The question in hand.
        ("number", np.int64),
        ("paused", POSITION),  # the position when it was asked
        ("is_certain", np.int64),  # whether every world leads to it, as the hook read nothing hidden on the way
        ("waiting", np.int64),  # whether Python is to answer; if so, all that the engine did after it is thrown away
        ("told", np.int64),  # the events before it
        # See mods/retracing.py.
        ("retracing", np.int64),  # whether the hook is now running in a world
        ("retraced", QUESTION, MAX_QUESTIONS),  # the questions that it has asked there
        ("retrace", POSITION),  # the copy of the world that it runs on
        ("first", np.int64),  # the answer to try
        ("second", np.int64),  # the index of the option to try for the same seat's next question, the sequel
        ("reached", np.int64),  # whether the world leads to the question in hand
        ("astray", np.int64),  # whether this run has differed from the real one
        ("sequels", np.int64),  # the sequel's number of options, or 0 if there was no sequel
        ("sequel", np.int64),  # the answer that it got
        ("is_last", np.int64),  # whether it came straight after the question, and was the seat's last
        ("closeness", np.int64),  # higher, the more like the real run this one was
        # See mods/worlds.py.
        ("stream", np.uint16, 4),
        ("words", np.uint16, 2 * RIGGED),  # what `_climb` puts in a world's `rigged`
        # See mods/trials.py.
        ("blind", np.int64),  # the round's answers that were given at random, since no world was found
        ("worlds", POSITION, WORLDS),
        ("is_chancy", np.int64),  # whether a trial has met luck, or what another seat hides
        ("planned", np.int64),  # the number of a question whose answer is already worked out, or -1
        ("plan", np.int64),
    ],
    align=True,
)
_desk_at = record_reader(from_dtype(DESK))


def desk_beside(setups: Array) -> Array:
    """An array of the setup's desk, or an empty one if its mods ask nothing."""
    return setups.base[SETUP.itemsize :][: DESK.itemsize * bool(setups["desk"][0])].view(DESK)


@phase
def desk_of(setup: Record) -> Record:
    """Only a setup whose mods ask has a desk."""
    return _desk_at(setup.desk)


@phase
def write_question(question: Record, seat: int, mod: int, topic: int, line: int, wording: int, options: int) -> None:
    question.seat, question.mod, question.topic, question.line, question.wording = seat, mod, topic, line, wording
    question.options = options
