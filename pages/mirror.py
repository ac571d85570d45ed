"""Mirror: the geometry of FTRL and mirror descent, one idea at a time."""

import streamlit as st

from ftrl_core import Experiment
from ftrl_core.figures.mirror.topics import GAMES
from pages._parts.mirror import games, stills
from pages._parts.mirror.topics import TITLES, TOPICS
from pages._ui import frame, takeaway, widgets

OPENING = Experiment("orbit:period=100", ("hedge:eta=0.25", "ogd:eta=0.1"), rounds=240)

with frame.page("Mirror", OPENING):
    name = widgets.read_choice("topic", TITLES)
    topic = TOPICS[name]
    st.markdown(topic.look_at)
    row = widgets.row()
    with row:
        widgets.choice("topic", "Topic", TITLES, compact=True)
    scene = games.show(GAMES[name], row) if name in GAMES else stills.show(name)
    if topic.slip:
        st.markdown(f":material/edit_note: **A slip in Lecture 16.** {topic.slip}")
    with st.expander("Why it is so"):
        st.markdown(topic.why)
    if scene:
        takeaway.picture(scene)
