"""The manifest: all that is needed to play a study's games again. `manifest_file.py` reads and writes it."""

from __future__ import annotations

import functools
import hashlib
import json
import operator
import platform
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from importlib.metadata import version

from spiaggia.bots.bot import Bot
from spiaggia.errors import InputError, did_you_mean, quoted
from spiaggia.game.settings import format_value
from spiaggia.json_types import Json
from spiaggia.measure.columns import StoredTable
from spiaggia.mods.mod import Mod
from spiaggia.stats.own_sums import OwnSums
from spiaggia.store.game_set import GameSet
from spiaggia.store.keep import Keep
from spiaggia.variants.variant import RULES_VERSION, Variant
from spiaggia.version import VERSION

_KEPT = {Keep.ROUNDS: (StoredTable.GAMES, StoredTable.ROUNDS), Keep.GAMES: (StoredTable.GAMES,), Keep.NONE: ()}
_THINNING, _FEWEST_THINNED = 100, 100


@dataclass(frozen=True)
class View:
    """How results are read. It changes no game."""

    tolerance: float = 1.0
    seconds_per_move: float = 5.0
    rank: str | None = None  # the metric that orders a sweep
    highest_first: bool = False


@dataclass(frozen=True)
class OwnMetric:
    """A user's metric. Its values are stored, so that reading a folder never runs its `definition`."""

    definition: str
    by_set: Mapping[int, OwnSums] = field(default_factory=dict)


def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("numba", "pyarrow")}
    return {"python": platform.python_version(), "spiaggia": VERSION, **libraries}


