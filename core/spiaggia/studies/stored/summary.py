"""A stored study's summary: its result, with the heading, warnings and notes that every kind has."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from spiaggia.bots.flaws import named_players, players_as_bots
from spiaggia.engine.support import lanes_obstacle
from spiaggia.execute.same_mods import unchecked_mod_notes
from spiaggia.game.deck import default_deck
from spiaggia.game.rules import format_value
from spiaggia.json_types import Json
from spiaggia.mods.mod import parameters_of
from spiaggia.present.blocks import Advised, Brief, Page
from spiaggia.store.manifest import View
from spiaggia.store.reader import StudyReader
from spiaggia.store.shell import how_to_mend
from spiaggia.story.phrases import counted, joined, numbers_in_words
from spiaggia.studies.analysis.own_metrics import own_metric_notes
from spiaggia.studies.common.as_played import value_notes
from spiaggia.studies.common.blind_answers import blind_answer_warnings
from spiaggia.studies.common.kind import StudyKind
from spiaggia.studies.common.miscounted import miscount_warnings
from spiaggia.studies.common.precision import Stop
from spiaggia.studies.common.result import Result
from spiaggia.studies.kinds import kind_named
from spiaggia.variants.mismatches import mod_warnings, stand_in_notes


@dataclass(frozen=True)
class Summary:
    reader: StudyReader
    kind: StudyKind
    view: View
    result: Result

    @classmethod
    def read(cls, reader: StudyReader, view: View) -> Summary:
        kind = kind_named(reader.manifest.kind)
        return cls(reader, kind, view, kind.read_result(reader, view))

    def findings(self) -> list[str]:
        return [*self.result.findings(), *self._blind_findings] if self.result.games else []

    @cached_property
    def _blind_findings(self) -> list[str]:
        manifest = self.reader.manifest
        return list(self.result.blind_findings(self.kind.named_variants(manifest) or manifest.variants))

    def warnings(self) -> Iterator[str]:
        reader, manifest = self.reader, self.reader.manifest
        if not manifest.finished:
            may_want_more = manifest.precision or self.kind.is_open_ended(manifest) or not self.kind.extends
            so_far = " so far" if may_want_more else ""
            yield (
                f"Unfinished: {reader.games_stored:,} of the {manifest.games_wanted:,} games wanted{so_far} are "
                "stored, and any figures rest on those alone. Run the same command again to carry on."
            )
        if reader.faults:
            first, *others = reader.faults
            more = f", and {counted(len(others), 'more fault')}" if others else ""
            advice = "Put its own manifest.json back." if reader.doubts_manifest else how_to_mend(reader.path)
            yield f"Damaged: {first.message}{more}. The figures use only tallies that passed their checks. {advice}"
        yield from miscount_warnings(reader, self.kind.deciding_metrics(manifest))
        yield from mod_warnings(manifest.variants)
        yield from blind_answer_warnings(reader)

    @cached_property
    def _brief_notes(self) -> list[str]:
        return list(self._find_brief_notes())

    def _find_brief_notes(self) -> Iterator[str]:
        manifest = self.reader.manifest
        variants = manifest.variants
        if manifest.precision and manifest.finished:
            yield Stop(**manifest.outcome).note(manifest.precision, manifest.games)
        if self.result.games:
            yield from self.result.notes()
        yield from value_notes(manifest, self.kind.named_variants(manifest))
        yield from own_metric_notes(manifest)
        for mod in {(mod.name, mod.code): mod for variant in reversed(variants) for mod in variant.mods}.values():
            if mod.rule:
                yield f"The mod {mod.name}: {mod.rule}"
        yield from stand_in_notes(variants)
        yield from unchecked_mod_notes(manifest)

    def notes(self) -> Iterator[str]:
        yield from self._brief_notes
        if obstacle := next(filter(None, map(lanes_obstacle, self.reader.manifest.variants)), None):
            yield Advised("", f"The lanes engine cannot {obstacle}, so the slower scalar engine played those games.")
        yield from self.caveats

    @cached_property
    def caveats(self) -> list[str]:
        return list(self._find_caveats())

    def _find_caveats(self) -> Iterator[str]:
        """The ways in which these games may differ from those that people play with the real deck."""
        manifest = self.reader.manifest
        if named := named_players([bot.name for variant in manifest.variants for bot in set(variant.bots)]):
            yield Advised(
                f"The mistakes of {joined(named)} players are assumed, not measured from people.",
                f"As bots: {players_as_bots(named)}.",
            )
        given = [variant.deck for variant in self.kind.named_variants(manifest) or manifest.variants]
        for deck in dict.fromkeys(deck for deck in given if deck.drawn):
            yield Advised(
                f"The deck {deck.name} is partly known: {deck.known_words()}, and the rest were drawn from the seed.",
                "--decks N shows how much the findings depend on them.",
            )
        if any(deck.reconstructed and not deck.drawn for deck in given):
            advice = "If you own the box, type your cards in and give them with --deck."
            yield Advised(
                "The deck is reconstructed: the rulebook lists neither the corners nor the photos, and the results "
                "depend on them.",
                advice if all(deck.reconstructed and not deck.drawn for deck in given) else "",
            )

    def heading(self, *, in_full: bool) -> str:
        """What was played, in one line. Only the full one names the engine, or the built-in deck."""
        manifest, games = self.reader.manifest, self.result.games
        variant, rules = manifest.first_variant, manifest.first_variant.rules
        each = f" a {self.kind.games_each}" if self.kind.games_each else ""
        parts = [counted(games, "game") + each if games else "No results yet"]
        tables = self.kind.named_variants(manifest) if self.kind.players_vary else [variant]
        parts.append(f"{numbers_in_words(sorted({one.rules.players for one in tables}))} players")
        parts += [counted(rules.rounds, "round")] if len({one.rules.rounds for one in tables}) == 1 else []
        changes = rules.differences().items()
        parts += [f"{name}={format_value(value)}" for name, value in changes if name not in ("players", "rounds")]
        parts += [f"mod {mod.name}" for mod in variant.mods]
        parts += [f"{key}={value}" for key, value in parameters_of(variant.mods).items()]
        if not self.kind.seats_vary:
            parts.append(f"bots {variant.bot_names}")
        if in_full or variant.deck != default_deck():
            parts.append(f"deck {variant.deck.name}")
        parts.append(f"seed {manifest.seed}")
        if in_full and self.reader.engines:
            parts.append(f"{self.reader.engines} engine")
        return ", ".join(parts)

    def brief(self) -> Brief:
        result = self.result
        return Brief(
            heading=self.heading(in_full=False),
            findings=[*result.brief_findings(), *self._blind_findings] if result.games else [],
            listings=list(result.brief_listings()) if result.games else [],
            notes=[*self._brief_notes, *(Advised.of(caveat).statement for caveat in self.caveats)],
        )

    def page(self) -> Page:
        result, path = self.result, self.reader.path
        return Page(
            title=self.kind.title,
            heading=self.heading(in_full=True),
            brief=self.brief(),
            warnings=list(self.warnings()),
            scorecard=result.scorecard() if result.games else None,
            findings=self.findings(),
            charts=list(result.charts()) if result.games else [],
            listings=list(result.listings()) if result.games else [],
            notes=list(self.notes()),
            command=self.reader.manifest.command,
            whereabouts=[f"Stored in {path}", *result.next_steps(path)],
            card_facts=result.card_facts(),
            caveats=self.caveats,
        )

    def to_json(self) -> Json:
        reader, manifest, variant = self.reader, self.reader.manifest, self.reader.manifest.first_variant
        deck = variant.deck
        return {
            "kind": manifest.kind,
            "games": self.result.games,
            "engine": reader.engines,
            "seed": manifest.seed,
            "rules": variant.rules.to_dict(),
            "deck": {
                "name": deck.name,
                "reconstructed": deck.reconstructed,
                "cards": len(deck.cards),
                "drawn_cells": len(deck.drawn),
            },
            "bots": [bot.name for bot in variant.bots],
            "mods": {mod.name: dict(mod.parameters) for mod in variant.mods},
            "own_metrics": {
                name: {
                    "definition": own.definition,
                    "games": min((one.games for one in own.by_set.values()), default=0),
                }
                for name, own in manifest.own_metrics.items()
            },
            "seconds_per_move": self.view.seconds_per_move,
            "precision": manifest.precision and {"wanted": manifest.precision, **manifest.outcome},
            "finished": manifest.finished,
            "games_stored": reader.games_stored,
            "games_wanted": manifest.games_wanted,
            "damage": [fault.message for fault in reader.faults],
            "command": manifest.command,
            "warnings": list(self.warnings()),
            "notes": list(map(str, self.notes())),
            "findings": list(map(str, self.findings())),
            **self.result.to_json(),
            "folder": str(reader.path),
        }
