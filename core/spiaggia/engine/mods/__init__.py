"""Users' mods as machine code that the scalar engine calls."""
