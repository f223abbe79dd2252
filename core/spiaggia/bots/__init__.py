"""Bots as data, a module to each kind. `roster` finds them, and the engines play them."""
