"""The terms that a report uses, for a reader who knows neither the game nor the tool."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from spiaggia.measure.metric import Topic
from spiaggia.measure.metrics import METRICS
from spiaggia.present.blocks import Listing
from spiaggia.present.html import Part

_TERMS = {
    "The game": (
        "Players lay cards from their hands on the matching corners of cards on the table. Whoever covers the last "
        "corner captures that card, and captured cards score."
    ),
    "Move, turn, round": "A move is one card laid, and a turn may have many. A round is one deal, played and scored.",
    "Seat": "A place at the table. Seat 1 starts the first round.",
    "Lock-up, stalemate": "Nobody can lay a card, so everyone passes.",
    "Longest wait": (
        "The longest that a player sits through others' moves in a round, averaged over players and rounds."
    ),
    "Variant, baseline": "A variant is one version of the game. The baseline is the one that others are set against.",
    "Win share": "The share of games won, with a tie split among its winners.",
    "95% interval": "The range in brackets. Ranges made this way hold the true figure 19 times in 20.",
    "pp": "Percentage points: from 25% to 30% is 5 pp.",
    "Sampled": "Measured on the first 2,048 games only.",
}
_OF_PLAYERS = {
    "Adapted": "Said of a bot that was trained under the rules that it plays. It keeps its mistakes.",
    "Neighbour gap": "With one weak player, the win share in the best place after that player, less that in the worst.",
}
_OF_AN_AUDIT = {
    "Skill edge": "What one sharp player wins beyond a fair share, among casual ones.",
    "Best response": "What the best bot that training found wins beyond a fair share, among adapted players.",
    "Habit, heed": "Something that a player could ignore. Its worth is the win share lost by ignoring it.",
    "Idle rule": "A rule that hardly ever matters, or that applies on nearly every turn.",
}
_BOTS = {
    "random": "makes any legal move",
    "greedy": "captures whenever it can",
    "careful": "plans its captures, and remembers some cards",
    "search": "counts cards, and tries each move out in imagined games",
    "child": "stands for a child: it grabs captures, but often overlooks a move or picks one at random",
    "casual": "stands for a casual player: it plans, sometimes slips, and remembers no cards",
    "sharp": "stands for a sharp player: it seldom slips, and remembers recent cards",
}


def glossary(parts: Sequence[Part], bot_names: Iterable[str]) -> dict[str, str]:
    """The general terms, the bots that played, and the metrics that the findings or the listings' headers name."""
    kinds = {name.partition("+")[0].partition(":")[0] for name in bot_names}
    pages = [part.page for part in parts]
    headers = (name for page in pages for listing in page.listings for name in listing.header)
    changes = (row[0] for page in pages for one in page.brief.findings if isinstance(one, Listing) for row in one.rows)
    said = " ".join([*(finding for page in pages for finding in page.findings), *headers, *changes]).lower()
    bots = {name: f"A bot that {does}." for name, does in _BOTS.items() if name in kinds}
    named = (m for m in METRICS if m.topic is Topic.PLAY and m.phrase in said and m.label not in _TERMS)
    occasional = {term: meaning for term, meaning in _OF_PLAYERS.items() if term.lower() in said}
    occasional |= _OF_AN_AUDIT if any(part.page.scorecard and not part.is_scored for part in parts) else {}
    return _TERMS | occasional | bots | {metric.label: metric.meaning for metric in named}
