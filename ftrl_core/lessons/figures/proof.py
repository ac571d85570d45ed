"""The Proof page's figure in a lesson."""

from collections.abc import Sequence

from ...catalogue import Number
from ...experiment import MOST_LEARNERS
from ...figures.proof import proof_scene
from ...figures.sampling import frames_for
from ...figures.scene import Scene
from ...figures.style import looks
from ...game import as_learner
from ...links import Query, read_choice
from ...proofs import ROUTES, proof_cost, prove
from .arena import trace_values
from .base import COST_OF_VALUES, Figure, Run


class Proof(Figure):
    page = "Proof"
    keys = ("of", "route", "comparator", "expert")
    panels = ("waterfall", "bounds")

    def __init__(self, query: Query) -> None:
        super().__init__(query)
        place, names = self.place("of"), self.experiment.learners
        self.alone, self.look = self.experiment.changed(learners=(names[place],)), looks(names)[place]
        self.route = read_choice(query, "route", ROUTES)
        self.comparator: str | int = read_choice(query, "comparator", ("best", "expert", "uniform"))
        if self.comparator == "expert":
            self.comparator = self.number(Number("expert", "Expert", 1, 1, self.alone.experts))
        work = proof_cost(as_learner(names[place]), self.alone.setting)
        self.cost = self.alone.cost + work + COST_OF_VALUES

    def run(self) -> Run:
        (trace,) = self.alone.run()

        def scene(names: Sequence[str], near: int | None) -> Scene:
            proof = prove(trace, self.route, self.comparator, frames_for(self.rounds, MOST_LEARNERS, near))
            return self.picked(proof_scene(proof, trace.label, self.look), names)

        final = prove(trace, self.route, self.comparator)
        rows = {row.key: row.values for row in final.levels} | {row.key: row.change for row in final.steps}
        values = {f"row_{key.replace('-', '_')}": float(values[-1]) for key, values in rows.items()}
        return Run(trace_values([trace]) | values, scene)
