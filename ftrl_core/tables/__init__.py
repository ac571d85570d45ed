"""Tables as people save them, read into numbers, and written back safely."""

from importlib import import_module
from typing import TYPE_CHECKING

from .model import Column, Limits, ReadOptions, Role, Table, TableError

if TYPE_CHECKING:
    from .export import to_csv
    from .read import from_frame, read_table

__all__ = [
    "Column",
    "Limits",
    "ReadOptions",
    "Role",
    "Table",
    "TableError",
    "from_frame",
    "read_table",
    "to_csv",
]

# Loaded on first use, as they bring in pandas and Arrow.
_HOMES = {"from_frame": ".read", "read_table": ".read", "to_csv": ".export"}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_HOMES[name], __name__), name)
