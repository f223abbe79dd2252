"""A player who passes puts the card held longest under the deck, and draws another.

Italiano: Chi passa mette sotto il mazzo la carta che ha in mano da più tempo, e ne pesca un'altra.
"""


def after_turn(game):
    if game.laid == 0 and game.hand_size(game.seat):
        game.bury(game.seat, game.hand_card(game.seat, 1))
        game.draw(game.seat)
