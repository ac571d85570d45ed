"""The Convex page's controls and link keys."""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TypeVar

import numpy as np
import streamlit as st

from ftrl_core.catalogue import Number, quoted, written
from ftrl_core.convex import CONVEX_LEARNERS, STREAMS, ConvexExperiment
from ftrl_core.convex.game import CONVEX_ETA
from ftrl_core.convex.problem import Problem
from ftrl_core.cost import DASHBOARD_BUDGET, check
from ftrl_core.figures.convex import ConvexView
from ftrl_core.game import ROUNDS, SEED

from .._ui import compute, controls, link, widgets

Result = TypeVar("Result")

_TOPICS = {"descent": "Gradient descent", "curvature": "Curvature helps"}
_DOMAINS = {"ball": "Ball", "box": "Box", "space": "All of R²"}
_RADIUS_LABELS = {"ball": "Radius B", "box": "Half the side, B/√2", "space": "B, the ‖u‖ that η is tuned for"}
_RADIUS = Number("radius", "", ConvexExperiment.radius, 0.1, 5.0)
_COORDINATE = Number("Each coordinate of the comparator u", "", 0.0, -1e6, 1e6)
_FOLLOWED = {"lazy": "Follow lazy", "agile": "Follow agile"}
_POINTS = {"zigzag": "Zigzag", "wind": "Turning", "target": "Circling"}


def topic() -> str:
    return widgets.choice("topic", "Topic", _TOPICS, compact=True)


def sidebar(curvature: bool) -> ConvexExperiment:
    """Draw the controls of what is played, and return it. Rounds and seed are the other pages' too."""
    shared = link.experiment()
    with st.sidebar:
        if curvature:
            stream = widgets.choice("points", "Points z", _POINTS, size="small")
            st.caption("Zigzag traps the leader on flat losses. Gentler points need not.")
        else:
            stream = STREAMS.parse(link.value("stream") or ConvexExperiment.stream).text
            controls.from_catalogue(
                "Stream", STREAMS, stream, "convex-stream", lambda new: link.change({"stream": new})
            )
        domain = widgets.choice("domain", "Domain", _DOMAINS, change=reshape)
        radius = widgets.number(replace(_RADIUS, label=_RADIUS_LABELS[domain]), reshape)
        _sizes(shared.rounds, shared.seed, STREAMS.parse(stream).build().random)
        experiment = ConvexExperiment(stream, domain, radius, rounds=shared.rounds, seed=shared.seed)
        if curvature:
            return experiment
        eta = widgets.read_number(CONVEX_ETA)
        controls.rate(CONVEX_LEARNERS.parse("ogd").replace(eta=eta), experiment.tuning, "convex", _set_rate)
        st.caption("The tuned η is Theorem 1's $B/(L\\sqrt{T})$.")
    return replace(experiment, eta=eta)


def computed(experiment: ConvexExperiment, job: Callable[[], Result]) -> Result:
    """`job`, a method of the experiment, if the shared server can afford it."""
    check(experiment.cost, DASHBOARD_BUDGET, f"{experiment.rounds:,} rounds of convex losses")
    return compute.shared((experiment, job.__name__), job, experiment.cost)


def view_controls(problem: Problem) -> ConvexView:
    follow = widgets.choice("follow", "Learner to follow", _FOLLOWED, compact=True)
    unbounded = math.isinf(problem.setting.span)
    shown = widgets.several("show", "Show", {"worst-case": "Worst case"}, disabled=unbounded, compact=True)
    given = link.value("u")

    def set_typed(text: str) -> None:
        point = _read_point(text) if text.strip() else ()
        if point:
            problem.comparator(point)
        link.change({"u": ",".join(map(written, point)) or None})

    with st.sidebar:
        st.text_input(
            "Comparator u",
            placeholder="best with ‖u‖ ≤ B" if problem.shape == "space" else "best in hindsight",
            help="Type two numbers, such as 0.5, -0.2, or click in the plane.",
            **widgets.bound("convex-u", (given or "").replace(",", ", "), set_typed),
        )
        if given:
            st.button("Back to the best u", on_click=link.change, args=({"u": None},))
    return ConvexView(list(_FOLLOWED).index(follow), _read_point(given) if given else None, bool(shown))


def choose_comparator(problem: Problem, x: float, y: float) -> None:
    """From a callback: compare with the domain's nearest point to (x, y)."""
    link.change({"u": _nearest(problem, x, y)})


def reshape(changes: Mapping[str, link.Change]) -> None:
    """From a callback: change the domain or its radius. A chosen comparator moves inside if it must."""
    link.change(changes)
    if given := link.value("u"):
        shape, radius = widgets.read_choice("domain", _DOMAINS), widgets.read_number(_RADIUS)
        problem, point = ConvexExperiment(domain=shape, radius=radius, rounds=1).problem, _read_point(given)
        if (problem.domain.project(np.array(point)) != point).any():
            choose_comparator(problem, *point)


def _nearest(problem: Problem, x: float, y: float) -> str:
    point = problem.domain.project(np.clip([x, y], _COORDINATE.low, _COORDINATE.high))
    # Cut towards zero, as rounding could leave the domain.
    return ",".join(written(math.trunc(round(1000 * each, 6)) / 1000) for each in point)


def _read_point(text: str) -> tuple[float, ...]:
    parts = text.replace("−", "-").strip("()[] ").replace(",", " ").replace(";", " ").split()
    if len(parts) != 2:
        raise ValueError(
            f"The comparator u is two numbers with decimal points, such as 0.5, -0.2, not {quoted(text)}."
        )
    return tuple(map(_COORDINATE.read, parts))


def _sizes(rounds: int, seed: int, random: bool) -> None:
    with st.container(horizontal=True, gap="xsmall", wrap=False):
        binding = widgets.bound("convex-rounds", rounds, lambda new: link.change_experiment(rounds=new))
        widgets.number_widget(ROUNDS, binding)
        binding = widgets.bound("convex-seed", seed, lambda new: link.change_experiment(seed=new))
        widgets.number_widget(SEED, binding, disabled=not random)


def _set_rate(learner: str) -> None:
    eta = CONVEX_LEARNERS.parse(learner).changed.get("eta")
    link.change({"eta": None if eta is None else written(eta)})
