"""A variant's rules in words: in full for a player, or as changes to the printed game."""

from collections.abc import Iterator
from enum import StrEnum
from importlib.resources import files
from typing import NamedTuple

from spiaggia.game.deck import default_deck
from spiaggia.game.rules import SETTINGS
from spiaggia.variants.variant import Variant


class Language(StrEnum):
    ENGLISH = "en"
    ITALIAN = "it"


class Section(NamedTuple):
    title: str
    paragraphs: list[str]


def _sections(text: str) -> Iterator[Section]:
    for part in text.split("\n# ")[1:]:
        title, _, body = part.partition("\n")
        if paragraphs := [" ".join(paragraph.split()) for paragraph in body.split("\n\n") if paragraph.strip()]:
            yield Section(title.strip(), paragraphs)


def rules_text(variant: Variant, language: Language = Language.ENGLISH) -> list[Section]:
    """Fill in the language's template. Each changed setting that it does not read is added as an extra rule."""
    import jinja2.meta

    jinja = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = jinja.parse((files("spiaggia.story") / "rules" / f"{language}.txt").read_text(encoding="utf-8"))
    described, italian = jinja2.meta.find_undeclared_variables(template), language is Language.ITALIAN
    changes = variant.rules.differences().items()
    extras = [SETTINGS[name].sentence(value, italian=italian) for name, value in changes if name not in described]
    extras += [(italian and mod.italian_rule) or mod.rule or f"{mod.name}.py" for mod in variant.mods]
    text = jinja.from_string(template).render(variant.rules.to_dict(), deck=variant.deck, extras=extras)
    return list(_sections("\n" + text))


def changes_in_words(variant: Variant) -> Iterator[str]:
    """A sentence for each change to the printed game, apart from the number of players."""
    for name, value in variant.rules.differences().items():
        if name != "players":
            yield SETTINGS[name].sentence(value)
    for mod in variant.mods:
        yield mod.rule or f"There is an extra rule, {mod.name}."
    if variant.cards_as_played != default_deck().cards:
        yield f"The deck is {variant.deck.name}, of {len(variant.deck.cards)} cards."
