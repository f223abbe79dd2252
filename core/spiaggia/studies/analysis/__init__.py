"""Looking into stored games: tables that are played again from the seed, SQL over them, and users' own metrics."""
