"""Playing shards of games, and keeping them in a folder."""
