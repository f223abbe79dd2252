"""The game as a PettingZoo AEC environment. An episode is a whole game; docs/pettingzoo.md has the encodings."""

from __future__ import annotations

import logging
import operator
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from spiaggia.bots.observation import STOP, Move, Observation
from spiaggia.bots.person import Person
from spiaggia.engine.jit.compiling import Array
from spiaggia.engine.live.live_game import Choice, LiveGame
from spiaggia.engine.scalar.questions import Topic
from spiaggia.errors import InputError, quoted
from spiaggia.game.arguments import whole_argument
from spiaggia.game.deck import Deck, default_deck
from spiaggia.game.files.decks import load_deck
from spiaggia.game.files.rules import load_settings
from spiaggia.game.partly_known import fill_unknown
from spiaggia.game.rules import Rules
from spiaggia.measure.bounds import lowest_score
from spiaggia.mods.mod import Mod, is_parameter, with_parameters
from spiaggia.options.options import Options
from spiaggia.story.phrases import winners_of
from spiaggia.story.seat_view import question_lines, secret_lines, view_lines
from spiaggia.variants.draft import parse_changes
from spiaggia.variants.mismatches import mod_warnings
from spiaggia.variants.variant import Variant

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        "The environment needs PettingZoo. Install spiaggia with its extra: pip install '.[pettingzoo]'",
        name=error.name,
    ) from error

_KINDS = tuple(topic.word for topic in Topic)
_HIGHEST = 2**17  # above any total that the settings allow; with mods, totals reach twice this, of either sign


def env(
    rules: Rules | Mapping[str, object] | str | Path | None = None,
    deck: Deck | str | Path | None = None,
    render_mode: str | None = None,
    mods: str | Path | Sequence[str | Path] | None = None,
) -> AECEnv:
    """`rules` may be a rules file, a preset, or a mapping of settings and mods' parameters. `deck` may be a file."""
    changes = parse_changes(rules) if isinstance(rules, Mapping) else {}
    loaded = with_parameters(Options.read({"mods": mods}).baseline().mods, changes)
    if isinstance(rules, str | Path):
        rules = load_settings(rules).rules()
    elif isinstance(rules, Mapping):
        rules = Rules.from_dict({key: value for key, value in changes.items() if not is_parameter(key)})
    elif not isinstance(rules, Rules):
        rules = Rules.from_dict({} if rules is None else rules)
    if not isinstance(deck, Deck):
        deck = default_deck() if deck is None else load_deck(deck)
    deck = fill_unknown(deck, 1) if deck.unknown else deck
    return OrderEnforcingWrapper(SpiaggiaEnv(rules, deck, render_mode, loaded))


def encode_observation(seen: Observation) -> Array:
    """Rows with an entry for each card, then the counts. Seats go in turn order from the observer's."""
    players, slots = seen.rules.players, seen.rules.table_size
    seats = [(seen.seat - 1 + step) % players for step in range(players)]
    rows = np.zeros((2 * players + slots + 2, len(seen.deck.cards)), np.float32)
    hands, piles, table = rows[:players], rows[players : 2 * players], rows[2 * players : -2]
    attached, draw_pile = rows[-2:]
    for row, seat in enumerate(seats):
        hands[row, [card for card in seen.hands[seat] if card is not None]] = 1
        piles[row, list(seen.piles[seat])] = 1
    for row, slot in enumerate(seen.table):
        if slot.card is not None:
            table[row, slot.card] = 1
    covers = [card for slot in seen.table for card in slot.attached]
    for numbered, cards in ((attached, covers), (draw_pile, list(seen.draw_pile))):
        for place, card in enumerate(cards, 1):
            if card is not None and card >= 0:
                numbered[card] = place
    counts = [
        *(corner in slot.free for slot in seen.table for corner in range(1, 5)),
        *(len(seen.hands[seat]) for seat in seats),
        *(seen.totals[seat] for seat in seats),
        *(seats.index(seat - 1) for seat in (seen.mover, seen.starter, 1)),
        *(seen.round, len(seen.draw_pile), seen.power, seen.laid, seen.passes, seen.rescues),
    ]
    return np.concatenate([rows.ravel(), np.array(counts, np.float32)])


def encode_mods(seen: Observation, variant: Variant) -> list[int]:
    """The seat's secret in each mod that deals them; then its question's kind, mod and line, if mods ask."""
    secrets_ = [seen.secrets.get(mod.name, -1) for mod in variant.mods if "deal_secret" in mod.calls.names]
    if not (asked := seen.question):
        return secrets_ + [0, 0, 0] * variant.asks
    mod = [mod.name for mod in variant.mods].index(asked.mod)
    return [*secrets_, 1 + _KINDS.index(asked.kind), 1 + mod, asked.line]


