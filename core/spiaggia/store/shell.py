"""Commands for a user to copy."""

from __future__ import annotations

import os
import shlex
import subprocess
from collections.abc import Sequence
from pathlib import Path


def shell_line(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def how_to_mend(folder: Path) -> str:
    return f"Mend it with: {shell_line(['spiaggia', 'verify', '--repair', str(folder)])}"
