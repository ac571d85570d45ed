"""The Convex page's figures in a lesson."""

from ...experiment import LINK_KEYS
from ...figures.convex.scenes import convex_scene, curvature_scene
from ...figures.convex.view import TOPICS, ConvexView, read_games
from ...links import Query, read_choice
from .base import COST_OF_VALUES, NUMBERS, Figure, Run, by_learner

_PANELS = {
    "descent": ("plane", "regret", "tangent"),
    "curvature": ("flat", "flat-regret", "curved", "curved-regret"),
}


class Convex(Figure):
    page = "Convex"
    keys = ("topic", "stream", "points", "domain", "radius", "eta", "u", "follow", "show")

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        # The page would carry an experts game along to the others, and this is none.
        for key in {*LINK_KEYS} - {"v", "rounds", "seed"}:
            del self.query[key]
        self.topic = read_choice(query, "topic", TOPICS)
        self.panels = (*_PANELS[self.topic], NUMBERS)
        self.games, self.drawn = read_games(query), ConvexView.from_query(query)
        self.view = self.topic, self.games, self.drawn
        if self.topic == "curvature" and self.games.domain == "space":
            raise ValueError("topic=curvature needs domain=ball or box, where flat losses have a leader.")
        self.cost = self.games.cost + COST_OF_VALUES

    def run(self) -> Run:
        return self._curvature() if self.topic == "curvature" else self._descent()

    def _descent(self) -> Run:
        traces = [trace.against(self.drawn.comparator) for trace in self.games.run()]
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
            lambda names, near: self.picked(convex_scene(traces, self.drawn, near), names),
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
