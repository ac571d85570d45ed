"""Where the header and the rounds are, among titles, totals and footnotes."""

import re

import numpy as np
import pyarrow as pa

from ..catalogue import quoted
from .grid import HEAD, Grid
from .model import TableError
from .numbers import classify
from .roles import names_rows
from .summaries import MOST_FOOTER_ROWS, is_summary


def locate(grid: Grid, header: bool | None) -> tuple[list[str] | None, slice, list[str]]:
    """The headings, if any, the rows that are rounds, and notes on the rows that are not."""
    if not grid.columns:
        raise TableError("The file is empty: there are no rounds.")
    top, start = find_start(grid, header)
    notes = []
    if top is not None and start < len(grid.lines) and re.fullmatch(r"[-–—=:]+", "".join(grid.row(start))):
        notes.append(f"Line {grid.lines[start]} is skipped: it holds only dashes.")
        start += 1
    stop = _find_stop(grid, start)
    if start >= stop:
        raise TableError("The table has a header but no rounds. Add a row of numbers for each round.")
    for rows, side in (
        (range(start if top is None else top), "above"),
        (range(stop, len(grid.lines)), "below"),
    ):
        for row in rows:
            text = " ".join(filter(None, grid.row(row)))
            notes.append(f"Line {grid.lines[row]}, {side} the table, is skipped: {quoted(text)}.")
    if top is None:
        notes.append("There is no header, so the columns are numbered.")
    headings = None if top is None else _headings(grid, top, start)
    _check_widths(grid, headings, slice(start, stop))
    return headings, slice(start, stop), notes


def find_start(grid: Grid, header: bool | None) -> tuple[int | None, int]:
    """The header's row and the first round's row."""
    cells = pa.array([cell for row in range(len(grid.head)) for cell in grid.row(row)])
    number, word = (mask.reshape(len(grid.head), -1) for mask in classify(cells))
    # The lower half of these rows shows what a round looks like.
    lower = slice(len(number) // 2, None)
    used = (number | word)[lower].any(axis=0)
    numeric = number[lower].any(axis=0) if number[lower].any() else used
    numbers, words = number[:, numeric].sum(axis=1), word[:, numeric].sum(axis=1)
    whole_round = (numbers > words) & (number | word)[:, used].all(axis=1)
    before = int(whole_round.argmax()) if whole_round.any() else len(number)
    # The header is the row of words that names most columns; a title names few, or stands apart.
    named = {i: [*filter(None, grid.row(i))] for i in range(before) if words[i] > numbers[i]}
    candidates = [i for i in named if 2 * len(named[i]) > used.sum()]
    if grid.delimiter == " ":  # spaces also cut a title into words
        candidates = [i for i in candidates if len(named[i]) - (named[i][0] == "#") <= used.sum()]
    if candidates and header is not False:
        top = max(candidates, key=lambda i: (len(set(named[i])), _touches_next(grid, i)))
        return top, top + 1
    start = max(candidates) + 1 if candidates else int((numbers > 0).argmax())
    if header is None and start - 1 in named and grid.delimiter != " " and _touches_next(grid, start - 1):
        # Too few names for the cells below are still a header if decimal commas could have split those.
        digits = grid.delimiter == "," and len(grid.columns) == 2 and "".join(grid.row(start)).isdigit()
        if digits or len(named[start - 1]) > 1:
            return start - 1, start
    if header is None:
        header = _is_header_of_numbers(grid, start)
    return (start, start + 1) if header else (None, start)


def _touches_next(grid: Grid, row: int) -> bool:
    return grid.lines[row] + 1 in grid.lines[row : row + 2]


def _is_header_of_numbers(grid: Grid, row: int) -> bool:
    first, *others = cells = grid.row(row)[: grid.widths[row]]
    if names_rows(first) or (not first and len(others) > 1 and others == [*map(str, range(len(others)))]):
        return True
    whole = [int(cell) for cell in cells if re.fullmatch(r"\d{1,9}", cell)]
    below = grid.row(min(row + 1, len(grid.lines) - 1))
    fractions = sum(bool(re.search(r"\d[.,]\d", cell)) for cell in below)
    counts = len(whole) >= max(2, len(cells) - 1) and set(np.diff(whole)) == {1}
    if counts and (fractions >= len(whole) or whole[:3] == [0, 1, 2]):
        raise TableError(
            f"Line {grid.lines[row]} counts {whole[0]}, {whole[1]}, … and could be column names or the "
            "first round. Say whether there is a header.",
            "header",
        )
    return False


def _find_stop(grid: Grid, start: int) -> int:
    """Where the rounds end. Totals and remarks may follow, and after totals or a blank line any words."""
    stop, worded = len(grid.lines), False
    for row in range(stop - 1, max(start, stop - 1 - MOST_FOOTER_ROWS), -1):
        first, *others = cells = _filled(grid, row)
        remark = not others and len(grid.columns) > 1 and re.match(r"```|$|[^\d+-]\S* .*[^\W\d]{3}", first)
        summary = is_summary(first) and not is_summary(_filled(grid, start)[0])
        if not (remark or summary):
            number, word = classify(pa.array(cells))
            if number.any() or not word.any():
                break
            worded = True
        if summary or not worded or not _touches_next(grid, row - 1):
            stop, worded = row, False
    return stop


def _filled(grid: Grid, row: int) -> list[str]:
    return [cell.strip() for cell in grid.row(row) if cell.strip()] or [""]


def _headings(grid: Grid, top: int, start: int) -> list[str]:
    headings = grid.row(top)[: grid.widths[top]]
    width = grid.widths[start]
    # numpy.savetxt begins its header with "# ".
    if headings[0] == "#" and len(headings) > width:
        del headings[0]
    headings[0] = headings[0].removeprefix("# ")
    # R and printed DataFrames give the row names no heading at all.
    names = grid.columns[0][start : start + HEAD]
    counts = len(names) > 2 and names.to_pylist() in ([str(i + k) for i in range(len(names))] for k in (0, 1))
    if len(headings) == width - 1 and grid.row(start)[width - 1] and (counts or classify(names)[1].all()):
        headings.insert(0, "")
    return headings


def _check_widths(grid: Grid, headings: list[str] | None, rounds: slice) -> None:
    """Refuse a row with a cell missing or to spare, as its other cells may be in the wrong columns."""
    widths = grid.widths[rounds]
    if headings is None:
        room = int(np.bincount(widths).argmax())
        needed = room - (grid.columns[room - 1][rounds].null_count == len(widths))
    else:
        room, needed = len(headings), max((i + 1 for i, text in enumerate(headings) if text), default=0)
    wrong = widths < needed
    for column in grid.columns[room:]:
        wrong |= np.asarray(column[rounds].is_valid())
    if wrong.any():
        row = int(wrong.argmax())
        fix = (
            "Keep the separator of an empty cell, or write NA in it."
            if widths[row] < needed
            else "Look for a stray separator, or a comma inside a number."
        )
        raise TableError(
            f"Line {grid.lines[rounds][row]} has {widths[row]} cell{'s' * int(widths[row] != 1)}, "
            f"but the table has {needed} columns. {fix}"
        )
