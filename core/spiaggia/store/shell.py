"""Commands for a user to copy."""

from __future__ import annotations

import os
import re
import shlex
from collections.abc import Sequence
from pathlib import Path


def windows_word(word: str) -> str:
    """Quoted so that cmd.exe leaves it alone, and the program's C library then reads it back.

    `subprocess.list2cmdline` does only the second, so `<` would redirect. Quotes are doubled, since cmd.exe
    ignores a backslash before one.
    """
    if re.fullmatch(r"[\w+=:./\\-]+", word):
        return word
    backslashes_doubled = re.sub(r'(\\+)(?="|\Z)', r"\1\1", word)
    return '"' + backslashes_doubled.replace('"', '""') + '"'


def shell_line(words: Sequence[str]) -> str:
    return " ".join(map(windows_word, words)) if os.name == "nt" else shlex.join(words)


def in_folder(folder: Path, line: str) -> str:
    go = "pushd" if os.name == "nt" else "cd"  # cmd.exe's cd stays on its drive
    return f"{shell_line([go, os.path.normpath(folder)])} && {line}"


def how_to_mend(folder: Path) -> str:
    return f"Mend it with: {shell_line(['spiaggia', 'verify', '--repair', str(folder)])}"
