"""A variant's rules in words: in full for a player, or as changes to the printed game."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from importlib.resources import files
from typing import NamedTuple

from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.rules import SETTINGS, Rules
from spiaggia.mods.mod import Mod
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
    return rules_sections(variant.rules, variant.deck, variant.mods, language)


def rules_sections(
    rules: Rules, deck: Deck, mods: Sequence[Mod] = (), language: Language = Language.ENGLISH
) -> list[Section]:
    """Fill in the language's template. Each changed setting that it does not read is added as an extra rule."""
    import jinja2.meta

    jinja = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = jinja.parse((files("spiaggia.story") / "rules" / f"{language}.txt").read_text(encoding="utf-8"))
    described, italian = jinja2.meta.find_undeclared_variables(template), language is Language.ITALIAN
    changes = rules.differences().items()
    extras = [SETTINGS[name].sentence(value, italian=italian) for name, value in changes if name not in described]
    extras += [(italian and mod.italian_rule) or mod.rule or f"{mod.name}.py" for mod in mods]
    text = jinja.from_string(template).render(rules.to_dict(), deck=deck, extras=extras)
    return list(_sections("\n" + text))


def settings_in_words(rules: Rules) -> Iterator[str]:
    return (SETTINGS[name].sentence(value) for name, value in rules.differences().items() if name != "players")


def changes_in_words(variant: Variant) -> Iterator[str]:
    """A sentence for each change to the printed game, apart from the number of players."""
    yield from settings_in_words(variant.rules)
    for mod in variant.mods:
        yield mod.rule or f"There is an extra rule, {mod.name}."
    if variant.cards_as_played != default_deck().cards:
        yield f"The deck is {variant.deck.name}, of {len(variant.deck.cards)} cards."
