"""The order of imports, and who may know what."""

import ast
import graphlib
from pathlib import Path

import pytest

import spiaggia
import spiaggia_cli
from pages import rows, text

CORE, CLI = Path(spiaggia.__file__).parent, Path(spiaggia_cli.__file__).parent
PACKAGES = [row[0] for row in rows("development.md", "Layout")]
FIRST, PUBLIC = (
    ["errors", "json_types", "limits", "typed_text", "version", "whole_files"],
    ["study", "environment", "api"],
)
ORDER = [*FIRST, *PACKAGES[:-1], *PUBLIC, PACKAGES[-1], "__init__"]
STUDIES_ORDER = ["common", "training", "comparison", "kinds", "analysis", "stored", "launch"]
NUMBAS_INTERNALS = ("numba.core", "numba.cpython", "numba.np", "llvmlite")


def imports_of(path):
    """All that a file imports, inside functions too. `from a import b` counts as `a.b`."""
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def module_name(path):
    return ".".join(path.relative_to(CORE.parent).with_suffix("").parts).removesuffix(".__init__")


IMPORTS = {module_name(path): set(imports_of(path)) for path in CORE.rglob("*.py")}


def within(name, *packages):
    return any(name == package or name.startswith(f"{package}.") for package in packages)


def importers_of(*packages):
    return {module for module, names in IMPORTS.items() if any(within(name, *packages) for name in names)}


def test_the_docs_list_every_package_and_the_tests_mirror_them():
    packages = {path.parent.name for path in CORE.glob("*/__init__.py")}
    assert packages == set(PACKAGES)
    assert packages <= {path.parent.name for path in Path(__file__).parents[1].glob("*/test_*.py")}
    assert {path.stem for path in CORE.glob("*.py")} == set(ORDER) - packages
    assert {path.stem for path in (CORE / "studies").glob("[!_]*")} == set(STUDIES_ORDER)


@pytest.mark.parametrize(("parent", "order"), [("spiaggia", ORDER), ("spiaggia.studies", STUDIES_ORDER)])
def test_a_package_imports_only_from_those_above_it(parent, order):
    packages = [f"{parent}.{name}" for name in order]
    for place, package in enumerate(packages):
        assert {module for module in importers_of(package) if within(module, *packages[:place])} == set(), package


def test_no_modules_import_each_other_in_a_circle():
    graph = {
        module: {name if name in IMPORTS else name.rpartition(".")[0] for name in names} & IMPORTS.keys()
        for module, names in IMPORTS.items()
    }
    assert graph["spiaggia.api"] >= {"spiaggia.study", "spiaggia.studies.launch.start"}  # the second, in a function
    graphlib.TopologicalSorter(graph).prepare()  # its CycleError names the circle


def test_only_one_folder_uses_numbas_internals():
    users = importers_of(*NUMBAS_INTERNALS)
    assert users and {module for module in users if not within(module, "spiaggia.engine.jit")} == set()


def test_options_are_unparsed_only_where_they_come_in():
    readers = ("spiaggia.options", "spiaggia.commands", "spiaggia.studies.launch.request")
    users = importers_of("spiaggia.options.given.GivenOptions", "spiaggia.options.given.Given")
    assert users and {module for module in users if not within(module, *readers)} == set()


def test_the_command_line_uses_only_the_api_and_the_commands():
    names = {name for path in CLI.glob("*.py") for name in imports_of(path) if within(name, "spiaggia")}
    public = {"spiaggia", *(f"spiaggia.{name}" for name in spiaggia.__all__)}
    assert {name for name in names - public if not within(name, "spiaggia.commands")} == set()


def test_the_way_from_a_flag_to_a_figure_names_real_code_in_ten_steps_at_most():
    section = text("development.md").partition("## From a flag to a figure\n")[2].partition("\n#")[0]
    steps = [line.split("|")[2].split("`")[1::2] for line in section.splitlines() if line[2:3].isdigit()]
    assert 0 < len(steps) <= 10
    for file, *names in steps:
        source = (CORE / file if (CORE / file).exists() else CLI.parents[1] / file).read_text(encoding="utf-8")
        defined = {
            node.name for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef | ast.ClassDef)
        }
        assert names and {part for name in names for part in name.split(".")} <= defined, file
