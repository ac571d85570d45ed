"""Trade-off: the two terms and the regret against η."""

from functools import partial

import streamlit as st

from ftrl_core import Experiment
from ftrl_core.figures.tradeoff import tradeoff_scene
from pages._parts.sweeps import shared, tradeoff
from pages._ui import compute, controls, frame, link, player, refusal, widgets

# Expert 3 always loses, which punishes a small η; the other two lose in turn, which punishes a large one.
OPENING = Experiment("pattern:losses=0.75_0.25_1~0.25_0.75_1", ("hedge", "ogd"))

with frame.page("Trade-off", OPENING):
    tradeoff.follow_click()
    experiment = link.experiment()
    controls.sidebar(experiment, hide={"eta"})
    headline = st.container()
    view = widgets.row()
    with view:
        study = tradeoff.choose_learner(experiment)
    if study is None:
        refusal.offer_learner("None of these learners takes an η, so there is nothing to sweep.", "hedge")
    elif plan := tradeoff.plan_or_explain(study, OPENING):
        table = shared.table(study, plan)
        headline.markdown(tradeoff.headline(study, table))
        with view:
            log = tradeoff.choose_scale(table)
            eta = tradeoff.choose_rate(study, table)
        scene = compute.scene((study, log, eta), partial(tradeoff_scene, study, table, log, eta))
        player.show(scene, on_click=tradeoff.on_click(study, table))
        tradeoff.marked_values(study, table, eta)
        with st.expander("What the curves mean"):
            st.markdown(tradeoff.EXPLAINED)
        shared.take_away(scene, [table], [study.command])