@dataclass(frozen=True)
class Manifest:
    """`design` and `outcome` are JSON that only the kind of study reads: how its sets relate, and what it chose."""

    kind: str
    seed: int
    games: int  # for each set: as asked, or as far as --precision has got
    keep: Keep
    shard_games: int
    game_sets: tuple[GameSet, ...]
    columns: Mapping[StoredTable, tuple[str, ...]]  # fixed when the folder is begun, so that all its files agree
    precision: float | None = None
    command: str = ""
    design: Json = field(default_factory=dict)
    view: View = field(default_factory=View)
    outcome: Json = field(default_factory=dict)
    finished: bool = False
    finished_games: int = 0  # `games` when it was last finished
    identity: str = ""  # a hash of the study as it was begun, without its number of games
    inputs: Mapping[str, str] = field(default_factory=dict)  # the study file and the copies that it names
    own_metrics: Mapping[str, OwnMetric] = field(default_factory=dict)
    training: Json = field(default_factory=dict)  # how far each training has got; see studies/training/coach.py
    rules_version: int = RULES_VERSION
    versions: Mapping[str, str] = field(default_factory=_versions)

    @property
    def first_variant(self) -> Variant:
        return self.game_sets[0].variant

    @property
    def variants(self) -> list[Variant]:
        return [game_set.variant for game_set in self.game_sets]

    @property
    def own_sets(self) -> list[int]:
        """The numbers of the sets that are not probes."""
        return [number for number, game_set in enumerate(self.game_sets) if not game_set.probe]

    @property
    def games_wanted(self) -> int:
        return sum(map(self.games_of, range(len(self.game_sets))))

    def own_sums(self, *numbers: int) -> dict[str, OwnSums]:
        """The sums of each of the user's metrics that all these sets have, pooled."""
        return {
            name: functools.reduce(operator.add, (metric.by_set[number] for number in numbers))
            for name, metric in self.own_metrics.items()
            if all(number in metric.by_set for number in numbers)
        }

    def find_game_set(self, name: str) -> int:
        """The number of the set that a user asks for by name, or by its place counted from 1."""
        names = [game_set.name for game_set in self.game_sets]
        for candidates in (names, [variant.name for variant in self.variants]):
            if name in candidates:
                return candidates.index(name)
        if name.isdecimal() and len(name) < 9 and 1 <= int(name) <= len(names):
            return int(name) - 1
        hint = did_you_mean(name[:200], names) or f" The first are: {'; '.join(names[:5])}."
        raise InputError(f"There is no variant {quoted(name)}.{hint}")

    def games_of(self, number: int) -> int:
        if probe := self.game_sets[number].probe:
            return -(-self.games // probe.seatings)
        if self.game_sets[number].thinned:
            return min(self.games, max(_FEWEST_THINNED, self.games // _THINNING))
        return self.game_sets[number].games or min(self.games, self.game_sets[number].dropped_at or self.games)

    def tables_of(self, number: int) -> tuple[StoredTable, ...]:
        game_set = self.game_sets[number]
        kept = _KEPT[game_set.keep or self.keep]
        return (*kept, StoredTable.PICKS) if game_set.variant.uses_python else kept

    def shard_count(self, number: int) -> int:
        return -(-self.games_of(number) // self.shard_games)

    def shard_size(self, number: int, shard: int) -> int:
        return min(self.shard_games, self.games_of(number) - shard * self.shard_games)

    def identified(self) -> Manifest:
        """A new study with its identity, which must come out the same in every release."""
        fingerprints = [game_set.fingerprint for game_set in self.game_sets if not game_set.probe]
        parts = [self.design, self.keep, self.precision, self.rules_version, fingerprints]
        return replace(self, identity=hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16])

    def place_of(self, number: int) -> str:
        """A hash stored with each shard. It detects a shard with the right games but another study's labels."""
        game_set = self.game_sets[number]
        columns = [self.columns[table] for table in self.tables_of(number)]
        parts = [self.kind, self.identity, list(game_set.labels.items()), columns]
        return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]

    def with_bots(self, bot_for: Callable[[Bot], Bot]) -> Manifest:
        """Replace each bot by an equal one, such as the same Python bot with its code loaded."""
        game_sets = tuple(
            replace(one, variant=replace(one.variant, bots=tuple(map(bot_for, one.variant.bots))))
            if one.variant.uses_python
            else one
            for one in self.game_sets
        )
        return replace(self, game_sets=game_sets)

    def trusting(self, mods: Iterable[Mod] | None = None) -> Manifest:
        """Allow these mods to run; with None, all. A mod that was stored without its bindings takes theirs."""
        codes = None if mods is None else [mod.code for mod in mods]

        def trusted(mod: Mod) -> Mod:
            same = [mod.code] if codes is None else [code for code in codes if code.may_be(mod.code)]
            return replace(mod, trusted=bool(same), bindings=same[0].bindings if same else mod.bindings)

        def trust(one: GameSet) -> GameSet:
            mods = tuple(map(trusted, one.variant.mods))
            return replace(one, variant=replace(one.variant, mods=mods)) if mods else one

        return replace(self, game_sets=tuple(map(trust, self.game_sets)))

    @property
    def mods(self) -> list[Mod]:
        """The distinct mods, whatever their parameters."""
        return list({mod.code: mod for variant in self.variants for mod in variant.mods}.values())

    def check_rules_version(self, action: str) -> None:
        if self.rules_version != RULES_VERSION:
            raise InputError(
                f"These games were played under rules version {self.rules_version}, and this spiaggia has version "
                f"{RULES_VERSION}. To {action} them, install the release that wrote them "
                f"({self.versions.get('spiaggia')}). docs/files.md says how."
            )

    def differences(self, wanted: Manifest, design_words: Mapping[str, str]) -> Iterator[str]:
        """Say each way in which `wanted` differs, other than in its number of games. See `StudyKind.design_words`."""
        for name in ("kind", "rules_version", "seed", "keep", "precision"):
            yield from _differing(name.replace("_", " "), getattr(self, name), getattr(wanted, name))
        for ours, theirs in zip(self.game_sets, wanted.game_sets, strict=False):
            if not ours.probe and not theirs.probe:  # which follow from the other sets and the design
                yield from _variant_differences(ours.variant, theirs.variant)
        design = json.loads(json.dumps(wanted.design))
        for name in self.design | design:
            for words in _differing(name, self.design.get(name), design.get(name)):
                yield design_words.get(name, words)


def _differing(what: str, stored: object, wanted: object) -> Iterator[str]:
    if stored != wanted:
        there, here = ("not set" if value is None else format_value(value)[:200] for value in (stored, wanted))
        yield f"{what} is {there} there, and {here} here"


def _variant_differences(stored: Variant, wanted: Variant) -> Iterator[str]:
    for name, value in stored.rules.differences(wanted.rules).items():
        yield from _differing(name, value, getattr(wanted.rules, name))
    # Releases ignored a deck's tags, so a folder with none goes on if the tags change no game.
    if stored.deck.cards != (wanted.deck.cards if stored.deck.tags else wanted.cards_as_played):
        yield f"the deck has other cards ('{stored.deck.name}' there, '{wanted.deck.name}' here)"
    yield from _differing("mods", *(",".join(mod.name for mod in one.mods) or "none" for one in (stored, wanted)))
    for mod, other in zip(stored.mods, wanted.mods, strict=False):
        if not mod.code.may_be(other.code):
            edited = "" if mod.source != other.source else ", or something that it reads,"
            yield f"the mod '{mod.name}'{edited} has been edited"
        for key, value in mod.settings.items():
            yield from _differing(key, value, other.settings.get(key))
    yield from _differing("bots", stored.bot_names, wanted.bot_names)
    for ours, theirs in zip(stored.bots, wanted.bots, strict=False):
        if ours.name == theirs.name and ours != theirs and not ours.is_adapted:  # the study itself changes those
            yield f"the code or weights of the bot '{ours.name}' have changed"
