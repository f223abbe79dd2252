"""The benchmark's pages show its stored results."""

import re

import pytest

from pages import DOCS


@pytest.fixture
def publishing(monkeypatch):
    monkeypatch.syspath_prepend(DOCS.parent)
    from benchmarks import publishing

    return publishing


def test_the_pages_are_written_from_the_stored_results(publishing):
    cpus = publishing.stored_results()
    assert publishing.FULL_PAGE.read_text(encoding="utf-8") == publishing.full_page(cpus)
    complete = [cpu for cpu in cpus if set(publishing.user_parts()) <= set(cpu["parts"])]
    assert publishing.USER_PAGE.read_text(encoding="utf-8") in map(publishing.user_page, complete)


def test_the_users_page_is_short_with_no_empty_cells_or_commits_in_its_tables(publishing):
    lines = publishing.USER_PAGE.read_text(encoding="utf-8").splitlines()
    assert len(lines) < 100
    assert [line for line in lines if line.startswith("|") and re.search(r"\|\s*\||\b[0-9a-f]{7}\b", line)] == []
