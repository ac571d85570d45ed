"""The Challenge's buttons. Streamlit's own merge quick taps into one, so these keep a numbered queue."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from ..._ui import link
from ..._ui.text import plain

Tap = dict[str, Any]

_SCRIPT = (Path(__file__).parent / "pad.js").read_text(encoding="utf-8")
_KEY, _DONE = "challenge-pad", "challenge-pad-done"


def button(label: str, do: str, values: Sequence[float] = (), **more: Any) -> dict[str, Any]:
    """More: `name` for screen readers, and the flags `off`, `pressed` and `hinted`."""
    return {"label": label, "tap": {"do": do, "values": list(values)}, **more}


def boxes(label: str, noun: str, start: Sequence[float], most: int, step: float, off: bool) -> dict[str, Any]:
    """The fields for typing a move."""
    return {"label": label, "noun": noun, "start": start, "max": most, "step": step, "off": off}


def show(
    status: str,
    moves: Sequence[dict[str, Any]],
    tools: Sequence[dict[str, Any]],
    fields: dict[str, Any],
    apply: Callable[[Tap], None],
) -> None:
    """Draw the pad. `apply` gets each tap once and in order, a click on the picture included."""
    state = st.session_state

    def tapped() -> None:
        # Even if every tap is refused, the browser's address may lag behind the session's link.
        link.change({})
        sent = state[_KEY]["taps"]
        pad, done = state.get(_DONE, (None, 0))
        for tap in sent["queue"]:
            if pad != sent["pad"] or tap["count"] > done:
                state[_DONE] = (sent["pad"], tap["count"])
                try:
                    apply(tap)
                except ValueError as error:
                    st.toast(plain(error), icon=":material/error:")

    component = st.components.v2.component("ftrl_pad", js=_SCRIPT, isolate_styles=False)
    data = {"status": status, "moves": moves, "tools": tools, "fields": fields, "done": state.get(_DONE)}
    component(key=_KEY, data=data, on_taps_change=tapped)
