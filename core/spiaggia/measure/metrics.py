"""Every metric, declared once. Tallies, JSON, listings, `--rank`, `--goal` and exports all follow this list."""

from collections.abc import Callable
from dataclasses import replace
from operator import attrgetter

import numpy as np

from spiaggia.engine.output import round_arrays
from spiaggia.engine.output.game_arrays import Source
from spiaggia.measure import bounds
from spiaggia.measure.batch import over_rounds
from spiaggia.measure.formulas import (
    ROUNDS,
    SAMPLED_ROUNDS,
    Bound,
    Counter,
    Evidence,
    Formula,
    Spreads,
    per,
    per_game,
    per_round,
    share_of,
    share_of_games,
    share_of_rounds,
    total,
)
from spiaggia.measure.metric import Better, Metric, Metrics, Topic
from spiaggia.stats.measure_arrays import Figures
from spiaggia.stats.tally import WIN
from spiaggia.stats.units import Unit
from spiaggia.variants.variant import Variant

EXAMPLE_PILE = 19  # the cards in the rulebook's scoring example


def _counted(name: str, field: int) -> Counter:
    return Counter(name, lambda batch: over_rounds(batch.by_round(field)))


def _detail(name: str, row: int) -> Counter:
    return Counter(name, lambda batch: batch.detail(row), sampled=True)


# Counters that several metrics or studies share.
WINS = Counter("wins", lambda batch: batch.wins)
WINS_SQUARED = Counter("wins_squared", lambda batch: batch.wins * batch.wins)
SCORES = Counter("scores", lambda batch: batch.totals)
SCORES_SQUARED = Counter("scores_squared", lambda batch: batch.totals.astype(np.int64) * batch.totals)
STALEMATES = Counter("stalemates", lambda batch: over_rounds(batch.rounds.end == round_arrays.STALEMATE))
PLAYS = Counter("plays", lambda batch: batch.moves)
PRIZES = _counted("prizes", round_arrays.PRIZES)
TURNS = _counted("turns", round_arrays.TURNS)
PARTS = Counter("parts", lambda batch: over_rounds(batch.rounds.parts.sum(axis=2, dtype=np.uint8)))
BANKED = Counter(
    "banked",
    lambda batch: batch.rounds.modded[:, round_arrays.STOLEN].sum(axis=(0, 1)),  # in which thefts cancel out
    applies=lambda variant: variant.mods_call("bank"),
)
DECISIONS = _detail("decisions", round_arrays.DECISIONS)
PASSES = _counted("passes", round_arrays.PASSES)
RESCUES = Counter("rescues", lambda batch: over_rounds(batch.rounds.rescues))
ZERO_SCORES = Counter("zero_scores", lambda batch: batch.zero_scores)
WAITS = Counter("waits", lambda batch: batch.course.waits, sampled=True)
_PARTS_OF_A_GAME = 1_000_000
DECIDED = Counter(
    "decided",
    lambda batch: np.where(
        batch.moves, _PARTS_OF_A_GAME * batch.course.decided // batch.moves.clip(1), _PARTS_OF_A_GAME
    ),
    sampled=True,
)
_TURNS_A_ROUND = per_round(TURNS, bounds.most_turns, bounds.futile_turns)


def _seat_shares(e: Evidence) -> list[Figures]:
    by_seat, most = zip(e[WINS] / WIN, e[WINS_SQUARED] / WIN**2, strict=True), 1 / e.each(bounds.side_size)
    return [e.ratio(wins, e.games, most, is_share=True, squares=squares) for wins, squares in by_seat]


def _win_shares(e: Evidence) -> list[Figures]:
    return e.once(_seat_shares)


def _scores(e: Evidence) -> list[Figures]:
    lowest, highest = e.each_seat(bounds.lowest_scores), e.each_seat(bounds.highest_scores)
    by_seat = zip(e[SCORES], e[SCORES_SQUARED], highest, lowest, strict=True)
    return [e.ratio(scores, e.games, most, least, squares=squares) for scores, squares, most, least in by_seat]


def _team_shares(e: Evidence) -> list[Figures]:
    """Partners always win together, so a team's share follows from its first seat's."""
    if not e.teams:
        return []
    size = e.players // e.teams
    by_team = zip(e[WINS][: e.teams] * size / WIN, e[WINS_SQUARED][: e.teams] * (size / WIN) ** 2, strict=True)
    return [e.ratio(wins, e.games, 1, is_share=True, squares=squares) for wins, squares in by_team]


def _rounds_played(e: Evidence) -> Figures:
    return e.ratio(e.rounds, e.games, e.each(lambda variant: variant.rules.rounds), e.each(bounds.fewest_rounds))


