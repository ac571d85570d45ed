"""The Mirror page's figures in a lesson."""

from dataclasses import replace

import numpy as np

from ... import mirror
from ...catalogue import Number
from ...cost import Cost
from ...figures.mirror import lazy_agile, lemma_4, mirror_map, objective, pinsker, projection
from ...figures.mirror.named import REGULARIZERS, named_regularizer
from ...figures.style import looks
from ...game import as_learner
from ...links import Query, read_choice
from ...mirror import runs
from ...mirror.inequalities import pinsker_sides
from .arena import trace_values
from .base import COST_OF_VALUES, NUMBERS, Figure, Run

_GAMES = {
    "map": (mirror_map.mirror_map_scene, ("dual", "primal")),
    "objective": (objective.objective_scene, ("contours", "cut")),
    "lazy": (lazy_agile.lazy_agile_scene, ("lazy", "agile", "distance", "regret")),
    "lemma-4": (lemma_4.lemma_4_scene, ("routes", "gap")),
}
_STILLS = {
    "projection": (
        (Number("w1", "", 1.2, *projection.WINDOW), Number("w2", "", 0.4, *projection.WINDOW)),
        ("quadratic", "other"),
    ),
    "pinsker": ((Number("p", "", 0.2, 0.0, 1.0), Number("q", "", 0.9, 0.01, 0.99)), ("two", "many")),
}
_SEARCHING = Cost(seconds=0.02, bytes=1e6)


class Mirror(Figure):
    page = "Mirror"
    keys = ("topic", "of", "w1", "w2", "beside", "p", "q")

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        self.topic = read_choice(query, "topic", [*_GAMES, *_STILLS])
        self.beside = read_choice(query, "beside", [name for name in REGULARIZERS if name != "quadratic"])
        self.cost = COST_OF_VALUES + _SEARCHING
        if self.topic in _STILLS:
            numbers, self.panels = _STILLS[self.topic]
            self.point = np.array([self.number(number) for number in numbers])
        else:
            self.panels = _GAMES[self.topic][1]
            self._choose_learner()
        self.panels = (*self.panels, NUMBERS)

    def _choose_learner(self) -> None:
        place, names = self.place("of"), self.experiment.learners
        self.alone, self.look = self.experiment.changed(learners=(names[place],)), looks(names)[place]
        learner = runs.as_regularized(as_learner(names[place]))
        if self.alone.experts != 3:
            raise ValueError(f"topic={self.topic} is drawn on a triangle, so it needs experts=3.")
        twins = (replace(learner, agile=not learner.agile),)
        self.cost += self.alone.cost + runs.analysis_cost(self.alone.setting, True, twins)

    def run(self) -> Run:
        return {"projection": self._projection, "pinsker": self._pinsker}.get(self.topic, self._game)()

    def _game(self) -> Run:
        (trace,), build = self.alone.run(), _GAMES[self.topic][0]
        values, regularizer = trace_values([trace]), runs.regularizer_of(trace)
        if self.topic == "objective":
            found = mirror.minimise_objective(regularizer, runs.leader_duals(trace)[-2])
            values["gap"] = float(np.abs(found - trace.weights[-2]).max())
        if self.topic == "lemma-4":
            points = runs.lazy_mirror_descent(trace)
            found = mirror.unconstrained(regularizer).project(points[-1])
            values["gap"] = float(
                np.abs(found - runs.twin(trace, agile=False).weights[len(points) - 1]).max()
            )
        if self.topic == "lazy":
            lazy, agile = (runs.twin(trace, agile) for agile in (False, True))
            values["twins_apart"] = float(np.abs(lazy.weights - agile.weights).max())
        return Run(values, lambda names, near: self.picked(build(trace, self.look, near), names))

    def _projection(self) -> Run:
        (w1, w2), values = self.point, {}
        for panel, name in (("quadratic", "quadratic"), ("other", self.beside)):
            free = mirror.unconstrained(named_regularizer(name, 2))
            if free.contains(self.point):
                values[f"{panel}_w1"], values[f"{panel}_w2"] = free.project(self.point)
        return Run(
            {"w1": w1, "w2": w2, **values},
            lambda names, _: self.picked(projection.projection_scene((w1, w2), self.beside), names),
        )

    def _pinsker(self) -> Run:
        p, q = self.point
        kl, floor = map(float, pinsker_sides(np.array([p, 1 - p]), np.array([q, 1 - q])))
        return Run(
            {"p": p, "q": q, "kl": kl, "half_squared_distance": floor},
            lambda names, _: self.picked(pinsker.pinsker_scene(p, q), names),
        )
