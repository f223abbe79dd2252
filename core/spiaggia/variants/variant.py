"""A variant: everything but the seed that decides a game."""

from __future__ import annotations

from dataclasses import dataclass

from spiaggia.bots.bot import Bot
from spiaggia.bots.python import PythonBot
from spiaggia.bots.search import SearchBot
from spiaggia.errors import InputError
from spiaggia.game.deck import Card, Deck
from spiaggia.game.rules import SETTINGS, Rules, Value
from spiaggia.limits import CARDS_IN_A_WORD, MAX_CARDS
from spiaggia.mods.calls import ASKING, PEEKING, SCORING_CALLS
from spiaggia.mods.mod import MAX_MODS, MAX_WASHES, Mod, parameters_of

# Changes whenever a seed's games change. tests/data/pinned-rows.json holds those of this version.
RULES_VERSION = 1


@dataclass(frozen=True)
class Variant:
    name: str
    rules: Rules
    deck: Deck
    bots: tuple[Bot, ...]  # one per seat
    mods: tuple[Mod, ...] = ()  # in the order that their hooks run

    def __post_init__(self) -> None:
        self.rules.check_deal(self.deck)
        if len(self.mods) > MAX_MODS:
            raise InputError(f"A variant takes up to {MAX_MODS} mods, not {len(self.mods)}. Join some in one file.")

    @property
    def settings(self) -> dict[str, Value]:
        """The rules' settings, and the mods' parameters."""
        return {name: getattr(self.rules, name) for name in SETTINGS} | parameters_of(self.mods)

    def differences(self, other: Variant) -> dict[str, Value]:
        """The settings here that are not those of `other`."""
        theirs = parameters_of(other.mods)
        parameters = {key: value for key, value in parameters_of(self.mods).items() if theirs.get(key) != value}
        return self.rules.differences(other.rules) | parameters

    def mods_call(self, *names: str) -> bool:
        """Whether a mod's source names any of these functions of `game`."""
        return any(not mod.calls.names.isdisjoint(names) for mod in self.mods)

    @property
    def asks(self) -> bool:
        """Whether a mod may put a question to a player."""
        return self.mods_call(*ASKING)

    @property
    def peeks(self) -> bool:
        """Whether it asks, and what follows from an answer may depend on what the seat does not know."""
        return self.asks and self.mods_call(*PEEKING)

    @property
    def scoring_mods(self) -> list[Mod]:
        """The mods that can change someone's points. This runs no mod's code."""
        return [mod for mod in self.mods if "score" in mod.calls.defined or mod.calls.names & set(SCORING_CALLS)]

    @property
    def has_aware_bots(self) -> bool:
        return any(bot.aware for bot in self.bots)

    @property
    def card_points(self) -> list[int]:
        """What each card scores by itself."""
        usual = (self.rules.special_points if card.special else self.rules.tipo_points for card in self.deck.cards)
        return [one if card.points is None else card.points for card, one in zip(self.deck.cards, usual, strict=True)]

    @property
    def reads_tags(self) -> bool:
        return any(mod.calls.tags for mod in self.mods)

    @property
    def cards_as_played(self) -> tuple[Card, ...]:
        """The cards, without tags that change no game."""
        return self.deck.cards if self.reads_tags else self.deck.untagged_cards

    @property
    def most_washes(self) -> int:
        return MAX_WASHES if self.mods_call("wash") else 0

    @property
    def most_gains(self) -> int:
        """The most cards that go to piles in a round, rounded up."""
        return MAX_CARDS if self.deck.is_large else CARDS_IN_A_WORD

    @property
    def most_moves(self) -> int:
        """The most moves in a round: four to capture each card, and three for each slot that is redealt or washed."""
        rules = self.rules
        cleared = rules.table_size * rules.max_rescues if rules.stalemate == "redeal_table" else 0
        return 4 * self.most_gains + 3 * (cleared + self.most_washes)

    @property
    def most_turns(self) -> int:
        """The most turns in a round."""
        return (self.most_moves + self.rules.max_rescues + 1) * self.rules.players * self.rules.patience

    @property
    def fast(self) -> bool:
        return all(bot.fast for bot in self.bots)

    @property
    def has_mixed_bots(self) -> bool:
        return len(set(self.bots)) > 1

    @property
    def uses_python(self) -> bool:
        return any(isinstance(bot, PythonBot) for bot in self.bots)

    @property
    def searchers(self) -> list[SearchBot]:
        return [bot for bot in self.bots if isinstance(bot, SearchBot)]

    @property
    def bot_names(self) -> str:
        names = [bot.name for bot in self.bots]
        return names[0] if len(set(names)) == 1 else ",".join(names)
