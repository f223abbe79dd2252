"""A captured special costs 7 points, in place of scoring 3."""


def after_capture(game, card):
    if game.is_special(card):
        game.add_points(game.seat, -10)
