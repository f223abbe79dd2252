"""The rules and the deck, as data."""
