"""Mods as data: rules that users write as plain functions. `engine/mods/` compiles and runs them."""
