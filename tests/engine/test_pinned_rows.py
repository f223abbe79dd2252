"""A seed's games are fixed for each rules version: the public rows, replays and figures are the release's."""

import json

import pytest

import pinning
from helpers import DATA

PINNED = json.loads((DATA / "pinned-rows.json").read_bytes())


@pytest.mark.parametrize("case", pinning.CASES)
def test_every_bot_plays_the_releases_games_on_each_engine(case, tmp_path):
    for engine in ("scalar",) if case.startswith("python") else ("scalar", "lanes"):
        assert pinning.pinned(case, tmp_path / engine, engine) == PINNED[case]
