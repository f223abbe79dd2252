"""It runs where users are."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import typer

import spiaggia
import spiaggia_cli
from folders import process
from spiaggia_cli.main import app


def test_help_imports_nothing_heavy():
    script = (
        "import sys, spiaggia_cli.main; print(*sorted({'numba', 'numpy', 'pyarrow', 'scipy', 'altair'} "
        "& set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_every_command_has_help(command):
    listed = command("--help").out.partition("Study the game:\n")[2].rpartition("\n\n")[0]
    assert "..." not in listed
    names = [line.split()[0] for line in listed.splitlines() if line.startswith("  ")]
    assert sorted(names) == sorted(typer.main.get_command(app).commands)
    for name in names:
        said = command(f"{name} --help")
        assert said.status == 0 and f"Usage: spiaggia {name}" in said.out


def required_parameters(group, path=()):
    for name, found in group.commands.items():
        if hasattr(found, "commands"):
            yield from required_parameters(found, (*path, name))
        else:
            yield " ".join((*path, name)), [parameter for parameter in found.params if parameter.required]


def test_a_missing_argument_or_option_is_named(command):
    missed = []
    for words, required in required_parameters(typer.main.get_command(app)):
        for parameter in required:
            said = command(words)
            assert said.status == 2 and f"Missing {parameter.param_type_name}" in said.err, words
            missed.append(said.err)
            words += " x" if parameter.param_type_name == "argument" else f" {parameter.opts[0]} x"
    assert any("'--sql'" in message for message in missed) and len(missed) > 10


def test_with_no_writable_install_or_cache_and_an_accented_path(scratch):
    """A file stands wherever Numba would make a cache folder, which stops even root."""
    site, blocked = scratch / "site", scratch / "blocked"
    blocked.touch()
    for package in (spiaggia, spiaggia_cli):
        shutil.copytree(
            Path(package.__file__).parent, site / package.__name__, ignore=shutil.ignore_patterns("__pycache__")
        )
    for folder in [path for path in site.rglob("*") if path.is_dir()]:
        (folder / "__pycache__").touch()
    homes = dict.fromkeys(("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR", "LOCALAPPDATA"), str(blocked / "cache"))
    with process(
        "run --games 100 --engine scalar --out", "più caffè/la prova", env={"PYTHONPATH": str(site), **homes}
    ) as running:
        out, err = running.communicate()
    assert running.returncode == 0, err
    assert "Compiling" in err and "più caffè" in out and not list(scratch.rglob("*.nbi"))


def test_output_may_be_closed_early_or_be_plain_ascii(command):
    command("run --games 100 --out run")
    with process("summary run") as running:
        running.stdout.close()
        assert running.stderr.read() == ""
    with process("summary run", env={"PYTHONIOENCODING": "ascii"}) as running:
        out, err = running.communicate()
    assert (running.returncode, err) == (0, "") and "#" in out and "?" not in out


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
@pytest.mark.parametrize(("no_colour", "coloured"), [("", True), ("1", False)])
def test_the_progress_bar_goes_to_the_terminal_and_honours_no_color(scratch, no_colour, coloured):
    import pty
    import re

    ours, theirs = pty.openpty()
    with process(
        "run --games 200k --keep none --json", env={"NO_COLOR": no_colour, "TERM": "xterm-256color"}, stderr=theirs
    ) as running:
        os.close(theirs)
        shown = b""
        with os.fdopen(ours, "rb", buffering=0) as terminal:
            try:
                while block := terminal.read(4096):
                    shown += block
            except OSError:  # how Linux says that the other side has closed
                pass
        assert running.stdout.read().startswith("{")
    assert b"of 200,000 games" in shown
    assert bool(re.search(rb"\x1b\[3\d", shown)) == coloured


def test_the_advice_to_repair_quotes_a_path_with_spaces(command):
    command("run --games 5 --out", "la prova")
    next(Path("la prova/games").iterdir()).unlink()
    for said in (command("summary --json", "la prova"), command("export --table games --to g.csv", "la prova")):
        assert "--repair 'la prova'" in said.err.replace('"', "'")
