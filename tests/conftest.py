import json
import logging
import sys
from typing import NamedTuple

import pytest


class Said(NamedTuple):
    status: int
    out: str
    err: str

    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Work in an empty folder, so that results/runs/ lands there."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command(scratch, monkeypatch, capsys):
    """Run `spiaggia` in this process. Words are split on spaces; later arguments are taken whole."""
    from spiaggia_cli import main

    log = logging.getLogger("spiaggia")
    monkeypatch.setattr(main, "answer_interrupts", lambda: None)
    monkeypatch.setenv("COLUMNS", "110")
    for name in ("level", "propagate"):
        monkeypatch.setattr(log, name, getattr(log, name))

    def run(words, *more):
        monkeypatch.setattr(log, "handlers", [])
        monkeypatch.setattr(sys, "argv", ["spiaggia", *words.split(), *map(str, more)])
        with pytest.raises(SystemExit) as stopped:
            main.main()
        return Said(stopped.value.code or 0, *capsys.readouterr())

    return run
