"""Online convex optimisation in the plane."""

import streamlit as st

from ftrl_core.convex import DivergedError
from ftrl_core.cost import DASHBOARD_BUDGET, check
from ftrl_core.figures.convex.scenes import convex_scene, curvature_scene
from ftrl_core.figures.convex.view import TOPICS, ConvexView
from pages._parts.convex import inputs, notes
from pages._ui import compute, frame, link, player, takeaway, widgets

with frame.page("Convex"):
    headline = st.container()
    row = widgets.row()
    with row:
        curvature = widgets.choice("topic", "Topic", TOPICS, compact=True) == "curvature"
    experiment = inputs.sidebar(curvature)
    near = player.paused_round(experiment.rounds)
    view = ConvexView() if curvature else ConvexView.from_query(link.query())
    script = experiment.curvature_python() if curvature else experiment.python(view.comparator)
    check(experiment.cost, DASHBOARD_BUDGET, f"{experiment.rounds:,} rounds of convex losses", script)
    if curvature:
        flat, curved = compute.shared((experiment, "both"), experiment.compare_curvature, experiment.cost)
        headline.markdown(notes.curvature_headline(flat, curved))
        scene = compute.scene(("curvature", experiment, near), lambda: curvature_scene(flat, curved, near))
        player.show(scene)
        notes.curvature(flat)
        takeaway.picture(scene)
    else:
        try:
            traces = compute.shared(experiment, experiment.run, experiment.cost)
        except DivergedError as error:
            notes.diverged(error)
        else:
            headline.markdown(notes.descent_headline(experiment))
            with row:
                inputs.view_controls(traces[0].problem)
            scene = compute.scene((experiment, view, near), lambda: convex_scene(traces, view, near))
            player.show(scene, on_click=lambda _, x, y: inputs.choose_comparator(traces[0].problem, x, y))
            notes.descent([trace.against(view.comparator) for trace in traces])
            takeaway.picture(scene)