def _captures(e: Evidence) -> Figures:
    parts, piled_prizes = e[PARTS], e[PRIZES] * e.each(lambda variant: variant.rules.prize_to == "pile")
    piled = parts[round_arrays.TIPI] + parts[round_arrays.SPECIALS]
    return e.ratio(piled - piled_prizes - e[BANKED], e.rounds, e.each(bounds.most_captures))


def _minutes(e: Evidence) -> Figures:
    return e.ratio(e[PLAYS], e.rounds, e.each(bounds.most_moves)).scaled(e.seconds_per_move / 60)


def _game_minutes(e: Evidence) -> Figures:
    most = e.each(lambda variant: variant.rules.rounds * bounds.most_moves(variant))
    return e.ratio(e[PLAYS], e.games, most).scaled(e.seconds_per_move / 60)


def _longest_wait(e: Evidence) -> Figures:
    return e.ratio(e[WAITS], e.rounds * e.players, e.each(bounds.most_moves)).scaled(e.seconds_per_move / 60)


def _turns_each(e: Evidence) -> Figures:
    turns = _TURNS_A_ROUND.measure(e)
    assert isinstance(turns, Figures)
    return turns.scaled(1 / e.players)


def _zero_score_rate(e: Evidence) -> Figures:
    return e.share(e[ZERO_SCORES], e.rounds * e.players, lambda variant: bounds.lowest_score(variant) <= 0)


def _pass_rate(e: Evidence) -> Figures:
    turns = e[TURNS]
    rate = e.share(e[PASSES], turns)
    futile = e.each(bounds.futile_turns) * (total(turns) > 0)
    return replace(rate, is_share=futile == 0, jump=(1 - rate.value) * futile / np.maximum(total(turns) + futile, 1))


def _from(source: Source, applies: Callable[[Variant], bool]) -> Counter:
    return Counter(f"{source}_points", lambda batch: batch.points(source).sum(axis=(0, 1)), applies=applies)


def _points(source: str, meaning: str, formula: Formula, scoring: tuple[str, ...], shown: bool = False) -> Metric:
    name, label = f"{source}_points", f"{source.capitalize()} points a round"
    trend = f"{source} points [rise|fall]"
    return Metric(name, label, meaning, formula, topic=Topic.POINTS, shown_at_zero=shown, scoring=scoring, trend=trend)


def _pile_points(
    source: str, part: int, most: Bound, own: Source | None = None, least: Bound = lambda variant: 0
) -> Metric:
    """`own` names the points to count where a deck's cards have points of their own."""
    setting, counters = f"{source}_points", [_from(own, lambda variant: variant.deck.has_own_points)] if own else []

    def measure(e: Evidence) -> Figures:
        if counters and e.has(counters[0]):
            return e.ratio(e[counters[0]], e.rounds, e.each(most), e.each(least))
        return e.ratio(e[PARTS][part] * e.each(attrgetter(f"rules.{setting}")), e.rounds, e.each(most))

    scoring = (setting, "series_size") if source == "series" else (setting,)
    return _points(source, "All seats together.", Formula((PARTS, *counters), measure), scoring, shown=True)


def _bonus_points(source: str) -> Metric:
    setting = f"{source}_bonus"

    def measure(e: Evidence) -> Figures:
        bonus = e.each(lambda variant: sum(getattr(variant.rules, setting)))
        return e.ratio(e.rounds * bonus, e.rounds, bonus, least=bonus)

    return _points(source, f"All seats together: the sum of {setting}.", Formula((), measure), (setting,))


MOD_POINTS = _from(Source.MODS, lambda variant: bool(variant.mods))


def _mod_points(e: Evidence) -> Figures:
    most = e.players * e.each(bounds.most_mod_points)
    return e.ratio(e[MOD_POINTS], e.rounds, most, least=-most)


