"""Which games an audit plays.

A *table* is one set of rules with one number of players. The manifest lists the tables as a comparison lists its
variants, with a block for each number of players. With --adapt, as many blocks follow of the bots as they were given.
Then come each table's other probes.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from spiaggia.bots.weights import Weights
from spiaggia.engine.support import lanes_obstacle
from spiaggia.errors import InputError, quoted
from spiaggia.execute.runner import Runner
from spiaggia.json_types import Json
from spiaggia.measure.extras import Extras
from spiaggia.options.options import Options
from spiaggia.store.game_set import GameSet
from spiaggia.store.manifest import Manifest
from spiaggia.studies.common.kind import Plan, Spec, check_size
from spiaggia.studies.common.probes import all_played_by, seated_probe, whole_table_probe
from spiaggia.studies.comparison.line_ups import FEWEST_NEIGHBOURS, named_player, one_among
from spiaggia.studies.comparison.spec import Design, play_variants
from spiaggia.studies.kinds.audit.habits import HABITS, habit_question, ignoring
from spiaggia.studies.training.adapting import BEFORE, adapted_if, adapting_trainings, gain_probe
from spiaggia.studies.training.coach import Budget, starting_weights, with_weights
from spiaggia.variants.rivals import with_rivals
from spiaggia.variants.variant import Variant

SKILL, NEIGHBOUR = ("sharp", "casual"), ("child", "casual")  # one of the first among the second
RESPONSE = "best response"
DESIGN_WORDS = {"unadapted": "only one of them has --adapt, or their --players differ"}
_PLAYERS = (2, 3, 4, 5, 6)  # by default
_SCALAR_GAMES, _ASKING_GAMES = 25_000, 5_000  # by default, where the lanes engine cannot play
_BUDGET = Budget(generations=36, lanes_rounds=4096, scalar_rounds=512, asking_rounds=128)
_PROBES = 12  # at most, for each side of a table


class Learnt(NamedTuple):
    adapted: Weights  # by self-play
    response: Weights  # against a table of adapted players


def response_name(number: int) -> str:
    """The name of the training that finds a best response for this table. Tables count from 0."""
    return f"best-response-{number + 1}"


def as_given(question: str) -> str:
    """The question for the bots as they were given, in an audit with --adapt."""
    return f"{question}, {BEFORE}"


def own_variants(manifest: Manifest) -> list[Variant]:
    return [manifest.game_sets[number].variant for number in manifest.own_sets]


def _player_counts(options: Options) -> Sequence[int]:
    if any("players" in rival.changes.settings for rival in options.vs):
        raise InputError("audit plays every set of rules with the same numbers of players. Give them with --players.")
    in_settings = options.settings.get("players")
    if not isinstance(in_settings, int):
        return sorted(options.players or _PLAYERS)
    if options.players not in ((), (in_settings,)):
        raise InputError(f"--players and --set players={in_settings} disagree. Keep one.")
    return [in_settings]


def _tables_of(options: Options, players: int) -> dict[str, Variant]:
    """Each set of rules with this many players, by its name. Any `players` in a rules file is overridden."""
    baseline, seats = replace(options, players=(players,)).baseline("casual"), {"players": players}
    rivals = (
        one._replace(changes=replace(one.changes, settings={**one.changes.settings, **seats})) for one in options.vs
    )
    return {name: draft.variant(f"{name}, {players} players") for name, draft in with_rivals(baseline, rivals).items()}


def _check_bots(options: Options) -> None:
    for bots in (options.bots, *(rival.changes.bots or () for rival in options.vs)):
        names = ",".join(bot.name for bot in bots)
        if len(bots) > 1 or not all(bot.learns for bot in bots):
            raise InputError(
                f"audit seats one kind of player and trains it, so it cannot take {quoted(names)}. "
                "Give --bots one of greedy, careful, child, casual and sharp."
            )


@dataclass(frozen=True)
class AuditSpec(Spec):
    names: tuple[str, ...]  # of the sets of rules, the baseline first
    tables: tuple[Variant, ...]  # by number of players, and then by name
    skipped: Mapping[int, str]  # numbers of players that some rules cannot have, and why
    adapt: bool

    @classmethod
    def read(cls, options: Options) -> AuditSpec:
        _check_bots(options)
        blocks, refusals = [], {}
        for players in _player_counts(options):
            try:
                blocks.append(_tables_of(options, players))
            except InputError as error:
                refusals[players] = error
        if not blocks:
            raise next(iter(refusals.values()))
        tables = tuple(table for block in blocks for table in block.values())
        check_size(_PROBES * sum(table.rules.sides for table in tables), "Use fewer sets of rules.")
        return cls(
            tuple(blocks[0]), tables, {players: str(error) for players, error in refusals.items()}, options.adapt
        )

    def _player_probes(self, own: GameSet, table: Variant, adapted: Weights) -> Iterator[GameSet]:
        """The probes for skill and neighbours. They always seat `sharp`, `child` and `casual`, whatever --bots says."""
        for names in (SKILL, NEIGHBOUR) if table.rules.sides >= FEWEST_NEIGHBOURS else (SKILL,):
            one, others = (all_played_by(table, named_player(name, table)) for name in names)
            question = one_among(*names)
            yield from seated_probe(own, as_given(question) if self.adapt else question, one, others)
            if self.adapt:
                yield from seated_probe(own, question, with_weights(one, adapted), with_weights(others, adapted))

    def _probes(self, own: GameSet, table: Variant, learnt: Learnt) -> Iterator[GameSet]:
        yield from self._player_probes(own, table, learnt.adapted)
        yield from gain_probe(own, table, learnt.adapted)
        adapted = with_weights(table, learnt.adapted)
        yield from seated_probe(own, RESPONSE, with_weights(table, learnt.response), adapted)
        for name in HABITS:
            careless = with_weights(table, ignoring(name, learnt.adapted))
            yield from seated_probe(own, habit_question(name), careless, adapted)

    def _game_sets(self, seed: int, learnt: Sequence[Learnt]) -> tuple[GameSet, ...]:
        each = []
        for table, its in zip(self.tables, learnt, strict=True):
            played = adapted_if(table, its.adapted if self.adapt else None)
            each.append((GameSet(played, seed, {"variant": table.name}, Extras.RULES), table, its))
        return (
            *(own for own, _, _ in each),
            *(whole_table_probe(own, BEFORE, table) for own, table, _ in each if self.adapt),
            *(probe for one in each for probe in self._probes(*one)),
        )

    def plan(self, seed: int) -> Plan:
        counts = list(dict.fromkeys(table.rules.players for table in self.tables))
        design = Design(len(self.names), [], {}, len(counts) if self.adapt else 0).to_json()
        design |= {"names": self.names, "players": counts, "skipped": list(self.skipped.items())}
        untrained = [Learnt(starting_weights(table), starting_weights(table)) for table in self.tables]
        slow = [table for table in self.tables if lanes_obstacle(with_weights(table))]
        games = _ASKING_GAMES if any(table.asks for table in slow) else _SCALAR_GAMES if slow else None
        return Plan(self._game_sets(seed, untrained), design, games=games)

    def conduct(self, runner: Runner, games: int) -> Json:
        adapting = adapting_trainings(self.tables, _BUDGET)
        responding = [replace(training, name=response_name(number)) for number, training in enumerate(adapting)]
        runner.expect(training.games_left(runner.manifest) for training in (*adapting, *responding))
        adapted = [training.take(runner).weights for training in adapting]
        learnt = [
            Learnt(rival, replace(training, rival=rival).take(runner).weights)
            for training, rival in zip(responding, adapted, strict=True)
        ]
        runner.writer.relist(self._game_sets(runner.manifest.seed, learnt))
        return play_variants(runner, games)
