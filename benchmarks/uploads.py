"""The Data page's time on uploads at its limits, in each shape, kind and spelling."""

import io
import itertools
import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from streamlit.testing.v1 import AppTest

from .harness import ROOT
from .timing import table

_SHAPES = [(200_000, 4), (200_000, 10), (40_000, 50), (2000, 1000)]


def _file(rows: int, columns: int, kind: str, spelling: str) -> bytes:
    chance = np.random.default_rng(0)
    values = chance.random((rows, columns))
    # The page takes numbers near 1 for price relatives.
    frame = pd.DataFrame((0.975 + values / 20 if kind == "relatives" else values).round(4)).add_prefix(
        "model "
    )
    if kind == "forecasts":
        frame = frame.mask(chance.random(frame.shape) < 0.05).rename(columns={"model 0": "outcome"})
    if spelling == "xlsx":
        book = io.BytesIO()
        frame.iloc[: 280_000 // columns].to_excel(book, index=False)
        return book.getvalue()
    if spelling.startswith("currency"):
        text = frame.to_csv(index=False, sep=";", float_format="%.4f €").replace(".", ",")
        return (text + "Source: our desk\n" * spelling.endswith("footnote")).encode()
    return frame.to_csv(index=False).encode()


def _timed() -> Iterator[tuple[float, str, bool]]:
    for (rows, columns), kind, spelling in itertools.product(
        _SHAPES, ["losses", "forecasts", "relatives"], ["plain", "currency", "currency, footnote", "xlsx"]
    ):
        page = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120).switch_page("pages/data.py").run()
        name = "table.xlsx" if spelling == "xlsx" else "table.csv"
        page.file_uploader[0].set_value((name, _file(rows, columns, kind, spelling), "text/csv"))
        started = time.perf_counter()
        page.run()
        if page.exception:
            raise RuntimeError(page.exception[0].value)
        rows = min(rows, 280_000 // columns) if spelling == "xlsx" else rows
        case = f"{rows:,} × {columns:,} {kind}, {spelling}"
        yield time.perf_counter() - started, case, bool(page.get("bidi_component"))


def run() -> None:
    results = sorted(_timed(), reverse=True)
    rows = [[case, seconds, "drawn" if drawn else "refused"] for seconds, case, drawn in results]
    table("Uploads at the limits, slowest first", ["Upload", "Seconds", "Result"], rows)
