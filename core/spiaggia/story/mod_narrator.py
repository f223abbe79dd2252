"""Sentences for what mods do and ask, each with its facts."""

from collections.abc import Sequence

from spiaggia.engine.live.live_game import LiveGame
from spiaggia.engine.live.questions import question_of
from spiaggia.engine.scalar.events import Event, Kind
from spiaggia.engine.scalar.questions import Asked
from spiaggia.json_types import Json
from spiaggia.story.phrases import card_name, card_names, counted, option_name, seat_name, secret_words

_MOST_LISTED = 4  # options in a sentence


class ModNarrator:
    """With a `viewer`, the texts name no card or secret that is hidden from that seat."""

    def __init__(self, live: LiveGame, viewer: int | None) -> None:
        self._live, self._viewer, self._deck, self._mods = live, viewer, live.variant.deck, live.variant.mods

    def _name(self, seat: int) -> str:
        return seat_name(seat + 1, self._viewer).lower()

    def _sees(self, *seats: int) -> bool:
        """Whether the viewer sees what is shown to these seats, which count from 0."""
        return self._viewer is None or self._viewer - 1 in seats

    def action(self, act: Event, transfers: Sequence[Event]) -> tuple[str, Json]:
        mod, cards = self._mods[act.spot], [transfer.card for transfer in transfers]
        facts = {"mod": mod.name, "action": act.kind.name.removeprefix("MOD_").lower(), "seat": act.seat + 1}
        facts |= {"cards": cards} if cards else {"amount": act.amount}
        facts |= {"giver": act.amount + 1} if act.kind in (Kind.MOD_GIVES, Kind.MOD_STEALS) else {}
        facts |= {"slot": act.amount + 1} if act.kind is Kind.MOD_WASHES else {}
        return f"Mod {mod.name}: {self._action_words(act, cards)}.", facts

    def _action_words(self, act: Event, cards: list[int]) -> str:
        who, got, size = self._name(act.seat), "lost" if act.amount < 0 else "got", abs(act.amount)
        named, unnamed = card_names(self._deck, cards), counted(len(cards), "card")
        match act.kind:
            case Kind.MOD_FORBIDS:
                return f"{who} may not make {counted(size, 'move')} that would be legal without it"
            case Kind.MOD_ENDS_TURN:
                return f"{who} may lay no more cards in this turn"
            case Kind.MOD_ENDS_ROUND:
                return "the round ends"
            case Kind.MOD_SKIPS:
                return "the next player will miss a turn"
            case Kind.MOD_POINTS:
                return f"{who} {got} {counted(size, 'point')}"
            case Kind.MOD_POWER:
                return f"{who} {got} {counted(size, 'power')}"
            case Kind.MOD_DRAW:
                return f"{who} drew {named if self._sees(act.seat) else unnamed}"
            case Kind.MOD_BURIES:
                return f"{who} put {named if self._sees(act.seat) else unnamed} under the deck"
            case Kind.MOD_STEALS:
                return f"{who} stole {named} from {self._name(act.amount)}"
            case Kind.MOD_GIVES:
                return (
                    f"{self._name(act.amount)} gave {named if self._sees(act.seat, act.amount) else unnamed} to {who}"
                )
            case Kind.MOD_BANKS:
                return f"{who} put {named} from the hand into the pile"
            case Kind.MOD_WASHES:
                washed, *attached, new = cards
                more = f" and {counted(len(attached), 'card')} on it" if attached else ""
                gone = f"{card_name(self._deck, washed)}{more} went under the deck"
                return f"{gone}, and slot {act.amount + 1} was refilled with {card_name(self._deck, new)}"
            case Kind.MOD_SHOWS:
                return f"{who} saw {card_name(self._deck, act.amount) if self._sees(act.seat) else 'a card'}"
            case Kind.MOD_SECRET:
                bound = int(self._live.at["secret_bounds"][act.spot, act.seat])
                secret = secret_words(self._deck, self._mods[act.spot], act.amount, max(bound, act.amount + 1))
                return f"{who} got the secret {secret}" if self._sees(act.seat) else f"{who} got a secret"
        raise ValueError(f"The narrator has no words for {act.kind.name}.")

    def question(self, asked: Asked) -> tuple[str, Json]:
        question, who = question_of(asked, self._mods), self._name(asked.seat)
        answer = option_name(self._deck, question.kind, asked.answer)
        if question.kind == "may":
            words = f"{who} said {answer} to '{question.words}'"
        elif asked.is_aloud or self._sees(asked.seat):
            others = [option_name(self._deck, question.kind, one) for one in question.options if one != asked.answer]
            rest = " or ".join(others) if len(others) < _MOST_LISTED else counted(len(others), f"other {question.kind}")
            words = f"{who} chose {answer}, rather than {rest}"
        else:
            words = f"{who} chose a card"
        facts = {"mod": question.mod, "line": question.line, "seat": question.seat, "asked": question.kind}
        facts |= {"question": question.words, "options": list(map(int, question.options)), "answer": asked.answer}
        return f"Mod {question.mod}: {words}.", facts
