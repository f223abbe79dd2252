"""Every action, at random."""


def anything(game):
    seat, choice = 1 + game.random(game.players), game.random(20)
    if choice < 5 and game.hand_size(seat) < 8:
        game.draw(seat)
    elif choice < 10 and game.hand_size(seat):
        game.bury(seat, game.hand_card(seat, 1 + game.random(game.hand_size(seat))))
    elif choice < 13 and game.pile_size(seat):
        game.steal(seat, game.seat, game.pile_card(seat, 1))
    elif choice == 13:
        game.add_points(seat, game.random(9) - 5)
    elif choice == 14:
        game.add_power(2)
    elif choice == 15:
        game.skip_next()
    elif choice == 16:
        game.end_turn()
    elif choice == 17 and game.random(8) == 0:
        game.end_round()


def after_deal(game):
    anything(game)


def after_move(game, card, slot, corner):
    anything(game)


def after_capture(game, card):
    anything(game)


def after_turn(game):
    anything(game)
