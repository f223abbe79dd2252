"""Notes for when what was played is not quite what was typed: values that were rounded, or that turned out equal."""

from __future__ import annotations

import contextlib
import functools
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from spiaggia.bots.bot import Bot
from spiaggia.bots.flaws import ALL, CERTAIN, FLAWS, LONGEST_MEMORY, flaw_text, flaw_values, is_rounded, parse_flaw
from spiaggia.bots.python import PythonBot
from spiaggia.errors import InputError
from spiaggia.game.notation import split_list
from spiaggia.game.rules import format_value
from spiaggia.store.manifest import Manifest
from spiaggia.studies.common.stored_options import StoredOptions
from spiaggia.variants.draft import PARTS, values_of
from spiaggia.variants.variant import Variant

_MOST_NAMED = 8  # in one note
_FLAW = re.compile(rf"(?<![\w.])({'|'.join(FLAWS)})\s*=\s*([^,+:\]]+)", re.IGNORECASE)


class TypedFlaw(NamedTuple):
    name: str
    text: str

    @property
    def played(self) -> int:
        return parse_flaw(self.name, self.text)


def _listed(items: Sequence[str]) -> str:
    more = f"; and {len(items) - _MOST_NAMED:,} more" if len(items) > _MOST_NAMED else ""
    return "; ".join(items[:_MOST_NAMED]) + more


def _joined(names: Sequence[str]) -> str:
    more = [f"{len(names) - _MOST_NAMED:,} more"] if len(names) > _MOST_NAMED else []
    return " and ".join([*names[:_MOST_NAMED], *more])


def _flaws_in(text: str) -> Iterator[TypedFlaw]:
    for name, value in _FLAW.findall(text):
        with contextlib.suppress(InputError):  # it was part of a file's name, or of a variant's
            parse_flaw(name.lower(), value)
            yield TypedFlaw(name.lower(), value.strip())


def _typed_flaws(typed: StoredOptions) -> Iterator[TypedFlaw]:
    for phrase in typed.phrases:
        yield from _flaws_in(phrase)
    for key, values in typed.axes:
        if key in FLAWS:
            yield from (TypedFlaw(key, text) for text in flaw_values(key, values))
        else:
            yield from _flaws_in(values)


def _chance_words(name: str, texts: list[str], played: int) -> str:
    exact, shown = f"{played / CERTAIN:.4g}", flaw_text(name, played)
    words = f"{name}={_joined(texts)} as {'one value, ' if len(texts) > 1 else ''}{exact}"
    return words if shown == exact or texts == [shown] else f"{words} (written {shown} in names)"


def _rounding_notes(typed: StoredOptions) -> Iterator[str]:
    alike: dict[tuple[str, int], list[str]] = defaultdict(list)
    for flaw in dict.fromkeys(_typed_flaws(typed)):
        alike[flaw.name, flaw.played].append(flaw.text)
    chances, memories = [], []
    for (name, played), texts in sorted(alike.items(), key=lambda group: -len(group[1])):  # the merged ones first
        if name == "memory":
            memories += [f"memory={text}" for text in texts if is_rounded(name, text)]
        elif any(is_rounded(name, text) for text in (*texts, flaw_text(name, played))):
            chances.append(_chance_words(name, texts, played))
    if chances:
        yield f"Chances are rounded to steps of 1/{CERTAIN}, so this plays {_listed(chances)}."
    if memories:
        yield f"A memory of over {LONGEST_MEMORY} cards is played as memory=all: {_listed(memories)}."


def _repeated_values(key: str, values: str) -> list[str]:
    if key in FLAWS:
        exact = (text for text in flaw_values(key, values) if not is_rounded(key, text))  # the others have their note
        listed = [flaw_text(key, parse_flaw(key, text)) for text in exact]
    elif key in (*PARTS, "corners"):
        listed = split_list(values)
    else:
        listed = [format_value(value) for piece in split_list(values) for value in values_of(key, piece)[1]]
    return [f"{key}={value}" for value, times in Counter(listed).items() if times > 1]


@functools.lru_cache(maxsize=64)
def _play_of(bot: Bot) -> Hashable:
    """Equal for bots that differ in nothing but their names, or in a memory that they do not use."""
    if isinstance(bot, PythonBot):  # its hash is of a whole file, so only its name tells its functions apart
        return bot
    flaws = bot.flaws if bot.remembers else replace(bot.flaws, memory=ALL)
    return replace(bot, name="", flaws=flaws)


def _games_of(variant: Variant) -> Hashable:
    mods = tuple((mod.code, mod.parameters) for mod in variant.mods)
    extras = tuple((card.points, card.tags) for card in variant.cards_as_played)
    cards = variant.deck.rows_json, extras  # quicker to hash than the cards
    return variant.rules, cards, tuple(map(_play_of, variant.bots)), mods


def _same_groups(keys_by_name: Iterable[tuple[str, Hashable]]) -> list[str]:
    groups = defaultdict(list)
    for name, key in keys_by_name:
        groups[key].append(name)
    return [_joined(names) for names in groups.values() if len(names) > 1]


def _is_misnamed(variant: Variant) -> bool:
    """Whether the name misleads, as when `--set miss=0.1` overrides the variant `bots=careful+miss=0.3`."""
    return any(
        all(getattr(bot.flaws, flaw.name) != flaw.played for bot in variant.bots) for flaw in _flaws_in(variant.name)
    )


def value_notes(manifest: Manifest, variants: Sequence[Variant]) -> Iterator[str]:
    """`variants` are those that the user set side by side, if any."""
    typed = StoredOptions.of(manifest)
    yield from _rounding_notes(typed)
    if repeated := [value for axis in typed.axes for value in _repeated_values(*axis)]:
        yield f"Listed more than once, and counted once: {_listed(repeated)}."
    if same := _same_groups((variant.name, _games_of(variant)) for variant in variants):
        yield f"These come to the same variant, and play the same games: {_listed(same)}."
    if misnamed := [f"{one.name} is played by {one.bot_names}" for one in variants if _is_misnamed(one)]:
        yield f"A setting for every seat overrides a bot's own option: {_listed(misnamed)}."


def bot_notes(bots: Sequence[tuple[str, Bot]]) -> Iterator[str]:
    """For a tournament's entrants or a ladder's rungs: each one's label, and the bot that took the seat."""
    if same := _same_groups((label, _play_of(bot)) for label, bot in bots):
        yield f"These come to the same bot: {_listed(same)}."
    renamed = [(label, bot) for label, bot in bots if label != bot.name and not label.startswith(f"{bot.name} #")]
    if renamed:
        played = [f"{label} plays as {bot.name}" for label, bot in renamed]
        yield f"A setting for every seat changes the bots: {_listed(played)}."
