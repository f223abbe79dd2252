"""Every metric in plain Python, written to be read beside docs/statistics.md. `measure/` is held to it.

It reads a study's public tables and replays, and shares no code with the package. Each twin is given a list of games,
and returns a figure, or one for each seat or team. Seats count from 1.
"""

import itertools
from collections import defaultdict
from dataclasses import dataclass, field
from statistics import fmean

import naive

SECONDS_PER_MOVE = 5
TWINS = {}


@dataclass
class Round:
    seats: list  # rows of the `rounds` table
    turns: list  # rows of `turns`
    # Only in the games of the sample:
    moves: list  # rows of `moves`
    prizes: dict = field(default_factory=dict)  # the card that a turn's prize put in a pile, by turn
    declined: list = field(default_factory=list)  # the number of choices, at each decision that laid no card


@dataclass
class Game:
    rules: object
    deck: object
    seats: list  # rows of the `games` table
    rounds: list


def read_games(study, rules, deck, sample):
    """Replays are slow, so they are read only for what the tables lack."""
    by_game, by_round = defaultdict(list), {name: defaultdict(list) for name in ("rounds", "turns", "moves")}
    for row in study.table("games").to_pylist():
        by_game[row["game"]].append(row)
    for name, rows in by_round.items():
        for row in study.table(name, games=sample if name == "moves" else None).to_pylist():
            rows[row["game"], row["round"]].append(row)
    games = {number: Game(rules, deck, seats, []) for number, seats in by_game.items()}
    for key, seats in by_round["rounds"].items():
        games[key[0]].rounds.append(Round(seats, by_round["turns"][key], by_round["moves"][key]))
    never_miss = all(row["bot"] in ("random", "greedy", "careful") for row in games[1].seats)
    if rules.prize_to == "pile" or rules.play == "optional" or not never_miss:
        for number in range(1, sample + 1):
            for round_, told in zip(games[number].rounds, study.replay(number)["rounds"], strict=True):
                read_replay(round_, told["events"], rules, deck)
    return list(games.values())


def read_replay(round_, events, rules, deck):
    stopping = 1 if rules.play == "optional" else 0
    for event in events:
        if event["kind"] == "prize" and rules.prize_to == "pile":
            round_.prizes[event["turn"]] = event["card"]
        elif event["kind"] == "overlook" and event["all"]:
            round_.declined.append(event["moves"] + stopping)
        elif event["kind"] == "stop":
            round_.declined.append(len(legal_moves(event, rules, deck)) + stopping)


def legal_moves(event, rules, deck):
    """By the plain rules, so not under a mod that changes what fits."""
    table = naive.Round(rules, deck, [], event["mover"], choose=None)
    table.at.hands, table.at.power = event["hands"], event["power"]
    table.at.table = [slot["card"] for slot in event["table"]]
    table.at.attached = [slot["attached"] for slot in event["table"]]
    return table.legal_moves()


def twin(function):
    TWINS[function.__name__] = function
    return function


def rounds_of(games):
    return [round_ for game in games for round_ in game.rounds]


def a_round(games, column):
    """The mean over rounds of a column's sum over the seats. A column that a table lacks is zero."""
    return fmean(sum(seat.get(column, 0) for seat in round_.seats) for round_ in rounds_of(games))


def mean_or_zero(values):
    values = list(values)
    return fmean(values) if values else 0


def in_minutes(moves):
    return moves * SECONDS_PER_MOVE / 60


def totals(game):
    return [seat["score"] for seat in game.seats]


def standings(game, points):
    """Each team's points, or each seat's."""
    return naive.side_totals(game.rules, points)[: game.rules.teams or None]


def leaders(game, points):
    sides = standings(game, points)
    return {side for side, total in enumerate(sides) if total == max(sides)}


def leaders_by_round(game):
    points, found = [0] * game.rules.players, []
    for round_ in game.rounds:
        points = [total + seat["score"] for total, seat in zip(points, round_.seats, strict=True)]
        found.append(leaders(game, points))
    return found


def pile_of(seat):
    pile = seat["pile"] % 2**64 + (seat.get("pile_high", 0) % 2**64 << 64)
    return [card for card in range(pile.bit_length()) if pile >> card & 1]


def largest_piles(games):
    return [max(len(pile_of(seat)) for seat in round_.seats) for round_ in rounds_of(games)]


def who_had_turns(rounds):
    return {turn["seat"] for round_ in rounds for turn in round_.turns}


def decisions(games):
    """The number of choices at each."""
    return [n for round_ in rounds_of(games) for n in [*(move["choices"] for move in round_.moves), *round_.declined]]


def points_as_they_come(game):
    """The moves gone and each seat's points, after each capture, each prize to a pile, and each round."""
    gone, before = 0, [0] * game.rules.players
    for round_ in game.rounds:
        points, piles = list(before), defaultdict(list)
        for turn, moves in itertools.groupby(round_.moves, lambda move: move["turn"]):
            gains = []
            for move in moves:
                gone += 1
                gains.append((gone, move["captured"]))
            seat = move["seat"]
            for when, card in [*gains, (gone, round_.prizes.get(turn))]:
                if card is not None:
                    piles[seat].append(card)
                    points[seat - 1] = before[seat - 1] + naive.score(game.rules, game.deck, piles[seat])
                    yield when, list(points)
        before = [total + seat["score"] for total, seat in zip(before, round_.seats, strict=True)]
        yield gone, before


