"""The controls by which a visitor overrules the reader. The choices stay in the session, out of the link."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from ftrl_core.tables import ReadOptions, Role, Table

from ..._ui import widgets

_READING: dict[str, tuple[str, dict[Any, str]]] = {
    "decimal": ("Decimal mark", {".": "Point: 1.5", ",": "Comma: 1,5"}),
    "header": ("Header", {True: "A row names the columns", False: "No header"}),
    "order": ("Order of the rows", {"file": "As in the file", "date": "By date"}),
}
_ROLE_BUTTONS: dict[Role, str] = {
    "ignored": "Ignore this column",
    "labels": "It labels the rows",
    "numbers": "It holds numbers",
}


def choices() -> dict[str, Any]:
    """What the visitor chose for this upload: `options` and `outcome`."""
    return st.session_state.setdefault("data-choices", {})


def options() -> ReadOptions:
    return choices().get("options", ReadOptions())


def _set_option(name: str, value: Any) -> None:
    # Another sheet or header gives other columns.
    changes: dict[str, Any] = {"roles": ()} if name in ("sheet", "header") else {}
    changes[name] = None if value == "" else value
    choices()["options"] = replace(options(), **changes)


def _set_roles(changes: dict[str, Role]) -> None:
    roles = dict(options().roles)
    if "labels" in changes.values():
        roles = {name: "ignored" if role == "labels" else role for name, role in roles.items()}
    _set_option("roles", tuple((roles | changes).items()))


def role_buttons(column: str | None) -> None:
    """Ways to settle an error about one column."""
    if column is not None:
        with st.container(horizontal=True):
            for role, label in _ROLE_BUTTONS.items():
                st.button(label, on_click=_set_roles, args=({column: role},))


def controls(table: Table | None) -> None:
    """Overrule the reader. Without a table, just what needs none."""
    if table is not None:
        _role_controls(table)
    menus = dict(_READING)
    if table is not None and len(table.sheets) > 1:
        choices()["sheets"] = table.sheets
    if sheets := choices().get("sheets"):
        menus["sheet"] = "Sheet", {sheet: sheet for sheet in sheets}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, (label, values) in menus.items():
            current, labels = getattr(options(), name), {"": "Find out", **values}
            binding = widgets.bound(
                f"data-{name}", "" if current is None else current, partial(_set_option, name)
            )
            widgets.pick(label, labels, binding, menu=True, width=210)
        if options() != ReadOptions():
            st.button("Undo my changes", on_click=choices().pop, args=("options", None))


def _role_controls(table: Table) -> None:
    names = [column.name for column in table.columns]
    ignored = [column.name for column in table.columns if column.role == "ignored"]
    labelling = next((column.name for column in table.columns if column.role == "labels"), "")

    def set_ignored(new: list[str]) -> None:
        _set_roles({name: "ignored" if name in new else "numbers" for name in {*ignored} ^ {*new}})

    def set_labels(new: str) -> None:
        _set_roles({new: "labels"} if new else {labelling: "ignored"})

    with st.container(horizontal=True):
        st.selectbox(
            "Column that labels the rows",
            ["", *names],
            format_func=lambda name: name or "(none)",
            width=210,
            **widgets.bound("data-labels", labelling, set_labels),
        )
        st.multiselect(
            "Ignored columns",
            names,
            placeholder="None",
            help="Take a column off this list to read it as numbers.",
            **widgets.bound("data-ignored", ignored, set_ignored),
        )
