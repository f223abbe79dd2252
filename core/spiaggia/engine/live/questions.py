"""The engine's questions as Python bots, people and replays are given them."""

from collections.abc import Sequence

from spiaggia.bots.observation import Question
from spiaggia.engine.scalar.questions import MAY, WORDINGS, Asked, Topic
from spiaggia.mods.mod import Mod


def words_of(mod: Mod, topic: int, wording: int) -> str:
    return mod.filled(WORDINGS[wording]) if topic == MAY else f"choose a {Topic(topic).word}"


def question_of(asked: Asked, mods: Sequence[Mod]) -> Question:
    mod = mods[asked.mod]
    return Question(
        seat=asked.seat + 1,
        kind=Topic(asked.topic).word,
        options=(True, False) if asked.topic == MAY else asked.options,
        words=words_of(mod, asked.topic, asked.wording),
        mod=mod.name,
        line=asked.line,
    )
