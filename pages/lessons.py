"""Lessons: predict, watch, then read why."""

import streamlit as st

from pages._parts.lessons import menu, step
from pages._ui import frame

with frame.page("Lessons"):
    place = menu.choose()
    if place:
        guess = step.read_guess(place.step)
        with st.container(key="lesson-step"):
            with st.container():
                step.ask(place.step, guess)
            with st.container():
                option = step.show(place.step, guess)
            with st.container():
                step.explain(place.step, guess, option)
                menu.way_on(place, ready=guess is not None)
