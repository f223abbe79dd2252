"""A whole turn in a sentence or two."""

from collections.abc import Collection, Iterator, Sequence
from typing import cast

from spiaggia.game.deck import Deck
from spiaggia.story.narrator import Deed, Step
from spiaggia.story.phrases import card_names, counted

_TOLD_IN_FULL = (Deed.RESCUE, Deed.END, Deed.SKIP)
_MOST_NAMED, _MOST_OF_MODS = 3, 3


def summed_up(steps: Sequence[Step], deck: Deck, people: Collection[int] = ()) -> Iterator[str]:
    """What a mod does to one of the `people` is always told."""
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
    if parts:
        yield f"Seat {steps[0].mover} {'; '.join(parts)}."
    of_mods = [step for step in steps if step.deed in (Deed.MOD, Deed.CHOICE) and step.facts.get("action") != "forbids"]
    others = [step for step in of_mods if not any(step.facts.get(key) in people for key in ("seat", "giver"))]
    actions = [step for step in others if step.deed is Deed.MOD]
    untold = {id(step) for step in others} - {id(step) for step in actions[:_MOST_OF_MODS]}
    yield from (step.text for step in of_mods if id(step) not in untold)
    if len(actions) > _MOST_OF_MODS:
        yield f"Mods acted {len(actions) - _MOST_OF_MODS} more times."
    yield from (step.text for step in steps if step.deed in _TOLD_IN_FULL)
