"""What JSON and TOML hold. Only the functions that read or write them use it: the rest pass typed values."""

from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]
