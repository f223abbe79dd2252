"""Each player is dealt a secret favourite series, whose cards score {bonus} point(s) more in that round.

Italiano: Ognuno riceve in segreto una serie preferita, le cui carte valgono {bonus} in più in quella manche.
"""

PARAMETERS = {"bonus": 1}


def after_deal(game):
    series = 1 + max(game.series(card) for card in range(game.cards))
    for seat in range(1, game.players + 1):
        game.deal_secret(seat, max(series, 1))


def score(game, seat):
    return game.parameters.bonus * sum(game.series(card) == game.secret(seat) for card in game.pile(seat))
