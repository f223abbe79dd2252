"""The classes of `game.py` as a type that Numba knows: three pointers and the mod's number, passed by value."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable
from typing import Any, ClassVar

from numba import types
from numba.extending import make_attribute_wrapper, models, overload_attribute, overload_method, register_model

from spiaggia.engine.jit.compiling import INLINED
from spiaggia.engine.jit.guards.operation import compile_error
from spiaggia.engine.jit.structs import NamedIntegers, row_viewer
from spiaggia.engine.mods.asking import Asking
from spiaggia.engine.mods.faults import Impossible
from spiaggia.engine.mods.game import Actions, Facts, Luck
from spiaggia.engine.scalar.hooks import HOOK_SIGNATURE
from spiaggia.engine.scalar.questions import WORDINGS
from spiaggia.engine.setup import name_code
from spiaggia.sheets.cells import tidy, words_in

TAG_ADVICE = 'game.has_tag takes a card and then one word in quotes, as in game.has_tag(card, "jellyfish").'
WITH_TEXT = ("series_named", "figure_named", "has_tag", "may")  # these take words in quotes
NAMES = [*(name for name in dir(Asking) if name[0] != "_"), "parameters", "memo", *WITH_TEXT]


class GameType(types.Type):
    """`interface` is the class that says what the hook may do."""

    fields: ClassVar = dict(zip(("setup", "at", "log", "mod"), HOOK_SIGNATURE.args, strict=False))

    def __init__(self, interface: type[Facts], parameters: tuple[str, ...], tags: tuple[str, ...]) -> None:
        self.interface, self.parameters, self.tags = interface, parameters, tags
        super().__init__(name=f"game[{interface.__name__}, {', '.join(parameters)}; {' '.join(tags)}]")


register_model(GameType)(lambda manager, kind: models.StructModel(manager, kind, list(kind.fields.items())))
for _field in GameType.fields:
    make_attribute_wrapper(GameType, _field, f"_{_field}")


def _check_allowed(game: GameType, interface: type, name: str) -> None:
    if not issubclass(game.interface, interface):
        hooks = "before_turn, an after_ hook or score" if interface is Luck else "before_turn or an after_ hook"
        raise compile_error(f"this hook only answers, so it cannot call game.{name}. Call it from {hooks}.")


def _check_numbers(name: str, *kinds: Any) -> None:
    if not all(isinstance(kind, types.Integer) for kind in kinds):
        raise compile_error(f"game.{name} takes whole numbers. Divide with //, or use int().")


def _check_options(name: str, kind: Any) -> None:
    items = kind.iterator_type.yield_type if isinstance(kind, types.IterableType) else None
    if not isinstance(items, types.Integer) and items != types.undefined:  # as for a list that is filled later
        raise compile_error(f"game.{name} takes the seat to ask, and then a list of whole numbers to choose from.")


def _add_method(interface: type, name: str, method: Callable[..., Any]) -> None:
    @functools.wraps(method)
    def choose(game: GameType, *arguments: Any, **named: Any) -> Callable[..., Any]:
        _check_allowed(game, interface, name)
        for argument, kind in inspect.signature(method).bind(game, *arguments, **named).arguments.items():
            if argument in ("cards", "seats", "slots"):
                _check_options(name, kind)
            elif argument not in ("self", "_line"):
                _check_numbers(name.strip("_").removesuffix("_as_set"), kind)
        return method

    overload_method(GameType, name, jit_options=INLINED)(choose)


def _add_attribute(name: str, getter: Callable[..., Any]) -> None:
    overload_attribute(GameType, name, jit_options=INLINED)(functools.wraps(getter)(lambda game: getter))


for _interface in (Facts, Luck, Actions, Asking):
    for _name, _member in vars(_interface).items():
        if isinstance(_member, property) and _member.fget:
            _add_attribute(_name, _member.fget)
        elif callable(_member) and not _name.startswith("__"):
            _add_method(_interface, _name, _member)


def _add_naming(what: str) -> None:
    def choose(game, name):  # type: ignore[no-untyped-def]  # Numba needs the signature of `named`
        if not isinstance(name, types.StringLiteral):
            raise compile_error(f"game.{what}_named takes a name in quotes.")
        code, is_series = name_code(tidy(name.literal_value)), what == "series"
        exact, spelled = name_code(name.literal_value), name.literal_value.replace("{", "{{").replace("}", "}}")
        fault = f"the deck has no {what} '{spelled}'; `spiaggia deck show` lists them"

        def named(game, name):  # type: ignore[no-untyped-def]
            for wanted in (exact, code):
                found = game._series_coded(wanted) if is_series else game._figure_coded(wanted)
                if found >= 0:
                    return found
            raise Impossible(fault)

        return named

    overload_method(GameType, f"{what}_named", prefer_literal=True, jit_options=INLINED)(choose)


_add_naming("series")
_add_naming("figure")


@overload_method(GameType, "has_tag", prefer_literal=True, jit_options=INLINED)
def _has_tag(game, card, name):  # type: ignore[no-untyped-def]
    _check_numbers("has_tag", card)
    words = words_in(name.literal_value) if isinstance(name, types.StringLiteral) else []
    if len(words) != 1 or words[0] not in game.tags:
        raise compile_error(TAG_ADVICE)
    tag = game.tags.index(words[0])
    return lambda game, card, name: game._has_tag_numbered(card, tag)


@overload_method(GameType, "may", prefer_literal=True, jit_options=INLINED)
def _may(game, seat, words, _line=0):  # type: ignore[no-untyped-def]
    _check_allowed(game, Asking, "may")
    if not isinstance(words, types.StringLiteral):
        raise compile_error('game.may takes a seat and then fixed words in quotes: game.may(seat, "draw a card").')
    _check_numbers("may", seat)
    code = name_code(words.literal_value) >> 25  # of 31 bits
    WORDINGS[code] = words.literal_value
    return lambda game, seat, words, _line=0: game._may_coded(seat, code, _line)


@overload_attribute(GameType, "parameters", jit_options=INLINED)
def _parameters(game):  # type: ignore[no-untyped-def]
    view = row_viewer("parameters", NamedIntegers(game.parameters))
    return lambda game: view(game._setup, game._mod)


@overload_attribute(GameType, "memo", jit_options=INLINED)
def _memo(game):  # type: ignore[no-untyped-def]
    view = row_viewer("memos", types.Array(types.int64, 1, "C", readonly=game.interface is Facts))
    return lambda game: view(game._at, game._mod)
