"""The Convex page's figures in a lesson."""

from ...catalogue import Number
from ...convex import STREAMS, ConvexExperiment
from ...convex.game import CONVEX_ETA
from ...experiment import LINK_KEYS
from ...figures.convex import ConvexView, convex_scene, curvature_scene
from ...links import Query, only_value, read_choice, read_several
from .base import COST_OF_VALUES, NUMBERS, Figure, Run, by_learner

_PANELS = {
    "descent": ("plane", "regret", "tangent"),
    "curvature": ("flat", "flat-regret", "curved", "curved-regret"),
}
_RADIUS = Number("radius", "Radius", ConvexExperiment.radius, 0.1, 5.0)
_TWINS = ("lazy", "agile")


class Convex(Figure):
    page = "Convex"
    keys = ("topic", "stream", "points", "domain", "radius", "eta", "follow", "show")

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        # The page would carry an experts game along to the others, and this is none.
        for key in {*LINK_KEYS} - {"v", "rounds", "seed"}:
            del self.query[key]
        self.topic = read_choice(query, "topic", _PANELS)
        self.panels = (*_PANELS[self.topic], NUMBERS)
        if self.topic == "curvature":
            stream = read_choice(query, "points", ("zigzag", "wind", "target"))
            domain = read_choice(query, "domain", ("ball", "box"))
        else:
            stream = STREAMS.parse(only_value(query, "stream")).text if "stream" in query else "target"
            domain = read_choice(query, "domain", ("ball", "box", "space"))
        self.games = ConvexExperiment(
            stream, domain, self.number(_RADIUS), self.number(CONVEX_ETA), self.rounds, self.experiment.seed
        )
        follow = _TWINS.index(read_choice(query, "follow", _TWINS))
        self.view = ConvexView(follow, guarantee=bool(read_several(query, "show", ["worst-case"])))
        self.cost = self.games.cost + COST_OF_VALUES

    def run(self) -> Run:
        return self._curvature() if self.topic == "curvature" else self._descent()

    def _descent(self) -> Run:
        traces = self.games.run()
        each = [
            {
                "eta": trace.eta,
                "regret": trace.regret[-1],
                "linearised_regret": trace.linearised_regret[-1],
                "theorem_1": trace.bound[-1],
                "guarantee": trace.guarantee[-1],
            }
            for trace in traces
        ]
        return Run(
            {"rounds": self.rounds, **by_learner(each)},
            lambda names, near: self.picked(convex_scene(traces, self.view, near), names),
        )

    def _curvature(self) -> Run:
        flat, curved = self.games.compare_curvature()
        each = [
            {
                "flat_regret": one.hindsight_regret[-1],
                "curved_regret": other.hindsight_regret[-1],
                "curved_guarantee": other.guarantee[-1],
            }
            for one, other in zip(flat, curved, strict=True)
        ]
        return Run(
            {"rounds": self.rounds, **by_learner(each)},
            lambda names, near: self.picked(curvature_scene(flat, curved, near), names),
        )
