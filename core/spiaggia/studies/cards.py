"""cards: what each card and figure does."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from spiaggia.runs.arm import Arm
from spiaggia.runs.stored import Stored
from spiaggia.stats.estimates import Confidence, Estimate, Floats, ratio
from spiaggia.stats.glossary import written
from spiaggia.stats.reading import Reading
from spiaggia.studies.kind import Kind, Plan, Summary
from spiaggia.studies.recipe import Recipe


def _plan(options: Mapping[str, Any], seed: int) -> Plan:
    return Plan([Arm(Recipe.from_options(options).variant("baseline"), seed, extras="cards")])


def _summarise(stored: Stored) -> Summary:
    if not stored.has_games(0):
        return {"games": 0}
    variant, tally, confidence = stored.manifest.arms[0].variant, stored.tally(0), Confidence()
    reading = Reading(tally, variant, stored.manifest.view["seconds_per_move"])
    rules, deck, games = variant.rules, variant.deck, tally.games
    rounds, stalemates, scores = tally["games"] * rules.rounds, tally["stalemates"], tally["scores"].sum(axis=0)
    most = reading.measures["score_1"].most / rules.rounds

    def share(top: Floats, bottom: Floats) -> Estimate:
        """Counted in the games that it rests on, which for stalemates may be few."""
        measure = ratio(top, bottom, games, 1, is_share=True)
        return confidence.estimate(replace(measure, games=min(measure.games, -int(-bottom.sum() // rules.rounds))))

    def effect(kind: str, number: int) -> Estimate:
        held, scored = tally[f"{kind}_held"][number], tally[f"{kind}_held_score"][number]
        without = ratio(scores - scored, rounds * rules.players - held, games, most)
        return confidence.estimate(ratio(scored, held, min(games, int(held.sum())), most) - without)

    captured, blocks = tally["card_captured"], tally["card_blocks"]
    cards = [
        {
            "card": number,
            "series": card.series,
            "centre": card.centre,
            "corners": list(card.corners),
            "photo": card.photo,
            "captured": share(captured[number], rounds),
            "blocks": share(blocks[number], stalemates),
            "opening_effect": effect("card", number),
        }
        for number, card in enumerate(deck.cards)
    ]
    figures = []
    for number, figure in enumerate(deck.figures):
        own = [n for n, card in enumerate(deck.cards) if card.centre == figure]
        figures.append(
            {
                "figure": figure,
                "joker": figure in deck.jokers,
                "centres": len(own),
                "corners": sum(card.corners.count(figure) for card in deck.cards),
                "captured": share(captured[own].sum(axis=0), rounds * len(own)) if own else None,
                "blocks": share(tally["figure_blocks"][number], stalemates),
                "opening_effect": effect("figure", number) if own else None,
            }
        )
    summary = {"games": games, "metrics": reading.metrics(confidence), "stalemates": int(stalemates.sum())}
    return summary | {"cards": cards, "figures": figures, "findings": _findings(cards, bool(stalemates.any()))}


def _findings(cards: list[Any], any_stalemate: bool) -> list[str]:
    def extreme(key: str, unit: str, side: int) -> str:
        card = max(cards, key=lambda card: side * card[key]["value"])
        name = " ".join(filter(None, (card["series"], card["centre"])))
        return f"card {card['card']} ({name}) at {written(card[key], unit, signed=not unit)}"

    findings = [
        f"Held in the opening hand, the best card for the round's score is {extreme('opening_effect', '', 1)} points, "
        f"and the worst is {extreme('opening_effect', '', -1)}.",
        f"Captured most often is {extreme('captured', '%', 1)} of rounds, and least often "
        f"{extreme('captured', '%', -1)}.",
    ]
    blocker = f"The card most often on a locked table is {extreme('blocks', '%', 1)} of stalemates."
    return [*findings, blocker if any_stalemate else "No round ended in a stalemate, so no card blocked one."]


CARDS = Kind("cards", (), _plan, _summarise, games=200_000, slow_games=1000)
