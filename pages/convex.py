"""Online convex optimisation in the plane."""

import streamlit as st

from ftrl_core.convex import DivergedError
from ftrl_core.figures.convex import convex_scene, curvature_scene
from pages._parts import convex, convex_notes
from pages._ui import compute, frame, player, takeaway, widgets

with frame.page("Convex"):
    headline = st.container()
    row = widgets.row()
    with row:
        curvature = convex.topic() == "curvature"
    experiment = convex.sidebar(curvature)
    near = player.paused_round(experiment.rounds)
    if curvature:
        flat, curved = convex.computed(experiment, experiment.compare_curvature)
        headline.markdown(convex_notes.curvature_headline(flat, curved))
        scene = compute.scene(("curvature", experiment, near), lambda: curvature_scene(flat, curved, near))
        player.show(scene)
        convex_notes.curvature(flat)
        takeaway.picture(scene)
    else:
        try:
            traces = convex.computed(experiment, experiment.run)
        except DivergedError as error:
            convex_notes.diverged(error)
        else:
            headline.markdown(convex_notes.descent_headline(experiment))
            with row:
                view = convex.view_controls(traces[0].problem)
            scene = compute.scene((experiment, view, near), lambda: convex_scene(traces, view, near))
            player.show(scene, on_click=lambda _, x, y: convex.choose_comparator(traces[0].problem, x, y))
            convex_notes.descent([trace.against(view.comparator) for trace in traces])
            takeaway.picture(scene)
