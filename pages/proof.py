"""The lectures' proofs, line by line, with the numbers of the current game."""

import streamlit as st

from ftrl_core import Experiment
from ftrl_core.figures.proof import proof_scene
from pages._parts.proof import inputs, typeset
from pages._ui import compute, controls, frame, link, player, takeaway

OPENING = Experiment("orbit", ("hedge", "ogd", "ftl"))

with frame.page("Proof", OPENING):
    experiment = link.experiment()
    controls.sidebar(experiment)
    st.markdown(
        "Every inequality of a proof gives something away: **read down from the regret to the bound**, "
        "and see which step loses most."
    )
    view = inputs.view_controls(experiment)
    paused = player.paused_round(experiment.rounds)
    key, account = inputs.evaluated(view, paused)
    scene = compute.scene(key, lambda: proof_scene(account, view.subject.label, view.subject.look))
    player.show(scene)
    inputs.remarks(account, experiment, view)
    lines, slips = st.columns([7.5, 3.5], gap="medium")
    with lines:
        typeset.lines(account, paused or experiment.rounds, view.comparator)
    with slips:
        typeset.slips(account)
    takeaway.picture(scene)
