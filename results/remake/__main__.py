"""Play the studies, and write results/README.md, its charts, and the findings in the main README."""

from __future__ import annotations

import re
from collections.abc import Iterable

import jinja2
from results.remake import goals, lookups
from results.remake.charts import page_charts
from results.remake.playing import PLAYERS, RESULTS

from spiaggia.present.charts.rendering import to_svg


def _header(*cells: Iterable[object]) -> str:
    names = [str(name) for cell in cells for name in ([cell] if isinstance(cell, str) else cell)]
    return f"| {' | '.join(names)} |\n|{'---|' * len(names)}"


def main() -> None:
    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESULTS / "remake"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    templates.globals |= vars(lookups) | vars(goals) | {"PLAYERS": PLAYERS, "header": _header}
    (RESULTS / "README.md").write_text(templates.get_template("page.md.jinja").render(), encoding="utf-8")

    readme, findings = RESULTS.parent / "README.md", templates.get_template("findings.md.jinja").render()
    between = re.compile(r"(?<=<!-- findings -->\n).*?(?=<!-- end -->)", re.DOTALL)
    readme.write_text(between.sub(lambda _: findings, readme.read_text(encoding="utf-8")), encoding="utf-8")

    (RESULTS / "charts").mkdir(exist_ok=True)
    for name, chart in page_charts():
        (RESULTS / "charts" / f"{name}.svg").write_text(to_svg(chart), encoding="utf-8")
    print(f"Wrote {RESULTS / 'README.md'}")


if __name__ == "__main__":
    main()
