"""Which lesson and step the link names, the ways to another, and a lecturer's own file."""

from dataclasses import dataclass

import streamlit as st

from ftrl_core import cost
from ftrl_core.catalogue import Number
from ftrl_core.lessons import Lesson, Step, bundled, reader, wording
from ftrl_core.lessons.lesson import stops
from ftrl_core.lessons.markup import lesson_style

from ..._ui import link, turns, uploads, widgets
from ..._ui.text import plain

UPLOAD = "upload"
# The buttons for the way on lie below a step, but the next one is read from its top. The first step shown,
# which has no tabindex yet, leaves the focus alone: the page may be in someone's slides.
_BACK_TO_THE_QUESTION = """{
  const step = document.querySelector(".st-key-lesson-step");
  const adrift = document.activeElement.matches("body, .st-key-lesson-way *");
  if (adrift && step.hasAttribute("tabindex")) step.focus({ preventScroll: true });
  step.tabIndex = -1;
  document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
}"""


@dataclass(frozen=True)
class Place:
    name: str
    lesson: Lesson
    number: int

    @property
    def step(self) -> Step:
        return self.lesson.steps[self.number - 1]


def choose() -> Place | None:
    """Draw the menus. There is no place while the link names an upload that this session lacks."""
    lessons = dict(bundled())
    titles = {name: f"{place}. {lesson.title}" for place, (name, lesson) in enumerate(lessons.items(), 1)}
    name = widgets.read_choice("lesson", {**titles, UPLOAD: ""})
    if uploaded := st.session_state.get("lesson-uploaded"):
        lessons[UPLOAD], titles[UPLOAD] = uploaded, f"Your file: {uploaded.title}"
    elif name == UPLOAD:
        titles[UPLOAD] = "Your file"
    st.html(f"<style>{lesson_style()}</style>")
    row = widgets.row("lessons")
    with row:
        binding = widgets.bound("lesson-name", name, _go)
        widgets.pick("Lesson", titles, binding, menu=True, label_visibility="collapsed", width=340)
    if name not in lessons:
        st.info("This link is to an uploaded lesson, which is not kept on the server. Upload its file again.")
        _uploader()
        return None
    lesson = lessons[name]
    number = widgets.read_number(Number("step", "Step", 1, 1, len(lesson.steps)))
    link.fill({"lesson": name, "step": str(number)})
    with row:
        steps = {each: f"Step {each}" for each in range(1, len(lesson.steps) + 1)}
        binding = widgets.bound("lesson-number", number, lambda new: _go(name, new))
        widgets.pick("Step", steps, binding, label_visibility="collapsed")
    row.space("stretch")
    with row.popover("Edit this lesson", icon=":material/edit:", type="tertiary"):
        st.markdown("A lesson is a text file. Download it, change it in any editor, and load it here.")
        st.download_button(
            "Download this lesson",
            lesson.source,
            f"{name}.toml",
            on_click="ignore",
            icon=":material/download:",
        )
        _uploader()
    return Place(name, lesson, number)


def way_on(place: Place, ready: bool) -> None:
    """Buttons for the steps before and after, which lead from one lesson into the next."""
    course = {UPLOAD: place.lesson} if place.name == UPLOAD else bundled()
    route = stops(course)
    here = route.index((place.name, place.number))
    # The script runs whenever its text changes.
    st.html(f"<script>/* {route[here]} */{_BACK_TO_THE_QUESTION}</script>", unsafe_allow_javascript=True)
    with st.container(horizontal=True, vertical_alignment="center", key="lesson-way"):
        before = route[max(here - 1, 0)]
        st.button("Previous", key="lesson-previous", disabled=here == 0, on_click=_go, args=before)
        if here + 1 < len(route):
            name, number = route[here + 1]
            st.button(
                plain(wording.onward(course[name], number)),
                key="lesson-next",
                type="primary" if ready else "secondary",
                on_click=_go,
                args=(name, number),
            )
        else:
            st.page_link("app.py", label="That was the last step. Ask your own questions in the Arena")


def _go(name: str, number: int = 1) -> None:
    link.change({"lesson": name, "step": str(number), "guess": None, "option": None, "round": None})


def _uploader() -> None:
    label = "A lesson file. Only you will see it."
    uploads.file_box(label, "lesson-file", _take_upload, type=["toml", "txt"], max_upload_size=1)


def _take_upload(_: str, content: bytes) -> None:
    lesson = reader.read(content)
    turns.in_turn(lambda: reader.check(lesson, cost.DASHBOARD_BUDGET), reader.lesson_cost(lesson))
    st.session_state["lesson-uploaded"] = lesson
    # Someone who is editing step 3, or who followed a link to it, stays there.
    numbers = {str(number): number for number in range(1, len(lesson.steps) + 1)}
    _go(UPLOAD, numbers.get(link.value("step") or "", 1) if link.value("lesson") == UPLOAD else 1)
