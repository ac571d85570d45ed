"""What the Trade-off and Scaling pages share."""

from collections.abc import Hashable, Sequence

from ftrl_core import LEARNERS
from ftrl_core.cost import Cost
from ftrl_core.sweeps.plan import Plan
from ftrl_core.sweeps.table import Table

from ..._ui import compute, downloads, takeaway
from ..._ui.text import plain

_TABLE_COST = Cost(seconds=0.02, bytes=50_000)


def table(key: Hashable, plan: Plan) -> Table:
    """The plan's result. The cache is charged for the table, and not for the games behind it."""
    return compute.shared(key, plan.run, Cost(plan.cost.seconds, _TABLE_COST.bytes))


def label(learner: str) -> str:
    return plain(LEARNERS.parse(learner).label)


def verdict(tables: Sequence[Table]) -> str:
    """Whether every game kept to its guarantee."""
    checked = [point for each in tables for point in each.points if point.guarantee < float("inf")]
    games, exceeded = sum(point.seeds for point in checked), sum(point.exceeded for point in checked)
    if exceeded:
        return f"**{exceeded:,} of {games:,} games ended above their guarantee.**"
    return f"All {games:,} games that have a guarantee ended within it." if games else ""


def take_away(scene: str, tables: Sequence[Table], commands: Sequence[str]) -> None:
    """The picture and the numbers as files, and the commands that make the numbers."""
    together = Table("", tuple(point for each in tables for point in each.points))
    with takeaway.row(takeaway.document(scene)):
        downloads.offer("The table as CSV", "ftrl-sweep.csv", together.to_csv, _TABLE_COST)
        takeaway.code("The command", lambda: "\n".join(commands))
