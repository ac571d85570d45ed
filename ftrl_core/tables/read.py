"""Files, pasted text and DataFrames, as tables."""

from dataclasses import replace
from mmap import ACCESS_READ, mmap
from pathlib import Path
from traceback import clear_frames

import numpy as np
import pandas as pd
import pyarrow as pa

from .build import build
from .grid import cell_text
from .layout import locate
from .model import Limits, ReadOptions, Table, TableError, is_workbook
from .text import Bytes, text_grid
from .workbook import workbook_grid

_OPTIONS, _LIMITS = ReadOptions(), Limits()
_LARGE = 4_000_000  # bytes


def read_table(
    source: Bytes | str | Path, *, name: str = "", options: ReadOptions = _OPTIONS, limits: Limits = _LIMITS
) -> Table:
    """Read CSV, TSV, plain columns or xlsx, told apart by content. A str is pasted text, never a path."""
    if isinstance(source, Path):
        name = name or source.name
        try:
            return read_table(_content(source, limits), name=name, options=options, limits=limits)
        except TableError as error:
            # A notebook keeps the last traceback, and Windows cannot save a file that is still mapped.
            clear_frames(error.__traceback__)
            raise
        except OSError as error:
            raise TableError(f"The file {name!r} cannot be read: {error.strerror}.") from None
    limits.check(bytes=len(source))
    data = source.encode(errors="replace") if isinstance(source, str) else source
    limits.check(bytes=len(data))
    if data[:4] == b"\xd0\xcf\x11\xe0":
        raise TableError("The file is an old xls workbook or has a password. Save it as plain xlsx or CSV.")
    grid = (
        workbook_grid(bytes(data), options, limits)
        if is_workbook(data[:4])
        else text_grid(data, options, limits)
    )
    headings, rounds, notes = locate(grid, options.header)
    cells = [column[rounds] for column in grid.columns]
    table = build(headings, cells, grid.lines[rounds], options, limits, grid.delimiter)
    return replace(table, notes=(*grid.notes, *notes, *table.notes), sheets=grid.sheets, name=name)


def _content(path: Path, limits: Limits) -> Bytes:
    limits.check(bytes=(size := path.stat().st_size))
    with path.open("rb") as file:
        # Copying a large file into memory would take half as long as parsing it. A pipe declares no size.
        return mmap(file.fileno(), 0, access=ACCESS_READ) if size > _LARGE else file.read(limits.bytes + 1)


def from_frame(
    frame: pd.DataFrame, *, name: str = "", options: ReadOptions = _OPTIONS, limits: Limits = _LIMITS
) -> Table:
    """Read a DataFrame by the rules for files. Its rows count as lines 1, 2, 3, …"""
    if frame.empty:
        raise TableError("The DataFrame is empty: there are no rounds.")
    limits.check_raw_shape(*frame.shape)
    headings = [_joined(heading) for heading in frame.columns]
    cells = [_arrow(column, options.decimal) for _, column in frame.items()]
    index = frame.index
    if index.name is not None or not index.equals(pd.RangeIndex(len(frame))):
        heading = "index" if index.name is None else _joined(index.name)
        while heading in headings:
            heading += " (index)"
        values = index.to_flat_index().map(_joined) if index.nlevels > 1 else index
        headings, cells = [heading, *headings], [_arrow(pd.Series(values), options.decimal), *cells]
        # Row numbers left over from a filter give way to a column of dates.
        leftover = heading == "index" and index.name is None and index.dtype.kind in "iu"
        if not leftover:
            chosen = any(role == "labels" for _, role in options.roles)
            options = replace(options, roles=((heading, "ignored" if chosen else "labels"), *options.roles))
    return replace(build(headings, cells, np.arange(1, len(frame) + 1), options, limits), name=name)


def _joined(key: object) -> str:
    parts = key if isinstance(key, tuple) else (key,)
    return " ".join(str(part) if isinstance(part, float) else cell_text(part) for part in parts)


def _arrow(column: pd.Series, decimal: str | None) -> pa.ChunkedArray:
    if column.dtype.kind in "iufb":
        return pa.chunked_array([pa.array(column.to_numpy(np.float64, na_value=np.nan), from_pandas=True)])
    texts = column.astype(str) if column.dtype.kind == "M" else [cell_text(v, decimal) for v in column]
    return pa.chunked_array([pa.array(np.asarray(texts, object), pa.string(), mask=column.isna().to_numpy())])
