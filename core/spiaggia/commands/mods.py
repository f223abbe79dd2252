"""`mod list`, `mod new` and `mod check`."""

from __future__ import annotations

import ast
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import TYPE_CHECKING

from spiaggia.commands import Printout
from spiaggia.errors import InputError
from spiaggia.game.deck import Deck
from spiaggia.mods.loading import load_mod, shipped_names
from spiaggia.present.text import columns, wrapped
from spiaggia.sheets.text import write_new
from spiaggia.store.shell import shell_line
from spiaggia.story.phrases import counted, option_name
from spiaggia.variants.blind_bots import blind_findings
from spiaggia.variants.mismatches import blind_warning, mod_warnings

if TYPE_CHECKING:
    from spiaggia.engine.mods.answer_counts import CountedQuestion

_GAMES, _MOST_ANSWERS = 1000, 8


def shipped() -> Printout:
    mods = [load_mod(name) for name in shipped_names()]

    def lines() -> Iterator[str]:
        for mod in mods:
            yield " ".join([mod.name, *(f"(--set {key}={value})" for key, value in mod.settings.items())])
            yield wrapped(mod.rule, "    ")
        yield from ("", "Play one with --mod NAME, or copy it: spiaggia mod new mine.py --from NAME")

    listed = [{"name": mod.name, "rule": mod.rule, "parameters": dict(mod.parameters)} for mod in mods]
    return Printout(lines, lambda: {"mods": listed})


def _copy_of(model: str) -> str:
    """A mod's source. If a shipped mod has a newer description beside it, that replaces the docstring."""
    mod = load_mod(model)
    docstring = (ast.get_docstring(ast.parse(mod.source)) or "").strip()
    return mod.source.replace(docstring, mod.meaning, 1)


def new(file: Path | None, model: str | None) -> Printout:
    text = _copy_of(model) if model else (files("spiaggia.mods") / "template.txt").read_text(encoding="utf-8")
    if file is None:
        return Printout(text.splitlines)
    if file.suffix.lower() not in ("", ".py"):
        raise InputError(f"A mod is a Python file, so end '{file}' in .py.")
    file = file.with_suffix(".py")
    write_new(file, text.encode())
    next_step = shell_line(["spiaggia", "mod", "check", str(file)])
    return Printout(lambda: [f"Wrote {file}. Edit it, then run: {next_step}"])


def _by_answer(kind: str, answers: Counter[int]) -> dict[str, int]:
    if kind == "may":
        return {"yes": answers[1], "no": answers[0]}
    return {str(answer): answers[answer] for answer in sorted(answers)}


def _answer_lines(questions: Sequence[CountedQuestion], deck: Deck) -> Iterator[str]:
    """A question's commonest answers. For yes or no, both are shown."""
    rows = []
    for line, kind, words, answers in questions:
        asked = answers.total()
        shown = [1, 0] if kind == "may" else [answer for answer, _ in answers.most_common(_MOST_ANSWERS)]
        counts = [(option_name(deck, kind, answer), answers[answer]) for answer in shown]
        if rest := answers.keys() - set(shown):
            counts.append((counted(len(rest), "other"), sum(answers[answer] for answer in rest)))
        labels = [f"Line {line}: {words}", *[""] * len(counts)]
        rows += [
            (label, name, f"{times:,}", f"{times / asked:.0%}")
            for label, (name, times) in zip(labels, counts, strict=False)
        ]
    if rows:
        yield from (*columns(("Question", "Answer", "Taken", "Share"), rows, "llrr"), "")


def check(reference: str, given: Mapping[str, object]) -> Printout:
    from spiaggia.engine.dealer import Dealer
    from spiaggia.engine.mods.answer_counts import count_answers
    from spiaggia.engine.mods.python_check import compare_with_python
    from spiaggia.engine.output.round_arrays import BLIND
    from spiaggia.engine.support import Engine
    from spiaggia.mods.loading import module_of
    from spiaggia.options.options import Options

    options = Options.read({**given, "mods": [reference]})
    variant, games = options.baseline().variant("check"), options.games or _GAMES
    if len(variant.mods) != 1 or variant.uses_python:
        raise InputError("Check one mod at a time, with built-in bots.")
    (mod,), began = variant.mods, time.perf_counter()
    dealer = Dealer(variant, options.seed, Engine.SCALAR)
    seconds = time.perf_counter() - began
    plain, changed, blind = Dealer(replace(variant, mods=()), dealer.seed, Engine.SCALAR), 0, 0
    for first in range(0, games, _GAMES):
        ours, theirs = (one.play(first, min(_GAMES, games - first)) for one in (dealer, plain))
        blind += int(ours.rounds.modded[:, BLIND].sum())
        changed += int(
            ((ours.scores != theirs.scores) | (ours.rounds.counts != theirs.rounds.counts)).any(axis=(0, 1)).sum()
        )
    sample, questions = compare_with_python(variant, dealer.seed, games), count_answers(variant, dealer.seed, games)
    calls, effects = (dealer.setups[0][field][0].tolist() for field in ("hook_calls", "hook_effects"))
    hooks = {hook.word: {"calls": calls[hook], "effects": effects[hook]} for hook in module_of(mod).hooks}

    def lines() -> Iterator[str]:
        yield wrapped(f"The mod {mod.name} compiled in {seconds:.1f} s. {mod.rule}")
        yield from (f"--set {key}={value}" for key, value in mod.settings.items())
        rows = [(name, f"{its['calls']:,}", f"{its['effects']:,}") for name, its in hooks.items()]
        yield from ("", *columns(("Hook", "Fired", "Had an effect"), rows, "lrr"), "")
        yield from _answer_lines(questions, variant.deck)
        yield wrapped(f"It changed {changed:,} of {games:,} games, with {variant.bot_names} bots.")
        yield wrapped(
            f"Run as plain Python, it did the same in {counted(sample.calls, 'call')} of its hooks, "
            f"from {counted(sample.games, 'game')}."
        )
        yield from map(wrapped, blind_bots)
        if {"fits", "allows"} & hooks.keys():
            yield wrapped(
                "fits and allows are counted once for each position, in which they are asked about every move."
            )

    warnings = [f"Warning: {name} never fired." for name, its in hooks.items() if not its["calls"]]
    warnings += [] if changed else ["Warning: the mod changed no game's turns or scores."]
    warnings += ["Warning: no question was ever asked."] if variant.asks and not questions else []
    warnings += [f"Warning: {blind_warning(blind)}"] if blind else []
    warnings += [f"Warning: {warning}" for warning in mod_warnings([variant])]
    blind_bots = list(blind_findings([variant]).values())
    document = {
        "name": mod.name,
        "parameters": dict(mod.parameters),
        "games": games,
        "changed": changed,
        "hooks": hooks,
        "questions": [
            {
                "line": line,
                "kind": kind,
                "question": words,
                "asked": answers.total(),
                "answers": _by_answer(kind, answers),
            }
            for line, kind, words, answers in questions
        ],
        "same_as_python": sample._asdict(),
        "findings": blind_bots,
    }
    return Printout(lines, lambda: document, warnings, warnings)
