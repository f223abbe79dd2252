"""Each card left in hand at the end of a round costs {tipo} point(s), and a special {special}.

Italiano: A fine manche ogni tipo rimasto in mano toglie {tipo} al punteggio, e ogni speciale {special}.
"""

PARAMETERS = {"tipo": 1, "special": 3}


def score(game, seat):
    cost = 0
    for place in range(1, game.hand_size(seat) + 1):
        cost += game.parameters.special if game.is_special(game.hand_card(seat, place)) else game.parameters.tipo
    return -cost
