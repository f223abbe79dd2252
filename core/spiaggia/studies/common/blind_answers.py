"""A warning for games in which bots could not try their answers."""

from __future__ import annotations

from collections.abc import Iterator

from spiaggia.measure.counting import BLIND_ANSWERS
from spiaggia.store.reader import StudyReader
from spiaggia.variants.mismatches import blind_warning


def blind_answer_warnings(reader: StudyReader) -> Iterator[str]:
    asking = [n for n, variant in enumerate(reader.manifest.variants) if variant.asks and reader.has_games(n)]
    if blind := sum(int(reader.tally(number)[BLIND_ANSWERS.name].sum()) for number in asking):
        yield blind_warning(blind)
