"""What a mod's source asks of `game`. The source is only parsed, so this is safe for a stored mod too."""

from __future__ import annotations

import ast
import functools
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from spiaggia.sheets.cells import words_in

ASKING = ("may", "choose_card", "choose_seat", "choose_slot")
# Only through these can a hook depend on what a seat does not know: a hidden card, a secret, or luck.
READING_CARDS = ("hand", "hand_card", "draw", "bury", "give", "bank", "wash")
PEEKING = (*READING_CARDS, "random", "secret", "deal_secret")
SCORING_CALLS = ("add_points", "bank", "steal")


class Calls(NamedTuple):
    names: frozenset[str]  # of every attribute, whether of `game` or not
    tags: tuple[str, ...]
    defined: frozenset[str]  # the names that its top level binds, among which are its hooks
    has_helper_before_turn: bool  # see `ModModule._hook_words`


def names_read(tree: ast.Module) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)}


def _named_texts(tree: ast.Module) -> Iterator[tuple[str, str]]:
    """The names that the top level gives to some text, and that nothing else binds."""
    bound = Counter(
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    )
    for statement in tree.body:
        match statement:
            case ast.Assign([ast.Name(name)], ast.Constant(str(text))) if bound[name] == 1:
                yield name, text


def _bound_names(node: ast.AST) -> Iterator[str]:
    """The names that are bound outside any function."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.FunctionDef):
            yield child.name
        elif isinstance(child, ast.Name) and isinstance(child.ctx, ast.Store):
            yield child.id
        else:
            yield from _bound_names(child)


def tag_questions(tree: ast.Module) -> Iterator[tuple[int, list[str]]]:
    """The line of each `has_tag`, and the words of its tag: none unless the source shows them."""
    texts = dict(_named_texts(tree))
    for node in ast.walk(tree):
        match node:
            case ast.Call(ast.Attribute(attr="has_tag"), given, named):
                values = [*given, *(one.value for one in named)]
                found = (one.value if isinstance(one, ast.Constant) else texts.get(ast.unparse(one)) for one in values)
                yield node.lineno, [word for text in found if isinstance(text, str) for word in words_in(text)]


@functools.lru_cache(maxsize=256)
def calls_in(source: str) -> Calls:
    try:
        tree = ast.parse(source)
    except (SyntaxError, ValueError):  # it was stored by a newer Python, and cannot be played here
        return Calls(frozenset(), (), frozenset(), False)
    names = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    if any(isinstance(node, ast.Name) and node.id == "getattr" for node in ast.walk(tree)):
        names |= {str(node.value) for node in ast.walk(tree) if isinstance(node, ast.Constant)}
    tags = sorted({word for _, words in tag_questions(tree) for word in words})
    defined = {node.name for node in tree.body if isinstance(node, ast.FunctionDef)}
    return Calls(
        frozenset(names), tuple(tags), frozenset(_bound_names(tree)), "before_turn" in names_read(tree) & defined
    )
