"""Whoever lays a lifeguard draws two cards."""


def after_move(game, card, slot, corner):
    if game.has_tag(card, "lifeguard"):
        for _ in range(min(2, 8 - game.hand_size(game.seat))):
            game.draw(game.seat)
