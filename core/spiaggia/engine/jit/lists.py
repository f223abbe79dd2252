"""Lists for mods, made with room for their items. Growing a list costs more than making it."""

from typing import Any

from numba import types
from numba.cpython.listobj import ListInstance
from numba.extending import intrinsic

_LIST = types.List(types.int64)


def roomy_list(context: Any, builder: Any, kind: Any) -> Any:
    """Emit an empty list with room for seven items. With room for more, the first `append` would shrink it."""
    items = ListInstance.allocate(context, builder, kind, 7)
    items.size = context.get_constant(types.intp, 0)
    return items.value


@intrinsic
def blank_list(_: Any, length: Any) -> Any:
    """A list whose items have yet to be set."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        items = ListInstance.allocate(context, builder, _LIST, args[0])
        items.size = args[0]
        return items.value

    return _LIST(types.int64), emit
