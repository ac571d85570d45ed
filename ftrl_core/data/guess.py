"""What a table most likely holds. The Data page shows this guess, and lets the user change it."""

import numpy as np

from ..tables.model import Table, fold
from .problem import Question

_OUTCOMES = {"outcome", "actual", "actuals", "observed", "observation", "truth", "target", "ytrue", "y"}
_FEWEST_PRICES = 10


def second_thought(table: Table, question: Question) -> list[str]:
    """A note, if the table looks like a kind that would give a quite different answer."""
    if question.kind == "losses" and _outcomes(table):
        return ["A column is named like an outcome, but is taken as an expert's losses. Are these forecasts?"]
    market = {"prices", "relatives"}
    if question.kind in market and (guess := guess_question(table)).kind in market - {question.kind}:
        return [f"The table is taken as {question.kind}, but its values move like {guess.kind}."]
    return []


def _outcomes(table: Table) -> list[str]:
    named = [column.name for column in table.columns if fold(column.name) in _OUTCOMES]
    # Beside a column x, a column y is just another name.
    return [name for name in named if fold(name) != "y" or "x" not in map(fold, table.names)]


def guess_question(table: Table) -> Question:
    if outcomes := _outcomes(table):
        return Question("forecasts", outcomes[0] if len(outcomes) == 1 else None)
    values = table.values[:1000]
    moves = np.abs(np.diff(values, axis=0))
    if len(values) < _FEWEST_PRICES or np.isnan(moves).all() or not 0 < np.nanmin(values) < np.nanmax(values):
        return Question("losses")
    # Prices wander, so they move far less in one row than in many. Relatives hover around 1.
    far = np.abs(values[len(values) // 4 :] - values[: -(len(values) // 4)])
    if not np.isnan(far).all() and np.nanmedian(far) > 1.5 * np.nanmedian(moves):
        return Question("prices")
    low, middle, high = np.nanpercentile(values, [10, 50, 90])
    return Question("relatives" if 0.8 < low < 1 < high < 1.25 and abs(middle - 1) < 0.03 else "losses")
