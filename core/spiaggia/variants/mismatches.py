"""Warnings for mods that will not do what their authors expect with this deck, and notes on who answers them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from spiaggia.bots.python import PythonBot
from spiaggia.errors import did_you_mean, quoted
from spiaggia.variants.variant import Variant

_MOST_NAMED = 8


def _listed(tags: Sequence[str]) -> str:
    more = f" and {len(tags) - _MOST_NAMED} more" if len(tags) > _MOST_NAMED else ""
    return f"the tag{'s' if len(tags) > 1 else ''} {', '.join(map(quoted, tags[:_MOST_NAMED]))}{more}"


def mod_warnings(variants: Sequence[Variant]) -> Iterator[str]:
    """A tag counts as used if any variant has both it and a mod that asks for it, as when the mod is the change."""
    mods = {mod.name: mod for variant in variants for mod in variant.mods}
    met = {
        (mod.name, tag)
        for variant in variants
        for mod in variant.mods
        for tag in mod.calls.tags
        if tag in variant.deck.tags
    }
    on_cards = list(dict.fromkeys(tag for variant in variants for tag in variant.deck.tags))
    if idle := [tag for tag in on_cards if not any((name, tag) in met for name in mods)]:
        yield f"No mod in play asks for {_listed(idle)}, and a tag alone changes no game. Add a mod with --mod."
    for name, mod in mods.items():
        if missing := [tag for tag in mod.calls.tags if (name, tag) not in met]:
            hint = did_you_mean(missing[0], idle) or " Give it a deck with that word in a tags column."
            yield f"The mod {name} asks for {_listed(missing)}, which no card has.{hint}"
        if mod.calls.has_helper_before_turn:
            yield (
                f"The mod {name} uses its own before_turn, so that is an ordinary function and not the hook. "
                "Rename it; or, to make it the hook, move its body to a function of another name and call that."
            )


def stand_in_notes(variants: Sequence[Variant]) -> Iterator[str]:
    silent = (bot for one in variants if one.asks for bot in one.bots if isinstance(bot, PythonBot) and not bot.answers)
    for name in dict.fromkeys(bot.name for bot in silent):
        yield f"The bot {name} has no `question` parameter, so careful answers the mods' questions for it."


def blind_warning(answers: int) -> str:
    return (
        f"Bots gave {answers:,} of their answers at random: they could imagine no deal and luck that would lead the "
        "mod's hook to that question. Ask earlier in the hook, or move its rare luck to another hook."
    )
