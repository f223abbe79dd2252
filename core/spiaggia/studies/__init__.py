"""Each kind of study: what it plays, and what it concludes."""
