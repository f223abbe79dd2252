"""How often each answer to a mod's questions is taken, for `mod check`."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import NamedTuple

from spiaggia.engine.live.questions import words_of
from spiaggia.engine.live.recording import record_games
from spiaggia.engine.scalar.questions import Topic
from spiaggia.engine.scalar.tape import QUESTION_FIELDS
from spiaggia.engine.support import Engine
from spiaggia.variants.variant import Variant

_GAMES_AT_ONCE = 50


class CountedQuestion(NamedTuple):
    line: int
    kind: str
    words: str
    answers: Counter[int]


def count_answers(variant: Variant, seed: int, games: int) -> list[CountedQuestion]:
    """The questions that were asked, by line. The variant has one mod."""
    columns = [QUESTION_FIELDS.index(field) for field in ("line", "topic", "wording", "answer")]
    taken: dict[tuple[int, int, int], Counter[int]] = defaultdict(Counter)
    for first in range(0, games if variant.asks else 0, _GAMES_AT_ONCE):
        rows = record_games(variant, seed, first, min(_GAMES_AT_ONCE, games - first), Engine.SCALAR, ()).questions
        for line, topic, wording, answer in rows[:, columns].tolist():
            taken[line, topic, wording][answer] += 1
    return [
        CountedQuestion(line, Topic(topic).word, words_of(variant.mods[0], topic, wording), answers)
        for (line, topic, wording), answers in sorted(taken.items())
    ]
