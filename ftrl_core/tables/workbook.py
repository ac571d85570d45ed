"""One sheet of an xlsx workbook, cut into cells of text."""

import io
import zipfile
from collections.abc import Iterator
from itertools import chain
from typing import Any

from ..catalogue import quoted
from .grid import HEAD, Grid, cell_text, collect, filled_rows
from .model import Limits, ReadOptions, TableError, find


def workbook_grid(data: bytes, options: ReadOptions, limits: Limits) -> Grid:
    """Stream one sheet: a reader that builds the whole sheet first could not stop at the limits."""
    import openpyxl  # slow to import, and most files are text

    def rows(sheet: Any) -> Iterator[tuple[int, list[str]]]:
        limits.check_raw_shape(sheet.max_row or 0, sheet.max_column or 0)
        sheet.reset_dimensions()  # some programs declare too small a sheet
        size = 0
        for line, row in enumerate(sheet.values, 1):
            cells = [cell_text(value, options.decimal) for value in row]
            size += sum(map(len, cells))  # many cells can share one long text
            limits.check(bytes=size)
            yield line, cells

    try:
        # zipfile never unpacks a member past the size declared for it.
        if sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist()) > limits.bytes:
            raise TableError(f"The workbook unpacks to over the limit of {limits.bytes:,} bytes. Use CSV.")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        titles = tuple(sheet.title for sheet in sheets)
        if options.sheet is not None:
            sheet = sheets[find(options.sheet, titles, "sheet")]
        else:
            with_numbers = (s for s in sheets if any(type(v) in (int, float) for v in _corner(s)))
            sheet = next(with_numbers, sheets[0])
        grid = collect(filled_rows(rows(sheet), limits))
    except TableError:
        raise
    except Exception:  # openpyxl has no error class of its own for a damaged file
        raise TableError("The file is damaged or is not an xlsx workbook. Save it as xlsx or CSV.") from None
    grid.widths[:] = len(grid.columns)  # a sheet leaves out the empty cells that end a row
    grid.sheets = titles
    if len(titles) > 1:
        grid.notes.append(f"Sheet {quoted(sheet.title)} is read, of {len(titles)} sheets.")
    return grid


def _corner(sheet: Any) -> Iterator[object]:
    return chain.from_iterable(sheet.iter_rows(max_row=HEAD, max_col=HEAD, values_only=True))
