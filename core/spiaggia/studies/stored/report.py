"""Stored studies as one HTML page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from spiaggia.errors import SpiaggiaError
from spiaggia.present.destination import whole_file
from spiaggia.present.html import Part, Report, SampleGame, ScoreRow, report_html
from spiaggia.present.templating import check_html_name, is_report
from spiaggia.story.phrases import counted
from spiaggia.story.rules_text import changes_in_words
from spiaggia.studies.comparison.measured import MeasuredVariant
from spiaggia.studies.comparison.result import VariantsResult
from spiaggia.studies.comparison.verdicts import goals, verdicts
from spiaggia.studies.stored.glossary import glossary
from spiaggia.studies.stored.replay import replay
from spiaggia.studies.stored.summary import Summary

_MOST_SCORED = 16  # of a study's variants


def _sample(summary: Summary) -> SampleGame | SpiaggiaError:
    try:
        played = replay(summary.reader, summary.kind.sample_set(summary.reader.manifest), 1)
    except SpiaggiaError as error:
        return error
    return SampleGame(played.story, played.variant_name if summary.kind.games_each else None)


def _variants(summary: Summary) -> Sequence[MeasuredVariant]:
    return summary.result.variants if isinstance(summary.result, VariantsResult) else ()


def _score_rows(name: str, summary: Summary, is_alone: bool) -> Iterator[ScoreRow]:
    variants = _variants(summary)
    for measured in variants[:_MOST_SCORED]:
        variant = measured.variant
        yield ScoreRow(
            name=name if len(variants) == 1 else measured.name if is_alone else f"{name}: {measured.name}",
            line_up=f"{variant.rules.players} players ({variant.bot_names}), {counted(measured.games, 'game')}",
            changes=list(changes_in_words(variant)),
            answers=[(answer.good, answer.short) for answer in verdicts(measured, summary.view).values()],
        )


def _report(studies: Mapping[str, Summary], title: str | None, notes: str) -> Report:
    first, parts = next(iter(studies.values())), []
    for name, summary in studies.items():
        manifest = summary.reader.manifest
        deck = manifest.game_sets[summary.kind.sample_set(manifest)].variant.deck
        rule_sets = {variant.name: list(changes_in_words(variant)) for variant in summary.result.scored_rules()}
        parts.append(Part(name, summary.page(), deck, is_scored=bool(_variants(summary)), rule_sets=rule_sets))
    rows = [row for name, summary in studies.items() for row in _score_rows(name, summary, len(studies) == 1)]
    variants = (variant for summary in studies.values() for variant in summary.reader.manifest.variants)
    return Report(
        title=title or (first.kind.title if len(studies) == 1 else "A balance report"),
        notes=notes,
        questions=goals([summary.view for summary in studies.values()]),
        scorecard=rows,
        unscored=sum(len(_variants(summary)) for summary in studies.values()) - len(rows),
        parts=parts,
        terms=glossary(parts, {bot.name for variant in variants for bot in variant.bots}),
        sample=_sample(first),
    )


def write_report(
    studies: Mapping[str, Summary], to: Path | None, overwrite: bool, title: str | None = None, notes: str = ""
) -> Path:
    """`studies` is keyed by name. An earlier report is replaced without `overwrite`, since it can be made again."""
    folder = next(iter(studies.values())).reader.path
    path = folder / "report.html" if to is None else to
    check_html_name(path, "A report", "For other formats, use spiaggia export.")
    with whole_file(folder, path, overwrite or is_report(path) or (to is None and not path.is_symlink())) as file:
        file.write(report_html(_report(studies, title, notes)).encode(errors="replace"))
    return path
