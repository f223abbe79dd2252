"""Why a mod does not compile: the line and what to do, instead of Numba's long message."""

from __future__ import annotations

import ast
import re

from spiaggia.engine.jit.guards.containers import CANNOT_WRITE
from spiaggia.engine.jit.guards.operation import CLOSING, OPENING
from spiaggia.engine.mods.game_type import NAMES, TAG_ADVICE
from spiaggia.errors import did_you_mean
from spiaggia.mods.calls import tag_questions
from spiaggia.mods.mod import MAX_TAGS
from spiaggia.mods.module import ModModule
from spiaggia.mods.refusals import Refusal

_ADVICE = "Compiled code can use numbers, lists, if, for and while, `game`, and the mod's other functions."
# What Numba says, and what to say instead.
_KNOWN = {
    r"name '(\w+)' is not defined": r"'\1' is not defined. Define it, or correct its spelling.",
    r"Untyped global name '(\w+)'": (
        r"compiled code cannot use '\1'. Use numbers and lists, game.parameters.NAME for a parameter, and game.memo "
        "for what changes."
    ),
    r"(set|del)item\((readonly array|UniTuple|Tuple)": CANNOT_WRITE,
    r"'(append|extend|insert|pop|remove|sort|reverse|clear)' of type (Uni)?Tuple": CANNOT_WRITE,
    r"getitem\((Uni)?Tuple\(.*, slice|eq\(.*(Tuple.*list|list.*Tuple)": (
        "this is a tuple, or a list from the top of the file under another name. Copy it first, with list()."
    ),
    r"Exception matching is limited": "compiled code cannot tell errors apart. Write: except Exception:",
    r"getitem\(Tuple\(": "this list's items are not all alike. Give them one kind, and rows one length.",
    r"reflected \w+\(.* assigned to variable '(\w+)'": r"compiled code cannot use '\1'. Make it a list.",
    r">>> \w+\(.*BoundFunction\(.*?'(\w+)'\) for game": r"game.\1 is a function. Call it, with brackets.",
    r"Variable '(\w+)' is not defined": r"'\1' is read before it is set. Give it a value at the top of the function.",
    r"encountered: null\(\)": "a name in this inner function may have no value. Give it one at the function's top.",
    r"'NoneType' object has no attribute 'args'": (
        "this function uses +=, /= or the like on an array that cannot be changed here, or would put fractions in an "
        "array of whole numbers. Change one item at a time."
    ),
    r"STORE_GLOBAL": "a hook cannot change a global. Keep what changes in game.memo.",
    r"IMPORT_NAME": "a hook cannot import. Move the import to the top of the file.",
    r"Invalid use of int64 with parameters": "that is a number, not a function. Leave out the brackets.",
    r"Can't unify return type|Cannot unify": f"one name or result has values of different kinds. {_ADVICE}",
    r"missing a required argument: '(\w+)'": r"this call lacks its argument '\1'. Add it.",
    r"too many positional arguments": "this call has too many arguments. docs/mods.md lists each function's.",
}


def check_names(module: ModModule) -> None:
    """Refuse misspelt or misused attributes of `game`, for which Numba's messages give no hint."""
    games = {"game", *(hook.python.__code__.co_varnames[0] for hook in module.hooks.values())}
    parameters, tags = [name for name, _ in module.parameters], set()
    for line, words in tag_questions(module.tree):
        tags.update(words)
        if len(words) != 1 or len(tags) > MAX_TAGS:
            raise Refusal(
                line, TAG_ADVICE if len(words) != 1 else f"a mod asks for up to {MAX_TAGS} tags. Split it in two."
            )
    for node in ast.walk(module.tree):
        if isinstance(node, ast.Attribute):
            owner, name = ast.unparse(node.value), node.attr
            if owner in games and name not in NAMES:
                hint = did_you_mean(name, NAMES) or " `spiaggia mod new` lists what it has."
                raise Refusal(node.lineno, f"game has no '{name}'.{hint}")
            if owner.removesuffix(".parameters") in games and isinstance(node.ctx, ast.Store):
                problem = f"a hook cannot assign to {ast.unparse(node)}. Use an action, or keep a number in game.memo."
                raise Refusal(node.lineno, problem)
            if owner.removesuffix(".parameters") in games - {owner} and name not in parameters:
                hint = did_you_mean(name, parameters) or f' Declare it, as in PARAMETERS = {{"{name}": 1}}.'
                raise Refusal(node.lineno, f"there is no parameter '{name}'.{hint}")
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Attribute):
            problem = f"{ast.unparse(node)} does nothing. To call it, add brackets: {ast.unparse(node)}()"
            raise Refusal(node.lineno, problem)


def compile_failure(module: ModModule, error: Exception, hook_line: int) -> Refusal:
    text, file = re.sub(r"\x1b\[[0-9;]*m", "", str(error)), re.escape(module.file.replace("\\", "/").rpartition("/")[2])
    place = re.search(rf'{file}(?:", line | \()(\d+)', text)
    name = re.search(r"name '(\w+)'", text)
    line = int(place[1]) if place else (name and module.line_of(name[1])) or hook_line
    if ours := re.search(rf"{OPENING}(\d*):(.*?){CLOSING}", text):
        return Refusal(int(ours[1] or line), ours[2])
    for pattern, words in _KNOWN.items():
        if found := re.search(pattern, text):
            return Refusal(line, found.expand(words))
    for node in ast.walk(module.tree):
        if isinstance(node, ast.NamedExpr) and "Type of variable" in text:
            return Refusal(node.lineno, "compiled code cannot use := here. Assign the name on a line of its own.")
        if isinstance(node, ast.Delete) and isinstance(error, AssertionError):
            return Refusal(node.lineno, "compiled code cannot use del here. Use .pop().")
    lines = (one.strip(" >") for one in text.splitlines() if not one.startswith("Failed in"))
    cause = next((one for one in lines if one and not one.startswith("No implementation")), type(error).__name__)
    return Refusal(line, f"this cannot be compiled ({cause[:100].rstrip(':.')}). {_ADVICE}")
