"""What a training found, as a way of playing that a person could follow."""

from __future__ import annotations

from spiaggia.studies.training.coach import Lesson

# For each weight: what a player does whose weight is higher than another's, and lower.
_WAYS = {
    "capture": ("capture at the first chance", "be in less of a hurry to capture"),
    "capture_in_reach": ("go for cards that the hand can finish", "care less whether the hand can finish a card"),
    "one_short": ("lay more on cards that are just out of reach", "avoid cards that are just out of reach"),
    "two_short": ("lay more on cards that are far out of reach", "avoid cards that are far out of reach"),
    "last_corner_left": ("leave a last corner open more often", "avoid leaving a last corner to the next player"),
    "joker_spent": ("spend jokers more freely", "hold on to jokers"),
    "power_earned": ("lay jokers on their twins to earn powers", "stop chasing powers"),
    "power_spent": ("spend powers more freely", "hold on to powers"),
    "joker_corner_used": ("cover joker corners sooner", "keep joker corners for last"),
    "joker_on_joker": ("lay jokers on other jokers more freely", "keep jokers off other jokers"),
    "joker_brings_capture": ("use jokers and powers to finish a card", "finish cards without jokers where possible"),
    "joker_leaves_one_short": ("spend jokers on cards just out of reach", "keep jokers off cards just out of reach"),
    "joker_leaves_two_short": ("spend jokers on cards far out of reach", "keep jokers off cards far out of reach"),
    "special": ("pay more heed to what specials score", "pay less heed to what specials score"),
    "series_bonus": ("go for the card that completes a series", "care less about completing a series"),
    "series_near": ("build towards a series", "care less about building a series"),
    "beach": ("go for the other half of a beach", "care less about beaches"),
    "prize_in_reach": ("play for the prize", "care less about the prize"),
    "stop": ("end the turn when no good move is left", "play on for longer"),
}


def ways(lesson: Lesson) -> list[str]:
    return [_WAYS[name][getattr(lesson.weights, name) < getattr(lesson.start, name)] for name in lesson.reasons]


def ways_in_words(lesson: Lesson) -> str:
    """As in `hold on to jokers; stop chasing powers`. Empty if no single change clearly wins games."""
    return "; ".join(ways(lesson))
