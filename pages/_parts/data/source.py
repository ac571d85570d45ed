"""Where the Data page's table comes from.

Names of files, sheets and columns stay in the session. The link says only `source=upload`.
"""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import streamlit as st

from ftrl_core import tables
from ftrl_core.catalogue import quoted
from ftrl_core.cost import Cost
from ftrl_core.data import KINDS, examples
from ftrl_core.tables.model import Limits, Table, TableError, is_workbook

from ..._ui import compute, downloads, link, turns, uploads, widgets
from ..._ui.text import plain
from ..._ui.uploads import Result, Upload
from . import reading

LIMITS = Limits(bytes=40_000_000, rows=250_000, columns=1_200, cells=2_200_000)
# A workbook takes several times as long to read as CSV.
WORKBOOK_LIMITS = replace(LIMITS, bytes=12_000_000, cells=300_000)
_SECONDS_A_BYTE = 1e-7

_SOURCES = {"example": "Example", "upload": "Upload"}
_KEYS = ("kind", "loss", "quantile", "learn", "last", "switches")


@dataclass(frozen=True)
class Source:
    table: Table
    key: Hashable
    upload: Upload | None = None

    def remembered(
        self, stage: str, key: Hashable, make: Callable[[], Result], cost: Cost, size: Any = None
    ) -> Result:
        """`make()`, kept with the upload; or, for the example, for all visitors."""
        if self.upload is None:
            return compute.shared((self.key, stage, key), make, cost)
        work = partial(turns.in_turn, make, cost)
        return self.upload.remembered(stage, key, work, size or (lambda _: cost.bytes))


def showing_upload() -> bool:
    """Also brings back the visitor's settings, which a visit to another page takes out of the link."""
    if link.value("source") is None and uploads.expected():
        link.fill({**st.session_state.get("data-link", {}), **link.query(), "source": "upload"})
    st.session_state["data-link"] = {key: link.query()[key] for key in _KEYS if key in link.query()}
    return widgets.read_choice("source", _SOURCES) == "upload"


def inlets(uploaded: bool) -> None:
    """The ways in: a file, pasted text, and the templates."""
    turn = st.session_state.get("data-turn", 0)
    text_key = f"data-text-{turn}"

    def take_text() -> None:
        if (text := st.session_state.pop(text_key)).strip():
            _take("pasted text", text[: LIMITS.bytes + 1].encode(errors="replace"))

    uploads.file_box(
        "Your own table: CSV, TSV, text or xlsx",
        "data-file",
        _take,
        max_upload_size=LIMITS.bytes // 1_000_000,
        help=f"A row a round, a column an expert. Up to {LIMITS.rows:,} rows, {LIMITS.columns:,} columns and "
        f"{LIMITS.cells:,} cells; an xlsx up to {WORKBOOK_LIMITS.cells:,} cells and "
        f"{WORKBOOK_LIMITS.bytes // 1_000_000} MB unpacked. It stays in this server's memory, for you alone, "
        f"and is dropped after {uploads.IDLE_HOURS} idle hours.",
    )
    with st.container(horizontal=True, gap="xsmall"):
        with st.popover("Paste", key=f"data-paste-{turn}"), st.form(f"data-form-{turn}", border=False):
            st.text_area("Cells from a spreadsheet", key=text_key, height=200, width=420)
            st.form_submit_button("Use this text", on_click=take_text, type="primary")
        with st.popover("Templates"):
            for kind, title in KINDS.items():
                downloads.offer(title, f"{kind}.csv", partial(examples.template, kind), Cost(0.01, 1e5))
    if uploaded:
        st.button("Drop my table", on_click=_drop, width="stretch")


def _take(name: str, content: bytes) -> None:
    # A table that is asked for again keeps its settings; any other starts afresh.
    again = link.value("source") == "upload" and uploads.current() is None
    if not again or st.session_state.get("data-name", name) != name:
        _reset()
    # New keys give empty widgets, so neither the browser nor the session holds on to the content.
    st.session_state.update({"data-turn": st.session_state.get("data-turn", 0) + 1, "data-name": name})
    uploads.keep(name, content)
    link.change({"source": "upload", "round": None})


def _reset() -> None:
    reading.choices().clear()
    link.change(dict.fromkeys(("source", "round", *_KEYS)))


def _drop() -> None:
    uploads.forget()
    _reset()


def example(kind: str) -> Source:
    key = ("data-example", kind)
    return Source(compute.shared(key, partial(examples.example_table, kind), Cost(0.01, 1e5)), key)


def uploaded() -> Source | None:
    """The visitor's table; or None, after saying what stands in the way."""
    upload = uploads.current()
    if upload is None:
        st.warning(
            "**Please upload your table again**, in the sidebar. It is kept only in this server's memory, "
            "for the tab that brought it. A link does not carry it, and a reload, a restart, a long pause "
            "or a lack of room drops it.",
            icon=":material/upload_file:",
        )
        return None
    options, packed = reading.options(), is_workbook(upload.content)

    def read() -> Table | TableError:
        limits = WORKBOOK_LIMITS if packed else LIMITS
        try:
            return tables.read_table(upload.content, name=upload.name, options=options, limits=limits)
        except TableError as error:
            # A fresh error, as the first holds every cell through its traceback.
            return TableError(str(error), error.option, error.column)

    work = partial(
        turns.in_turn, read, Cost((10 if packed else 1) * _SECONDS_A_BYTE * len(upload.content), 0)
    )
    table = upload.remembered("table", options, work, lambda result: getattr(result, "nbytes", 0))
    if isinstance(table, Table):
        return Source(table, options, upload)
    st.error(f"{plain(upload.name)}: {plain(table)}", icon=":material/error:")
    reading.role_buttons(table.column)
    if "limit" in str(table) and table.option is None:
        st.caption("On your own computer, `ftrl run --losses FILE` and its kin read far larger tables.")
    reading.controls(None)
    return None


def summary(source: Source) -> str:
    """A line of Markdown on where the table is from, or on the columns that are not played."""
    if source.upload is None:
        return examples.CREDIT
    table = source.table
    parts = [f"{len(table.values):,} rows, {len(table.names):,} columns of numbers."]
    for role, title in (("labels", "Labels"), ("ignored", "Ignored")):
        if names := [quoted(column.name) for column in table.columns if column.role == role]:
            parts.append(f"{title}: {plain(', '.join(names[:4]))}{', …' * (len(names) > 4)}.")
    return " ".join([*parts, "Change that at the foot of the page."])
