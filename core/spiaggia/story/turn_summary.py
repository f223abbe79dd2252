"""A whole turn in a sentence or two."""

from collections.abc import Collection, Iterator, Sequence
from typing import cast

from spiaggia.game.deck import Deck
from spiaggia.story.narrator import Deed, Step
from spiaggia.story.phrases import card_names, counted

_TOLD_IN_FULL = (Deed.RESCUE, Deed.END, Deed.SKIP)
_MOST_NAMED, _MOST_OF_MODS = 3, 3


def _told_of_mods(steps: Sequence[Step], people: Collection[int]) -> tuple[set[int], int]:
    """The places of the mods' steps to tell, and the number left untold. All that touches one of `people` is told."""
    personal, others = set(), []
    for place, step in enumerate(steps):
        facts = step.facts
        if step.deed in (Deed.MOD, Deed.CHOICE) and facts.get("action") != "forbids":
            if facts["seat"] in people or facts.get("giver") in people:
                personal.add(place)
            elif step.deed is Deed.MOD or (facts["asked"], facts["answer"]) == ("may", 1):
                others.append(place)
    return personal.union(others[:_MOST_OF_MODS]), len(others[_MOST_OF_MODS:])


def summed_up(steps: Sequence[Step], deck: Deck, people: Collection[int] = ()) -> Iterator[str]:
    moves, deeds = [step for step in steps if step.deed is Deed.MOVE], {step.deed for step in steps}
    captured = [cast(int, move.facts["captured"]) for move in moves if move.facts["captured"] is not None]
    parts = [f"laid {counted(len(moves), 'card')}"] if moves else ["passed"] if Deed.PASS in deeds else []
    if captured:
        specials = sum(deck.cards[card].special for card in captured)
        many = f"{len(captured)}" + (f" ({counted(specials, 'special')})" if specials else "")
        parts.append(f"captured {card_names(deck, captured) if len(captured) <= _MOST_NAMED else many}")
    parts += [
        words for deed, words in ((Deed.PRIZE, "took the prize"), (Deed.SWAP, "swapped the hand")) if deed in deeds
    ]
    told, untold = _told_of_mods(steps, people)
    begins = next((place for place, step in enumerate(steps) if step.deed in (Deed.MOVE, Deed.PASS)), len(steps))
    yield from (steps[place].text for place in sorted(told) if place < begins)
    if parts:
        yield f"Seat {steps[0].mover} {'; '.join(parts)}."
    yield from (steps[place].text for place in sorted(told) if place > begins)
    if untold:
        yield f"Mods acted {untold} more times."
    yield from (step.text for step in steps if step.deed in _TOLD_IN_FULL)
