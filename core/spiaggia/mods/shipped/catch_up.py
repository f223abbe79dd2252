"""Whoever alone has the lowest total before a round gets {bonus} point(s) more in it.

Italiano: Chi ha da solo il totale più basso prima di una manche aggiunge {bonus} al suo punteggio.
"""

PARAMETERS = {"bonus": 5}


def score(game, seat):
    for other in range(1, game.players + 1):
        if other != seat and game.total(other) <= game.total(seat):
            return 0
    return game.parameters.bonus
