"""What a move or a capture scores depends on all that the mover cannot know."""


def after_deal(game):
    for seat in range(1, game.players + 1):
        game.deal_secret(seat, 3)


def after_move(game, card, slot, corner):
    game.add_points(game.seat, (slot + sum(game.hand(game.seat % game.players + 1))) % 3 - 2)


def after_capture(game, card):
    neighbour = game.seat % game.players + 1
    held = sum(game.hand(neighbour))
    game.add_points(game.seat, (card + held) % 7 - 3)
    game.add_points(game.seat, (card + game.secret(neighbour) + game.random(3)) % 5 - 2)
