"""The Proof page's controls, and the work behind its picture."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

import streamlit as st

from ftrl_core import LEARNERS, Experiment
from ftrl_core.catalogue import Number
from ftrl_core.cost import DASHBOARD_BUDGET, Cost, check
from ftrl_core.experiment import MOST_LEARNERS
from ftrl_core.figures.sampling import frames_for
from ftrl_core.figures.style import Look, looks
from ftrl_core.game import EXPERTS, as_learner, describe
from ftrl_core.proofs import ROUTES, Proof, proof_cost, prove

from .._ui import compute, link, widgets
from .._ui.text import glyph, plain

_WHO = Number("of", "Learner", 1, 1, MOST_LEARNERS)
_EXPERT = Number("expert", "Expert", 1, 1, EXPERTS.high)
_COMPARATORS = {"best": "Against the best so far", "expert": "One expert", "uniform": "Uniform mix"}
_WHOLE_PROOF = "hedge"
# A proof holds about this many curves, and a waterfall sends as many as six learners do in the Arena.
_CURVES, _LEARNERS_WORTH = 40, 6


@dataclass(frozen=True)
class ProofView:
    learner: str
    label: str
    look: Look
    route: str
    comparator: str | int


def view_controls(experiment: Experiment) -> ProofView:
    """One row: whose proof, by which route, against whom."""
    names, styles = experiment.learners, looks(experiment.learners)
    labels = [LEARNERS.parse(name).label for name in names]
    with widgets.row():
        who = _at_most(_WHO, len(names))
        options = {
            str(place): f"{glyph(look)} {plain(label)}"
            for place, (look, label) in enumerate(zip(styles, labels, strict=True), 1)
        }
        widgets.choice(_WHO.name, _WHO.label, options, compact=True)
        route = widgets.choice("route", "Route", ROUTES, compact=True)
        comparator: str | int = widgets.choice("comparator", "Comparator", _COMPARATORS, compact=True)
        if comparator == "expert":
            comparator = _at_most(_EXPERT, experiment.experts)
            expert = replace(_EXPERT, high=experiment.experts)
            widgets.number(expert, box=True, label_visibility="collapsed", width=130)
    return ProofView(names[who - 1], labels[who - 1], styles[who - 1], route, comparator)


def _at_most(parameter: Number, count: int) -> int:
    """The link's choice among `count`. The sidebar can remove the chosen one; then it is the last."""
    asked = widgets.read_number(parameter)
    if asked > count:
        st.toast(f"There is no {parameter.label.lower()} {asked:,} here, so this is number {count:,}.")
        link.fill({parameter.name: str(count)})
    return min(asked, count)


def evaluated(experiment: Experiment, view: ProofView, paused: int | None) -> tuple[Hashable, Proof]:
    """The proof at the player's rounds, and its key in the cache. Only the chosen learner plays."""
    alone = experiment.changed(learners=(view.learner,))
    work = proof_cost(as_learner(view.learner), alone.setting)
    check(alone.cost + work, DASHBOARD_BUDGET, f"The proof for {describe(alone.setting, 1)}", alone.command())
    frames = frames_for(alone.rounds, _LEARNERS_WORTH, paused)
    key = ("proof", alone, view.route, view.comparator, paused if len(frames) < alone.rounds else None)
    (trace,) = compute.traces(alone)
    kept = Cost(work.seconds, 8 * _CURVES * len(frames))
    return key, compute.shared(key, lambda: prove(trace, view.route, view.comparator, frames), kept)


def remarks(proof: Proof, experiment: Experiment, view: ProofView) -> None:
    """Why some steps differ or are missing, with a way to a learner for which none is."""
    if proof.remarks:
        why = f"**{plain(view.label)}.** {' '.join(proof.remarks)}"
        action = f"See the proof for {LEARNERS.parse(_WHOLE_PROOF).label}"
        widgets.offer(why, action, lambda: _show_whole_proof(experiment.learners), key="proof-whole")


def _show_whole_proof(names: tuple[str, ...]) -> None:
    if _WHOLE_PROOF not in names:
        names = (*names[: MOST_LEARNERS - 1], _WHOLE_PROOF)
    link.change({"learner": names, _WHO.name: str(names.index(_WHOLE_PROOF) + 1)})
