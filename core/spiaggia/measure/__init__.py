"""From games to figures: the metrics and columns, the tallies that they are summed in, and their intervals."""
