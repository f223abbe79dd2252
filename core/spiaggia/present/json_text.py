"""JSON as commands print it."""

from __future__ import annotations

import functools
import json
import math

_plain = json.JSONEncoder(allow_nan=False).encode


def indented_json(value: object, margin: str = "\n") -> str:
    """What `json.dumps` gives with `indent=2`, which takes twice the time and much memory for a sweep's figures."""
    if type(value) is float and math.isfinite(value):
        return repr(value)
    inner = f"{margin}  "
    if isinstance(value, dict) and value:
        ends, parts = "{}", [f"{_key(key)}: {indented_json(one, inner)}" for key, one in value.items()]
    elif isinstance(value, list | tuple) and value:
        ends, parts = "[]", [indented_json(one, inner) for one in value]
    else:
        return _plain(value)
    return f"{ends[0]}{inner}{f',{inner}'.join(parts)}{margin}{ends[1]}"


@functools.lru_cache(maxsize=1024, typed=True)
def _key(key: object) -> str:
    return _plain(key if isinstance(key, str) else _plain(key))
