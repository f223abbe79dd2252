"""What a setting is, and how its value is read from text and written back."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.typed_text import key_form, unquote, whole_number

Value = int | bool | str | tuple[int, ...]

_TRUE = ("true", "yes", "on", "1", "vero", "si", "sì")
_FALSE = ("false", "no", "off", "0", "falso")


def format_value(value: object) -> str:
    """A setting's value as it is typed after `--set KEY=`."""
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple | list):
        return f"[{','.join(map(str, value))}]" if value else "none"
    return str(value)


def choose_words(text: str, first: bool) -> str:
    """Put the first or the second choice in place of each `[one|other]`."""
    return re.sub(r"\[(.*?)\|(.*?)]", r"\1" if first else r"\2", text)


class Words(NamedTuple):
    """A sentence that states a changed rule. `{}` stands for the value, and `[card|cards]` agrees with it."""

    english: str
    italian: str


IN_TEMPLATE = ""  # in place of the Italian, for a setting that the templates in story/rules/ already describe
_NO_WORDS = Words("", "")  # for flags and mods' parameters, which are parsed as settings are


@dataclass(frozen=True)
class Setting:
    """One setting. The type of its default gives its kind: a switch, a number, a choice or a list of numbers."""

    name: str
    default: Value
    help: str
    choices: tuple[str, ...] = ()
    low: int = 0  # the range of a number, of each number in a list, or of a choice's index
    high: int = 1
    words: Words = _NO_WORDS
    words_for: Mapping[Value, Words] = field(default_factory=dict, hash=False)  # values with sentences of their own
    idle: Callable[[Any], bool] = lambda rules: False  # whether these rules leave the setting no effect on any game
    scoring: bool = False  # it changes points or winners, and no rule of play
    guides_bots: bool = False  # it is a scoring setting that fast bots read, so it may change their moves
    lanes: bool = False  # the lanes engine plays every value
    tuned: bool = True  # `tune` may suggest a change
    first_steps: tuple[int, ...] = ()  # what `tune` tries from `low`, if not `low + 1`

    def sentence(self, value: Value, *, italian: bool = False) -> str:
        """State the rule for a value other than the default."""
        words = self.words_for.get(value, self.words)
        text = choose_words((italian and words.italian) or words.english, first=value == 1)
        return text.format(", ".join(map(str, value)) if isinstance(value, tuple) else value)

    def steps(self, value: Value) -> list[Value]:
        """The values that `tune` tries in place of this one."""
        if not self.tuned or isinstance(value, tuple):
            return []
        if isinstance(value, bool):
            return [not value]
        if isinstance(value, str):
            return [choice for choice in self.choices if choice != value]
        near = self.first_steps if self.first_steps and value == self.low else (value - 1, value + 1)
        return [number for number in near if self.low <= number <= self.high]

    @property
    def allowed(self) -> str:
        """The values that the setting takes, in words."""
        if isinstance(self.default, bool):
            return "true, false"
        if self.choices:
            return ", ".join(self.choices)
        span = f"{self.low}..{self.high}"
        return f"none, or {span} per player" if isinstance(self.default, tuple) else span

    def parse(self, raw: object) -> Value:
        """The value that a text or a native value stands for."""
        if isinstance(self.default, bool):
            return self._switch(raw)
        if self.choices:
            return self._choice(raw)
        return self._numbers(raw) if isinstance(self.default, tuple) else self._number(raw)

    def _switch(self, raw: object) -> bool:
        word = quoted(unquote(raw) if isinstance(raw, str) else raw)[1:-1].lower()
        if word not in _TRUE + _FALSE:
            hint = did_you_mean(word, ("true", "false"))
            raise InputError(f"{self.name} must be true or false, not {quoted(raw)}.{hint}")
        return word in _TRUE

    def _choice(self, raw: object) -> str:
        word = key_form(unquote(raw)) if isinstance(raw, str) else ""
        if word not in self.choices:
            hint = did_you_mean(word[:60], self.choices)
            raise InputError(f"{self.name} must be one of {self.allowed}, not {quoted(raw)}.{hint}")
        return word

    def _number(self, raw: object) -> int:
        number = whole_number(raw)
        if number is None or not self.low <= number <= self.high:
            raise InputError(f"{self.name} takes whole numbers from {self.low} to {self.high}, not {quoted(raw)}.")
        return number

    def _numbers(self, raw: object) -> tuple[int, ...]:
        if isinstance(raw, str):
            inside = unquote(raw).strip("[]() ").removesuffix(",")
            raw = [] if inside.lower() in ("", "none") else re.split(r"\s*[,;\s]\s*", inside)
        if raw is None:
            return ()
        if not isinstance(raw, list | tuple):
            raise InputError(f"{self.name} takes a list such as [0,1,2,3], or none, not {quoted(raw)}.")
        return tuple(self._number(item) for item in raw)
