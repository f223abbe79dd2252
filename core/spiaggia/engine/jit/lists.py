"""Lists of whole numbers for mods, made at their full length. Appending is slower to compile and to run."""

from typing import Any

from numba import types
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

_LIST = types.List(types.int64)


@intrinsic
def blank_list(_: Any, length: Any) -> Any:
    """A list whose items have yet to be set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = ListInstance.allocate(context, builder, _LIST, args[0])
        items.size = args[0]
        return items.value

    return _LIST(types.int64), emit
