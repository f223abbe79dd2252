"""The mistakes that a built-in bot can be told to make: `careful+miss=0.2+slip=0.1+memory=8`."""

from __future__ import annotations

import math
import re
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation

from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.game.notation import split_list
from spiaggia.typed_text import unquote, whole_number

FLAWS = ("miss", "slip", "memory")
CERTAIN = 256  # chances are stored in 256ths
LONGEST_MEMORY, ALL = 60, 255  # a longer memory counts as ALL
AWARE, ADAPTED = "+aware", "+adapted"  # in a bot's name; only --adapt gives the second
_BARE_OPTION = re.compile(r"(.+?)\s*\+\s*(\w+)\s*")
_OPTION = re.compile(r"(.+?)\s*\+\s*(\w+)\s*=\s*([^+=:/\\]*)")

# The named players, weakest first. Nobody has measured people at this game, so the values are assumed.
PLAYERS = {
    "child": "greedy+miss=0.3+slip=0.3",
    "casual": "careful+miss=0.1+slip=0.1+memory=0",
    "sharp": "careful+miss=0.02+slip=0.02+memory=24",
}


@dataclass(frozen=True)
class Flaws:
    miss: int = 0
    slip: int = 0
    memory: int = ALL

    def to_json(self) -> dict[str, int]:
        """The flaws that are not at their defaults."""
        return {name: getattr(self, name) for name in FLAWS if getattr(self, name) != getattr(Flaws, name)}


def _chance(raw: object) -> float:
    """Read `0.2` or `20%`. Anything else gives NaN."""
    text = unquote(str(raw))
    try:
        return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        return math.nan


def parse_flaw(name: str, raw: object) -> int:
    if name == "memory":
        cards = ALL if unquote(str(raw)).lower() == "all" else whole_number(raw)
        if cards is None or cards < 0:
            raise InputError(f"memory must be a number of cards, or all, not {quoted(raw)}.")
        return cards if cards <= LONGEST_MEMORY else ALL
    chance = _chance(raw)
    if not 0 <= chance <= 1:
        raise InputError(f"{name} must be a chance from 0 to 1, such as 0.2 or 20%, not {quoted(raw)}.")
    return round(chance * CERTAIN)


def is_rounded(name: str, text: str) -> bool:
    """Whether a valid value is rounded before it is played."""
    if name == "memory":
        return (whole_number(text) or 0) > LONGEST_MEMORY
    return _chance(text) * CERTAIN != parse_flaw(name, text)


def flaw_text(name: str, value: int) -> str:
    """The shortest text that `parse_flaw` reads as this value."""
    if name == "memory":
        return "all" if value == ALL else str(value)
    return next(
        text for digits in (1, 2, 3) if parse_flaw(name, text := f"{round(value / CERTAIN, digits):g}") == value
    )


def flaw_values(name: str, text: str) -> list[str]:
    """A sweep's values, not yet rounded, from `0,0.1` or a range such as `0..0.3..0.1`."""
    values = []
    for piece in split_list(text):
        if ".." not in piece:
            values.append(piece)
            continue
        try:
            first, last, step = [*map(Decimal, piece.split("..")), Decimal(1 if name == "memory" else "0.1")][:3]
            steps = int((last - first) / step) if step > 0 else -1
        except (InvalidOperation, ValueError, OverflowError):
            steps = -1
        if not 0 <= steps <= CERTAIN:
            raise InputError(f"Cannot read the range {quoted(piece)}. Write LOW..HIGH..STEP, as in 0..0.3..0.1.")
        values += [str(first + number * step) for number in range(steps + 1)]
    return values


def _wrong_option(name: str) -> InputError:
    if name in ("adapt", "adapted"):
        return InputError(f"A bot cannot be given +{name}. Add --adapt to run, compare or audit.")
    hint = did_you_mean(name[:60], {*FLAWS, "aware"} - {name}) if name not in (*FLAWS, "aware") else ""
    advice = hint or " Give each of +miss=, +slip=, +memory= and +aware once at most, the last with no value."
    return InputError(f"A bot cannot have the option {quoted(name)} here.{advice}")


def split_options(text: str) -> tuple[str, dict[str, int], bool]:
    """Split a bot's name from its flaws and `+aware`. A plus in a file's name does not start an option."""
    found: dict[str, int] = {}
    aware = False
    while True:
        if (match := _OPTION.fullmatch(text)) and not match[3].lower().endswith(".toml"):
            text, name = match[1], match[2].lower()
            if name not in FLAWS or name in found:
                raise _wrong_option(name)
            found[name] = parse_flaw(name, match[3])
        elif (match := _BARE_OPTION.fullmatch(text)) and not _is_in_a_file_name(match[1], match[2]):
            if match[2].lower() != "aware" or aware:
                raise _wrong_option(match[2].lower())
            text, aware = match[1], True
        else:
            return text, found, aware


def _is_in_a_file_name(before: str, word: str) -> bool:
    """As in `careful:mine+yours`, a weights file with no suffix."""
    return word.lower() != "aware" and before.lower().startswith("careful:") and ".toml" not in before.lower()


def named_players(bot_names: list[str]) -> list[str]:
    kinds = {bot.partition("+")[0] for bot in bot_names}
    return [name for name in PLAYERS if name in kinds]


def players_as_bots(named: list[str]) -> str:
    """As in `child is greedy+miss=0.3+slip=0.3`."""
    return "; ".join(f"{name} is {PLAYERS[name]}" for name in named)


def assumed_note(bot_names: list[str]) -> str:
    """The note on the named players among these bots, or nothing if there are none."""
    named = named_players(bot_names)
    return (
        f"The named players' values are assumed, not measured from people: {players_as_bots(named)}." if named else ""
    )
