"""What both sides of the Challenge share: the game in the link, the scores, and handing in."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

import streamlit as st

from ftrl_core.challenge import AdversaryGame, Challenge, LearnerGame, from_file, from_query, link_of, to_file
from ftrl_core.challenge.as_learner import DEAL
from ftrl_core.challenge.handin import LONGEST_LINK, ROLES, to_query
from ftrl_core.cost import Cost

from ..._ui import downloads, link, uploads, widgets

Kind = TypeVar("Kind", AdversaryGame, LearnerGame)

_STYLE = (Path(__file__).parent / "board.css").read_text(encoding="utf-8")
_OTHER_PAGES = {"Open in the Arena": "app.py", "Open on the Proof page": "pages/proof.py"}
_FILE_COST = Cost(seconds=0.001, bytes=1e6)


def new_deal() -> int:
    return secrets.randbelow(int(DEAL.high) + 1)


def current_game() -> Challenge:
    """Draw the choice of side, and return the link's game. The other side's game stays in the link."""
    st.html(f"<style>{_STYLE}</style>")
    with widgets.row():
        role = widgets.choice("role", "Your side", ROLES, compact=True)
    if role == LearnerGame.role and link.value("deal") is None and not link.value("points"):
        link.fill({"deal": str(new_deal())})
    return from_query(link.query())


def latest(game: Kind) -> Kind:
    """In a callback, the game as earlier callbacks have left it."""
    found = from_query({**link.query(), "role": [game.role]})
    assert isinstance(found, type(game))
    return found


def store(game: Challenge) -> None:
    """Put a game in the link, from a callback."""
    link.change({key: given or None for key, (given,) in to_query(game).items()})


def change(game: Kind, **fields: Any) -> None:
    store(replace(latest(game), **fields))


def scores(tiles: Sequence[tuple[str, float | str]]) -> None:
    with st.container(horizontal=True, wrap=False, gap="xsmall", key="challenge-scores"):
        for label, value in tiles:
            st.metric(label, value if isinstance(value, str) else f"{value:z.3f}".replace("-", "−"))


def hand_in(game: Challenge) -> None:
    # Closed, it sends nothing: the code highlighter is a large download.
    box = st.popover("Hand in", icon=":material/link:", key="challenge-hand-in", on_change="rerun")
    if box.open:
        with box:
            _link_and_file(game)
    if game.played:
        query = {**game.experiment.query, **({} if game.over else {"round": [str(game.played)]})}
        for label, script in _OTHER_PAGES.items():
            st.page_link(script, label=label, icon=":material/arrow_forward:", query_params=query)


def _link_and_file(game: Challenge) -> None:
    address = (st.context.url or "") + link_of(game)
    if len(address) <= LONGEST_LINK:
        st.code(address, language=None, wrap_lines=True)
    else:
        st.markdown(
            f"At {len(address) / 1000:.1f} kB this game is too long for a dependable link. "
            "Hand in the file: **Load a game**, in the sidebar, opens it again."
        )
    downloads.offer("The game as a file", "ftrl-game.json", lambda: to_file(game), _FILE_COST)
    st.caption("Scores are recomputed from the moves. A link or a file does not prove who played.")


def load_file() -> None:
    def take(_: str, content: bytes) -> None:
        store(from_file(content))

    uploads.file_box("Load a game", "challenge-file", take, type="json", max_upload_size=1)
