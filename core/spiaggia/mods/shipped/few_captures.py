"""A turn ends once it has had {most} capture(s).

Italiano: Il turno finisce quando il numero di catture arriva a {most}.
"""

PARAMETERS = {"most": 2}


def after_capture(game, card):
    if game.captures >= game.parameters.most:
        game.end_turn()
