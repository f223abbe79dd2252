"""Games told event by event, for replays, reports and play in the terminal."""
