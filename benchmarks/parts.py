"""The parts of the benchmark. Each is a function that yields figures."""

from __future__ import annotations

from typing import NamedTuple


class Part(NamedTuple):
    module: str
    title: str


# Those for docs/performance.md, and for the targets against the release.
MAIN = {
    "commands": Part("commands", "Whole commands"),
    "bots": Part("kernels", "The engines against C"),
    "costs": Part("kernels", "What slows `greedy` bots"),
    "kernel": Part("release", "The lanes kernel against the release"),
    "instructions": Part("instructions", "The lanes kernel's instructions"),
    "settings": Part("release", "Other settings, bots and engines against the release"),
    "default_command": Part("release", "The default command against the release"),
    "waits": Part("release", "Short runs"),
    "wide_sweep": Part("release", "A sweep of many small variants"),
    "memory": Part("commands", "Memory"),
}
PARTS = MAIN | {
    "avx2": Part("kernels", "Compiled for AVX2"),
    "variants": Part("kernels", "Moves a second, with one thing changed"),
    "one_slot": Part("kernels", "A table of one card"),
    "mods": Part("kernels", "The shipped mods, with `greedy` bots on the scalar engine"),
    "expansions": Part("kernels", "Questions and large decks, with `careful` bots on the scalar engine"),
    "aware": Part("kernels", "`careful+aware` against `careful`, on the scalar engine"),
    "training": Part("commands", "`--adapt` and `audit`, on all the cores"),
    "threads": Part("commands", "Threads"),
    "dask": Part("cluster", "Dask workers against threads"),
    "sweep": Part("commands", "A sweep of large variants"),
    "race": Part("commands", "Racing"),
    "moves_table": Part("commands", "Exporting moves"),
    "hundred_million": Part("commands", "A hundred million games"),
    "arm": Part("arm", "Instructions on ARM"),
    "peers": Part("peers", "Other engines"),
    "search": Part("peers", "Search"),
}