METRICS = Metrics(
    Metric(
        "win_share_N",
        "Seat N win share",
        "Share of games won; each of k joint winners gets 1/k.",
        Formula((WINS, WINS_SQUARED), _win_shares),
        Unit.SHARE,
        topic=Topic.SEAT,
    ),
    Metric(
        "score_N",
        "Seat N score",
        "Mean total for a game.",
        Formula((SCORES, SCORES_SQUARED), _scores),
        topic=Topic.SEAT,
    ),
    Metric(
        "team_share_N",
        "Team N win share",
        "Share of games won, where there are teams.",
        Formula((WINS, WINS_SQUARED), _team_shares),
        Unit.SHARE,
        topic=Topic.SEAT,
    ),
    Metric(
        "team_spread",
        "Team spread",
        "The best team's win share less the worst team's, where there are teams.",
        Formula((WINS, WINS_SQUARED), lambda e: Spreads(_team_shares(e)) if e.teams else ()),
        Unit.GAP,
        Better.LOWER,
        trend="the teams are [less|more] even",
    ),
    Metric(
        "seat_spread",
        "Seat spread",
        "The best seat's win share less the worst seat's.",
        Formula((WINS, WINS_SQUARED), lambda e: Spreads(_win_shares(e))),
        Unit.GAP,
        Better.LOWER,
        trend="the seats are [less|more] even",
    ),
    Metric(
        "first_seat_edge",
        "First seat's edge",
        "Seat 1's win share less the fair share.",
        Formula((WINS, WINS_SQUARED), lambda e: _win_shares(e)[0].less(1 / e.players)),
        Unit.GAP,
        Better.NEARER_ZERO,
        trend="seat 1 wins [more|less] often",
    ),
    Metric(
        "tie_rate",
        "Tied games",
        "Share of games with joint winners.",
        share_of_games(Counter("ties", lambda batch: batch.margins == 0)),
        Unit.SHARE,
        Better.LOWER,
        trend="[more|fewer] games are tied",
    ),
    Metric(
        "stalemate_rate",
        "Stalemates",
        "Share of rounds that end in a stalemate.",
        share_of_rounds(STALEMATES),
        Unit.SHARE,
        Better.LOWER,
        scoring=(),
        trend="[more|fewer] rounds lock up",
    ),
    Metric(
        "rescues",
        "Rescues a round",
        "Stalemates that a rescue rule broke.",
        per_round(RESCUES, bounds.most_rescues, bounds.futile_swaps),
        shown_at_zero=False,
        scoring=(),
        trend="[more|fewer] locked rounds are rescued",
    ),
    Metric(
        "rounds_played",
        "Rounds a game",
        "Rounds played, which target_score can cut short.",
        Formula((ROUNDS,), _rounds_played),
        scoring=(),
        trend="a game has [more|fewer] rounds",
    ),
    Metric(
        "turns",
        "Turns a round",
        "Turns begun, passes included.",
        _TURNS_A_ROUND,
        scoring=(),
        trend="a round has [more|fewer] turns",
    ),
    Metric(
        "turns_each",
        "Turns each a round",
        "Turns that a player gets in a round.",
        Formula((TURNS,), _turns_each),
        better=Better.HIGHER,
        scoring=(),
        trend="players get [more|fewer] turns",
    ),
    Metric(
        "moves",
        "Moves a round",
        "Cards laid.",
        per_round(PLAYS, bounds.most_moves),
        scoring=(),
        trend="a round has [more|fewer] moves",
    ),
    Metric(
        "captures",
        "Captures a round",
        "Table cards captured.",
        Formula((PARTS, PRIZES, BANKED), _captures),
        scoring=(),
        trend="a round has [more|fewer] captures",
    ),
    Metric(
        "minutes",
        "Minutes a round",
        "Moves times the stated seconds per move. The rulebook says ten.",
        Formula((PLAYS,), _minutes),
        scoring=(),
        trend="rounds are [longer|shorter]",
    ),
    Metric(
        "game_minutes",
        "Game length",
        "Minutes for the whole game.",
        Formula((PLAYS,), _game_minutes),
        better=Better.LOWER,
        counts="minutes",
        scoring=(),
        trend="games are [longer|shorter]",
    ),
    Metric(
        "longest_wait",
        "Longest wait",
        "Minutes of the longest stretch of others' moves in a round; the mean over seats and rounds. Sampled.",
        Formula((WAITS, SAMPLED_ROUNDS), _longest_wait),
        better=Better.LOWER,
        counts="minutes",
        scoring=(),
        trend="waits are [longer|shorter]",
    ),
    Metric(
        "prizes",
        "Prizes a round",
        "Prize cards taken.",
        per_round(PRIZES, bounds.most_prizes),
        scoring=(),
        trend="a round has [more|fewer] prizes",
    ),
    Metric(
        "margin",
        "Winning margin",
        "The highest total less the second highest; 0 in a tie.",
        per_game(Counter("margin", lambda batch: batch.margins), bounds.widest_margin),
        counts="points",
        in_points=True,
        better=Better.LOWER,
        trend="winning margins are [wider|narrower]",
    ),
    Metric(
        "lead_changes",
        "Lead changes a game",
        "Rounds after which none of the earlier leaders still leads.",
        per_game(
            Counter("lead_changes", lambda batch: over_rounds(batch.lead_lost)),
            lambda variant: variant.rules.rounds - 1,
        ),
        better=Better.HIGHER,
        trend="the lead changes [more|less] often",
    ),
    Metric(
        "comeback_rate",
        "Comebacks",
        "Share of games whose winners all trailed before the last round.",
        share_of_games(Counter("comebacks", lambda batch: batch.comebacks), lambda variant: variant.rules.rounds > 1),
        Unit.SHARE,
        Better.HIGHER,
        trend="comebacks are [commoner|rarer]",
    ),
    Metric(
        "decided_at",
        "Decided at",
        "Share of a game's moves gone when the winner takes the lead for good; all of them in a tie. Sampled.",
        Formula((DECIDED,), lambda e: e.share(e[DECIDED] / _PARTS_OF_A_GAME, e.games)),
        Unit.SHARE,
        Better.HIGHER,
        trend="games are decided [later|sooner]",
    ),
    Metric(
        "pass_rate",
        "Turns passed",
        "Share of turns in which no card was laid.",
        Formula((PASSES, TURNS), _pass_rate),
        Unit.SHARE,
        Better.LOWER,
        scoring=(),
        trend="players pass [more|less] often",
    ),
    Metric(
        "shut_out_rate",
        "Rounds with a shut-out",
        "Share of rounds in which someone never got a turn.",
        share_of_rounds(Counter("shut_outs", lambda batch: over_rounds(batch.shut_outs))),
        Unit.SHARE,
        Better.LOWER,
        scoring=(),
        trend="[more|fewer] rounds leave someone out",
    ),
    Metric(
        "never_played_rate",
        "Games with a player left out",
        "Share of games in which someone never gets a turn.",
        share_of_games(Counter("never_played", lambda batch: batch.never_played)),
        Unit.SHARE,
        Better.LOWER,
        scoring=(),
        trend="[more|fewer] whole games leave someone out",
    ),
    Metric(
        "zero_score_rate",
        "Scoreless rounds",
        "Share of a seat's rounds that score nothing.",
        Formula((ZERO_SCORES,), _zero_score_rate),
        Unit.SHARE,
        Better.LOWER,
        in_points=True,
        trend="scoreless rounds are [commoner|rarer]",
    ),
    Metric(
        "largest_pile",
        "Largest pile",
        "Cards in a round's largest pile.",
        per_round(Counter("largest_pile", lambda batch: over_rounds(batch.largest_piles)), bounds.largest_pile),
        scoring=(),
        trend="the largest pile is [larger|smaller]",
    ),
    Metric(
        "big_pile_rate",
        f"Rounds with a {EXAMPLE_PILE}-card pile",
        "Share of rounds with a pile at least as large as the rulebook's example.",
        share_of_rounds(
            Counter("big_piles", lambda batch: over_rounds(batch.largest_piles >= EXAMPLE_PILE)),
            lambda variant: bounds.largest_pile(variant) >= EXAMPLE_PILE,
        ),
        Unit.SHARE,
        scoring=(),
        trend="very large piles are [commoner|rarer]",
    ),
    Metric(
        "longest_turn",
        "Longest turn",
        "Cards laid in a round's longest turn. Sampled.",
        per_round(_detail("longest_turn", round_arrays.LONGEST_TURN), bounds.longest_turn),
        better=Better.LOWER,
        counts="cards",
        scoring=(),
        trend="the longest turn is [longer|shorter]",
    ),
    Metric(
        "choices",
        "Choices a move",
        "Legal (card, corner) moves, and stopping where allowed. Sampled.",
        per(_detail("choices", round_arrays.CHOICES), DECISIONS, bounds.most_choices, bounds.fewest_choices),
        scoring=(),
        trend="a move has [more|fewer] choices",
    ),
    Metric(
        "forced_rate",
        "Forced moves",
        "Share of decisions with a single choice. Sampled.",
        share_of(
            _detail("forced", round_arrays.FORCED), DECISIONS, lambda variant: bounds.fewest_choices(variant) == 1
        ),
        Unit.SHARE,
        Better.LOWER,
        scoring=(),
        trend="moves are forced [more|less] often",
    ),
    Metric(
        "powers_earned",
        "Powers earned a round",
        "Jokers laid on the same joker. Sampled.",
        per_round(_detail("powers_earned", round_arrays.EARNED), bounds.most_powers_earned),
        scoring=(),
        trend="[more|fewer] powers are earned",
    ),
    Metric(
        "powers_spent",
        "Powers spent a round",
        "Moves that did not fit. Sampled.",
        per_round(_detail("powers_spent", round_arrays.SPENT), bounds.most_powers_spent),
        scoring=(),
        trend="[more|fewer] powers are spent",
    ),
    _pile_points("tipo", round_arrays.TIPI, bounds.most_tipo_points, Source.TIPI, bounds.least_tipo_points),
    _pile_points(
        "special", round_arrays.SPECIALS, bounds.most_special_points, Source.SPECIALS, bounds.least_special_points
    ),
    _pile_points("series", round_arrays.FULL_SERIES, bounds.most_series_points),
    _pile_points("photo", round_arrays.BEACHES, bounds.most_photo_points),
    _bonus_points("order"),
    _bonus_points("seat"),
    _points("mod", "All seats together: what mods add or take away.", Formula((MOD_POINTS,), _mod_points), scoring=()),
)
