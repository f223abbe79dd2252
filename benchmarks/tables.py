"""Figures as text, and as Markdown tables."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from benchmarks.measuring import MEASURED, Figure


def _number(value: float, digits: int) -> str:
    return f"{float(f'{value:.{digits}g}'):,.0f}" if value >= 100 else f"{value:.3g}"


def cell(found: Figure) -> str:
    """What was repeated has three significant digits, and a single count has five."""
    repeated = found["repeats"] > 1
    median, low, high = (_number(found[key], 3 if repeated else 5) for key in ("median", "low", "high"))
    return f"{median} {found['unit']}".rstrip() + f" ({low}–{high})" * repeated


def judged_cell(found: Figure) -> str:
    """With its target, if it has one."""
    if found["met"] is None:
        return cell(found)
    target = f"at least {found['least']:,g}" if found["least"] else f"at most {found['most']:,g}"
    return f"{cell(found)}; {target}: {'met' if found['met'] else 'MISSED'}"


def line(found: Figure) -> str:
    column = f" / {found['column']}" if found["column"] != MEASURED else ""
    return f"{found['what']}{column}: {judged_cell(found)}"


def table(figures: Iterable[Figure], show: Callable[[Figure], str]) -> Iterator[str]:
    """Every row must have a figure in every column."""
    cells = {(found["what"], found["column"]): show(found) for found in figures}
    rows, columns = (dict.fromkeys(names) for names in zip(*cells, strict=True))
    yield f"| What | {' | '.join(columns)} |"
    yield "|---" * (1 + len(columns)) + "|"
    for what in rows:
        yield f"| {what} | {' | '.join(cells[what, column] for column in columns)} |"
