"""One game played again from its seed, with every card face up."""

from collections.abc import Iterator
from dataclasses import dataclass

from spiaggia.bots.flaws import assumed_note
from spiaggia.bots.observation import Move
from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.live.recording import misfit, stored_choice
from spiaggia.engine.output.round_arrays import End
from spiaggia.engine.support import Engine
from spiaggia.errors import InputError
from spiaggia.json_types import Json
from spiaggia.story.layout import Layout
from spiaggia.story.narrator import Deed, Narrator, Step
from spiaggia.story.phrases import card_name, card_names, corner_names, result_words, winners_of
from spiaggia.story.scores import Score, round_scores
from spiaggia.variants.variant import Variant


@dataclass(frozen=True)
class RoundStory:
    order: tuple[int, ...]  # the shuffled cards, top first
    starter: int
    deal: Layout
    moves: tuple[tuple[int, Move], ...]  # each with its seat
    steps: tuple[Step, ...]
    end: End
    rescues: int
    scores: tuple[Score, ...]

    def to_json(self) -> Json:
        return {
            "order": list(self.order),
            "starter": self.starter,
            "end": self.end.word,
            "scores": [score.total for score in self.scores],
            "moves": [{"seat": seat, **({"stop": True} if move.stop else move._asdict())} for seat, move in self.moves],
            "hands": [list(hand) for hand in self.deal.hands],
            "table": [slot.card for slot in self.deal.table],
            "piles": [list(pile) for pile in self.steps[-1].layout.piles],
            "parts": [score.to_json() for score in self.scores],
            "rescues": self.rescues,
            "events": [step.to_json() for step in self.steps],
        }


@dataclass(frozen=True)
class Story:
    variant: Variant
    seed: int
    game: int  # from 1
    rounds: tuple[RoundStory, ...]
    totals: tuple[int, ...]

    def told_rounds(self, only: int | None) -> list[tuple[int, RoundStory]]:
        if only is not None and not 1 <= only <= len(self.rounds):
            raise InputError(f"Game {self.game:,} has no round {only}. Choose one from 1 to {len(self.rounds)}.")
        return [(number, round_) for number, round_ in enumerate(self.rounds, 1) if only in (None, number)]

    def to_json(self, only: int | None = None) -> Json:
        return {
            "game": self.game,
            "seed": self.seed,
            "bots": [bot.name for bot in self.variant.bots],
            "totals": list(self.totals),
            "winners": winners_of(self.totals, self.variant.rules.teams),
            "rounds": [{"round": number, **round_.to_json()} for number, round_ in self.told_rounds(only)],
        }

    @property
    def result(self) -> str:
        return result_words(self.totals, teams=self.variant.rules.teams)

    def lines(self, only: int | None = None) -> Iterator[str]:
        seats = ", ".join(f"seat {seat} {bot.name}" for seat, bot in enumerate(self.variant.bots, 1))
        yield f"Game {self.game} of seed {self.seed}: {seats}."
        yield from filter(None, [assumed_note([bot.name for bot in self.variant.bots])])
        yield from (f"Mod {mod.name}: {mod.rule}".rstrip(": ") for mod in self.variant.mods)
        for number, round_ in self.told_rounds(only):
            yield from ("", f"Round {number}. Seat {round_.starter} starts.", *self._round_lines(round_))
        yield ""
        yield f"Totals: {', '.join(map(str, self.totals))}. {self.result}"

    def _round_lines(self, round_: RoundStory) -> Iterator[str]:
        deck, turn = self.variant.deck, 0
        for seat, hand in enumerate(round_.deal.hands, 1):
            yield f"  Seat {seat} holds {card_names(deck, hand)}."
        for slot, (card, _) in enumerate(round_.deal.table, 1):
            assert card is not None
            yield f"  Slot {slot} has {card_name(deck, card)}, with corners {corner_names(deck, card)}."
        for step in round_.steps:
            if step.turn != turn:
                turn = step.turn
                yield f"  Turn {turn}"
            yield ("  " if step.deed in (Deed.RESCUE, Deed.END) else "    ") + step.text
        for seat, score in enumerate(round_.scores, 1):
            yield f"  Seat {seat}: {score}"


def tell_game(variant: Variant, seed: int, game: int, picks: bytes = b"", engine: Engine = Engine.SCALAR) -> Story:
    """Replay a game. Python bots are not called: `picks` holds their choices, as `stored_choice` reads them."""
    if game < 1:
        raise InputError(f"There is no game {game}. Games count from 1.")
    live, unused = LiveGame(variant, seed, engine), iter(picks)
    live.start_game(game - 1)
    rounds = []
    while not live.game_over:
        rounds.append(_tell_round(live, unused))
    if next(unused, None) is not None:
        raise misfit(live)
    return Story(variant, seed, game, tuple(rounds), live.totals)


def _tell_round(live: LiveGame, picks: Iterator[int]) -> RoundStory:
    live.start_round(settle=False)
    steps: list[Step] = []
    moves: list[tuple[int, Move]] = []
    deal = Narrator(live, steps.append).layout
    live.settle()
    while not live.round_over:
        choice = stored_choice(live, picks)
        moves += [(live.mover, choice)] if isinstance(choice, Move) else []
        live.choose(choice)
    return RoundStory(
        order=tuple(live.order),
        starter=live.starter,
        deal=deal,
        moves=tuple(moves),
        steps=tuple(steps),
        end=End(live.at["end"]),
        rescues=int(live.at["rescues"]),
        scores=round_scores(live),
    )
