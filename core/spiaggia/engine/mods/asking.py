"""The part of `game` with which a hook puts a question to a seat. The rewriting gives each call its `_line`."""

from collections.abc import Sequence

from spiaggia.engine.card_sets import NO_CARDS, CardSet, first_card, just, without_first_card
from spiaggia.engine.jit.addresses import address_caller
from spiaggia.engine.jit.compiling import Record, phase
from spiaggia.engine.jit.wide import high_half, low_half
from spiaggia.engine.mods import actions
from spiaggia.engine.mods.answers import ANSWER_SIGNATURE
from spiaggia.engine.mods.checks import checked_card, checked_seat, checked_slot, outside
from spiaggia.engine.mods.faults import Impossible
from spiaggia.engine.mods.game import Actions
from spiaggia.engine.scalar.questions import CARD, MAY, SEAT, SLOT
from spiaggia.mods.mod import MAX_QUESTIONS

_call_answer = address_caller(ANSWER_SIGNATURE)


@phase
def _ask(game: Actions, seat: int, topic: int, line: int, wording: int, options: CardSet) -> int:
    setup: Record = game._setup
    index = checked_seat(setup, seat)
    if not without_first_card(options):
        return first_card(options) if options else -1
    if outside(setup, game._at.questions, 0, MAX_QUESTIONS - 1):
        raise Impossible("one call has asked {} questions, which is the limit; make its loop end whatever the answers")
    if not setup.desk:
        raise Impossible("the source does not show that it asks; write the question out, as in game.may(...)")
    question = (index, topic, line, wording, low_half(options), high_half(options))
    return _call_answer(setup.answer_code, (setup, game._at, game._log, *question))


class Asking(Actions):
    """All that a hook which acts may do."""

    def _may_coded(self, seat: int, wording: int, line: int) -> bool:
        return _ask(self, seat, MAY, line, wording, just(0) | just(1)) == 1

    def choose_card(self, seat: int, cards: Sequence[int], _line: int = 0) -> int:
        options = NO_CARDS
        for card in cards:
            options |= just(checked_card(self._setup, card))
        index = checked_seat(self._setup, seat)
        actions.show(self._setup, self._at, self._log, self._mod, index, low_half(options), high_half(options))
        card = _ask(self, seat, CARD, _line, 0, options)
        self._at.picks[index] = card + 1
        return card

    def choose_seat(self, seat: int, seats: Sequence[int], _line: int = 0) -> int:
        options = NO_CARDS
        for other in seats:
            options |= just(checked_seat(self._setup, other) + 1)
        return _ask(self, seat, SEAT, _line, 0, options)

    def choose_slot(self, seat: int, slots: Sequence[int], _line: int = 0) -> int:
        options = NO_CARDS
        for slot in slots:
            options |= just(checked_slot(self._setup, slot) + 1)
        return _ask(self, seat, SLOT, _line, 0, options)
