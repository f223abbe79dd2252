"""A player who passes may put any of their cards under the deck, one at a time, and then draws as many.

Italiano: Chi passa può mettere sotto il mazzo quante carte vuole, una alla volta, e poi ne pesca altrettante.
"""


def after_turn(game):
    swapped = 0
    while game.laid == 0 and game.hand_size(game.seat) > 0 and game.may(game.seat, "swap a card"):
        game.bury(game.seat, game.choose_card(game.seat, game.hand(game.seat)))
        swapped += 1
    for _ in range(swapped):
        game.draw(game.seat)
