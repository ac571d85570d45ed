"""Ways to take a page's picture along: a file, a slide, a script."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import streamlit as st

from ftrl_core.cost import Cost
from ftrl_core.figures.export import Document

from . import downloads, frame, link, widgets

_DOCUMENT_COST = Cost(seconds=0.05, bytes=30e6)


@contextmanager
def row(document: Callable[[], Document]) -> Iterator[None]:
    """What every page offers for its picture, and then the page's own buttons."""
    page = frame.PAGES[frame.current()]
    if link.value("view") == "present":
        st.page_link(
            page,
            label="Leave the presentation view",
            icon=":material/fullscreen_exit:",
            query_params={key: given for key, given in link.query().items() if key != "view"},
        )
    with widgets.row("takeaway"):
        # A page link keeps the session, and with it an upload.
        st.page_link(
            page,
            label="Presentation view",
            icon=":material/fullscreen:",
            query_params={**link.query(), "view": ["present"]},
        )
        downloads.offer(
            "The player as HTML",
            "ftrl-player.html",
            lambda: document().html,
            _DOCUMENT_COST,
            help="One file that works offline. For SVG or PNG, use the buttons at a plot's top right.",
        )
        yield


def document(scene: str) -> Callable[[], Document]:
    """The page's scene under the page's title, resting where the playhead does."""
    title, paused_at = frame.current(), link.value("round") or ""
    return lambda: Document(scene, title, round=int(paused_at) if paused_at.isdecimal() else None)


def picture(scene: str) -> None:
    """The row of a page that has no buttons of its own."""
    with row(document(scene)):
        pass


def code(label: str, make: Callable[[], str], language: str | None = None) -> None:
    # Closed, it sends nothing: the code highlighter is a large download.
    box = st.popover(label, icon=":material/code:", key="takeaway-code", on_change="rerun")
    if box.open:
        box.code(make(), language=language, wrap_lines=language is None)