@twin
def win_share_N(games):
    by_game = [naive.wins(game.rules, totals(game)) for game in games]
    return [fmean(wins) for wins in zip(*by_game, strict=True)]


@twin
def score_N(games):
    return [fmean(scores) for scores in zip(*map(totals, games), strict=True)]


@twin
def team_share_N(games):
    teams, shares = games[0].rules.teams, win_share_N(games)
    return [sum(shares[team::teams]) for team in range(teams)]


@twin
def team_spread(games):
    shares = team_share_N(games)
    return max(shares) - min(shares) if shares else []


@twin
def seat_spread(games):
    shares = win_share_N(games)
    return max(shares) - min(shares)


@twin
def first_seat_edge(games):
    return win_share_N(games)[0] - 1 / games[0].rules.players


@twin
def tie_rate(games):
    return fmean(len(leaders(game, totals(game))) > 1 for game in games)


@twin
def stalemate_rate(games):
    return fmean(round_.seats[0]["end"] == "stalemate" for round_ in rounds_of(games))


@twin
def rescues(games):
    return fmean(round_.seats[0]["rescues"] for round_ in rounds_of(games))


@twin
def rounds_played(games):
    return fmean(len(game.rounds) for game in games)


@twin
def turns(games):
    return fmean(len(round_.turns) for round_ in rounds_of(games))


@twin
def turns_each(games):
    return turns(games) / games[0].rules.players


@twin
def moves(games):
    return fmean(sum(turn["plays"] for turn in round_.turns) for round_ in rounds_of(games))


@twin
def captures(games):
    return fmean(sum(turn["captures"] for turn in round_.turns) for round_ in rounds_of(games))


@twin
def minutes(games):
    return in_minutes(moves(games))


@twin
def game_minutes(games):
    return in_minutes(fmean(sum(turn["plays"] for round_ in game.rounds for turn in round_.turns) for game in games))


@twin
def longest_wait(games):
    waits = []
    for round_ in rounds_of(games):
        movers = "".join(str(move["seat"]) for move in round_.moves)
        waits += [max(len(others) for others in movers.split(str(seat["seat"]))) for seat in round_.seats]
    return in_minutes(fmean(waits))


@twin
def prizes(games):
    return fmean(sum(turn["prize"] for turn in round_.turns) for round_ in rounds_of(games))


@twin
def margin(games):
    ranked = [sorted(standings(game, totals(game))) for game in games]
    return fmean(sides[-1] - sides[-2] for sides in ranked)


@twin
def lead_changes(games):
    return fmean(
        sum(before.isdisjoint(after) for before, after in itertools.pairwise(leaders_by_round(game))) for game in games
    )


@twin
def comeback_rate(games):
    return fmean(len(led) > 1 and led[-1].isdisjoint(led[-2]) for led in map(leaders_by_round, games))


@twin
def decided_at(games):
    shares = []
    for game in games:
        winners, course = leaders(game, totals(game)), list(points_as_they_come(game))
        all_moves = course[-1][0]
        kept = list(itertools.takewhile(lambda step: leaders(game, step[1]) == winners, reversed(course)))  # noqa: B023
        shares.append(kept[-1][0] / all_moves if len(winners) == 1 and all_moves else 1)
    return fmean(shares)


@twin
def pass_rate(games):
    return mean_or_zero(turn["plays"] == 0 for round_ in rounds_of(games) for turn in round_.turns)


@twin
def shut_out_rate(games):
    return fmean(len(who_had_turns([round_])) < len(round_.seats) for round_ in rounds_of(games))


@twin
def never_played_rate(games):
    return fmean(len(who_had_turns(game.rounds)) < len(game.seats) for game in games)


@twin
def zero_score_rate(games):
    return fmean(seat["score"] == 0 for round_ in rounds_of(games) for seat in round_.seats)


@twin
def largest_pile(games):
    return fmean(largest_piles(games))


@twin
def big_pile_rate(games):
    return fmean(size >= 19 for size in largest_piles(games))


@twin
def longest_turn(games):
    return fmean(max((turn["plays"] for turn in round_.turns), default=0) for round_ in rounds_of(games))


@twin
def choices(games):
    return mean_or_zero(decisions(games))


@twin
def forced_rate(games):
    return mean_or_zero(number == 1 for number in decisions(games))


@twin
def powers_earned(games):
    return fmean(sum(move["power"] > 0 for move in round_.moves) for round_ in rounds_of(games))


@twin
def powers_spent(games):
    return fmean(sum(move["power"] < 0 for move in round_.moves) for round_ in rounds_of(games))


def from_piles(games, source):
    rules, deck = games[0].rules, games[0].deck
    cards = filter(None, (pile_of(seat) for round_ in rounds_of(games) for seat in round_.seats))
    return sum(getattr(naive.points(rules, deck, pile), source) for pile in cards) / len(rounds_of(games))


@twin
def tipo_points(games):
    return from_piles(games, "tipo")


@twin
def special_points(games):
    return from_piles(games, "special")


@twin
def series_points(games):
    return from_piles(games, "series")


@twin
def photo_points(games):
    return from_piles(games, "photo")


@twin
def order_points(games):
    return a_round(games, "order_points")


@twin
def seat_points(games):
    return a_round(games, "seat_points")


@twin
def mod_points(games):
    return a_round(games, "mod_points")
