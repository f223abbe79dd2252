"""A user's SQL, checked to be one statement that only reads."""

from __future__ import annotations

import re
from dataclasses import dataclass

import duckdb
from duckdb import StatementType

from spiaggia.errors import InputError
from spiaggia.studies.analysis.connection import explained

_EXPLAIN = re.compile(r"explain\b\s*(analy[sz]e\b|\(\s*(analy[sz]e|format)\b[^)]*\))?", re.IGNORECASE)
_READING = (StatementType.SELECT, StatementType.CALL, StatementType.PRAGMA)


@dataclass(frozen=True)
class Statement:
    text: str  # without any semicolon at its end
    is_explain: bool
    has_open_pivot: bool  # a PIVOT without IN, whose columns depend on the rows

    @classmethod
    def read(cls, sql: str) -> Statement:
        sql = sql.encode(errors="replace").decode()  # a command line may hold bytes that are not UTF-8
        with explained():
            kinds = [statement.type for statement in duckdb.extract_statements(sql)]
        text = _trimmed(sql)
        explain = _EXPLAIN.match(text)
        is_simple = len(kinds) == 1 and kinds[0] in _READING
        if not is_simple and not _is_subquery(text[explain.end() :] if explain else text):
            raise InputError("Give one SELECT, as in: SELECT seat, avg(win) FROM games GROUP BY seat")
        # DuckDB makes several statements of such a PIVOT. Older versions list them, and newer ones call them MULTI.
        return cls(text, explain is not None, len(kinds) > 1 or kinds == [StatementType.MULTI])


def _trimmed(sql: str) -> str:
    """Without the comments before the statement, or the semicolons after it."""
    content = sql.encode()  # since tokens are placed by the byte
    starts = [start for start, kind in duckdb.tokenize(sql) if kind != duckdb.token_type.comment]
    end = len(content)
    while starts and content.startswith(b";", starts[-1]):
        end = starts.pop()
    return content[starts[0] : end].decode() if starts else ""


def _is_subquery(sql: str) -> bool:
    """Only what reads may stand after FROM."""
    try:
        duckdb.extract_statements(f"FROM ({sql}\n)")
    except duckdb.Error:
        return False
    return True