class SpiaggiaEnv(AECEnv):
    """Agents act only where the rules leave a decision: draws, passes and rescues happen between steps."""

    metadata: ClassVar[dict[str, Any]] = {"name": "spiaggia_v0", "render_modes": ["ansi"], "is_parallelizable": False}

    def __init__(self, rules: Rules, deck: Deck, render_mode: str | None = None, mods: tuple[Mod, ...] = ()) -> None:
        super().__init__()
        if render_mode is not None and str(render_mode) != "ansi":
            raise InputError(f"Unknown render_mode {render_mode!r}. Use 'ansi' or None.")
        self.render_mode = render_mode
        self.variant = Variant("environment", rules, deck, (Person("agent"),) * rules.players, mods)
        for warning in mod_warnings([self.variant]):
            logging.getLogger("spiaggia").warning("%s", warning)
        self.possible_agents = [f"seat_{seat}" for seat in range(1, rules.players + 1)]
        cards, slots = range(len(deck.cards)), range(1, rules.table_size + 1)
        self.moves = [*(Move(card, slot, corner) for card in cards for slot in slots for corner in range(1, 5)), STOP]
        options = zip(_KINDS, ((False, True), cards, range(1, rules.players + 1), slots), strict=True)
        self.answers = [(kind, option) for kind, its in options for option in its if self.variant.asks]
        self._actions = {choice: action for action, choice in enumerate([*self.moves, *self.answers])}
        self._seed: int | None = None
        self._next_game = 0

        rows, counts = 2 * rules.players + rules.table_size + 2, 4 * rules.table_size + 2 * rules.players + 9
        counts += 3 * self.variant.asks + sum("deal_secret" in mod.calls.names for mod in mods)
        ends = (-2 * _HIGHEST, 2 * _HIGHEST) if mods or lowest_score(self.variant) < 0 else (0, _HIGHEST)
        self.action_spaces = {agent: spaces.Discrete(len(self._actions)) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(*ends, (rows * len(cards) + counts,), np.float32),
                action_mask=spaces.Box(0, 1, (len(self._actions),), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Mapping[str, Any] | None = None) -> None:
        """With a seed, deal that seed's game 1. Without, deal its next game, or a random game if never seeded."""
        if seed is not None:
            seed = whole_argument(seed, "seed")
            if not 0 <= seed < 2**63:
                raise InputError(f"A seed must be from 0 to {2**63 - 1}, not {quoted(seed)}.")
            self._seed, self._next_game = seed, 0
        # Drawn anew each time, so that copies of an unseeded environment deal games of their own.
        self._game = LiveGame(self.variant, secrets.randbits(63) if self._seed is None else self._seed)
        self._game.start_game(self._next_game)
        self._next_game += 1
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._game.start_round()
        self._go_on()

    def step(self, action: int | None) -> None:
        if self.terminations[self.agent_selection]:
            self._was_dead_step(action)
            return
        try:
            choice = self._legal_actions()[operator.index(action)]  # type: ignore[arg-type]
        except (KeyError, TypeError):
            raise InputError(
                f"Action {action!r} is not legal for {self.agent_selection}. Choose one that action_mask allows."
            ) from None
        self._game.choose(choice)
        self._go_on()

    def _legal_actions(self) -> dict[int, Choice]:
        if question := self._game.question:
            return {self._actions[question.kind, option]: option for option in question.options}
        return {self._actions[move]: move for move in self._game.legal_moves()}

    def _go_on(self) -> None:
        """Go to the next decision, through any rounds that have none, or end the game."""
        game = self._game
        while game.round_over and not game.game_over:
            game.start_round()
        self.agent_selection: str = self.possible_agents[game.decider - 1]
        if game.round_over:
            winners = winners_of(game.totals, game.rules.teams)
            for seat, agent in enumerate(self.possible_agents, 1):
                self.rewards[agent] = (seat in winners) / len(winners)
                self.terminations[agent] = True
                self.infos[agent] = {"total": game.totals[seat - 1]}
            self._accumulate_rewards()

    def observation_of(self, agent: str) -> Observation:
        """What `observe` encodes, as a Python bot would be given it."""
        return self._game.observe(self.possible_agents.index(agent) + 1)

    def observe(self, agent: str) -> dict[str, Array]:
        seen, mask = self.observation_of(agent), np.zeros(len(self._actions), np.int8)
        if seen.seat == self._game.decider:
            mask[list(self._legal_actions())] = 1
        vector = np.append(encode_observation(seen), np.array(encode_mods(seen, self.variant), np.float32))
        return {"observation": vector, "action_mask": mask}

    def render(self) -> str | None:
        """The selected agent's view, under `render_mode="ansi"`."""
        if not self.render_mode:
            return None
        seen = self.observation_of(self.agent_selection)
        asked = question_lines(seen, seen.question) if seen.question else ()
        return "\n".join([*view_lines(seen), *secret_lines(self._game, seen.seat), *asked])

    def close(self) -> None:
        """Nothing is held open."""
