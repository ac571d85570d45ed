"""The Challenge: play the adversary or the learner by hand."""

import streamlit as st

from ftrl_core.challenge import AdversaryGame
from pages._parts.challenge import adversary, learner, shared
from pages._ui import frame, takeaway

with frame.page("Challenge"):
    game = shared.current_game()
    scene = adversary.show(game) if isinstance(game, AdversaryGame) else learner.show(game)
    with takeaway.row(takeaway.document(scene)):
        shared.hand_in(game)
    with st.sidebar:
        shared.load_file()
