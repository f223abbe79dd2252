"""Charts: `kinds` describes them, `vega` draws them with `stacked` and `parts`, and `rendering` makes SVG and PNG."""
