"""The order of imports, and the command line's small surface."""

import ast
from pathlib import Path

import pytest

import spiaggia
import spiaggia_cli
from pages import rows

CORE, CLI = Path(spiaggia.__file__).parent, Path(spiaggia_cli.__file__).parent
PACKAGES = [row[0] for row in rows("development.md", "Layout")]
ORDER = ["errors", "json_types", "whole_files", *PACKAGES[:-1], "study", "environment", "api", PACKAGES[-1], "__init__"]


def imported(folder):
    """The library's modules that the files import, anywhere in them."""
    for path in [folder] if folder.is_file() else folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            names += [node.module] if isinstance(node, ast.ImportFrom) else []
            yield from ((path.name, name) for name in names if name.partition(".")[0] == "spiaggia")


def test_the_docs_list_every_package_and_the_tests_mirror_them():
    packages = {path.parent.name for path in CORE.glob("*/__init__.py")}
    assert packages == set(PACKAGES)
    assert packages <= {path.parent.name for path in Path(__file__).parents[1].glob("*/test_*.py")}
    assert {path.stem for path in CORE.glob("*.py")} == set(ORDER) - packages


@pytest.mark.parametrize("name", ORDER)
def test_a_package_imports_only_from_those_above_it(name):
    allowed = {f"spiaggia.{above}" for above in ORDER[: ORDER.index(name) + 1]}
    home = CORE / name if name in PACKAGES else CORE / f"{name}.py"
    assert [(file, module) for file, module in imported(home) if ".".join(module.split(".")[:2]) not in allowed] == []


def test_the_command_line_uses_only_the_api_and_the_commands():
    assert {".".join(module.split(".")[:2]) for _, module in imported(CLI)} == {"spiaggia", "spiaggia.commands"}
