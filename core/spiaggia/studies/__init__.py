"""Studies from end to end: options, a spec, games in a folder, and a result. `kinds/` has a module for each."""
