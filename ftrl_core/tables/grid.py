"""A file's cells, before it is known which of them are rounds."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import zip_longest

import numpy as np
import pyarrow as pa

from ..arrays import Ints
from ..blocks import between_blocks
from .model import Limits

Rows = Iterable[tuple[int, list[str]]]  # each row with the line on which it starts
HEAD = 60  # rows among which the delimiter and the header are looked for


@dataclass
class Grid:
    """Rows that are not blank, padded to one width. An empty cell is null."""

    head: list[list[str]]  # the first rows, as text even where a column holds floats
    columns: list[pa.ChunkedArray]  # the first is always text
    lines: Ints
    widths: Ints  # before padding
    delimiter: str = ""
    notes: list[str] = field(default_factory=list)
    sheets: tuple[str, ...] = ()

    def row(self, index: int) -> list[str]:
        if index < len(self.head):
            return self.head[index] + [""] * (len(self.columns) - len(self.head[index]))
        return [cell_text(column[index].as_py()) for column in self.columns]


def filled_rows(rows: Rows, limits: Limits) -> Iterator[tuple[int, list[str]]]:
    width, pause = 0, between_blocks.get()
    for line, row in rows:
        if len(row) > width or not line % 100:
            width = max(width, len(row))
            pause()
        limits.check_raw_shape(line, width)
        if any(cells := list(map(str.strip, row))):
            yield line, cells


def collect(rows: Rows, delimiter: str = "") -> Grid:
    lines, kept = [], []
    for line, cells in rows:
        lines.append(line)
        kept.append(cells)
    columns = [
        pa.chunked_array([[cell or None for cell in cells]], pa.string()) for cells in zip_longest(*kept)
    ]
    widths = np.array([len(row) for row in kept], np.int64)
    return Grid(kept[:HEAD], columns, np.array(lines, np.int64), widths, delimiter)


def cell_text(value: object, decimal: str | None = None) -> str:
    """Write a typed cell so that it reads back as the same value."""
    if isinstance(value, float):
        # The extra zero keeps 1.234 from looking like thousands.
        text = re.sub(r"\.\d{3}$", r"\g<0>0", str(value).removesuffix(".0"))
        return text.replace(".", decimal or ".")
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
