"""The lectures' learners as a student would write them: plain numpy, a round at a time.

Each gives what `play` gives: the weights (T + 1, n), the regret and the stability term.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Result = tuple[Floats, Floats, Floats]


def softmax(theta: Floats) -> Floats:
    weights = np.exp(theta - theta.max())
    return weights / weights.sum()


def project(point: Floats) -> Floats:
    ranked = np.sort(point)[::-1]
    levels = (np.cumsum(ranked) - 1) / np.arange(1, len(point) + 1)
    return np.maximum(point - levels[ranked > levels][-1], 0)


def _loop(losses: Floats, step: Callable[[Floats, Floats, Floats], Floats]) -> Result:
    rounds, n = losses.shape
    weights, regret, stability = np.empty((rounds + 1, n)), np.empty(rounds), np.empty(rounds)
    point, totals, paid, moved = np.full(n, 1 / n), np.zeros(n), 0.0, 0.0
    weights[0] = point
    for t, loss in enumerate(losses):
        now = point @ loss
        totals += loss
        weights[t + 1] = point = step(point, loss, totals)
        paid += now
        moved += now - point @ loss
        regret[t], stability[t] = paid - totals.min(), moved
    return weights, regret, stability


def ftl(losses: Floats) -> Result:
    return _loop(losses, lambda point, loss, totals: (leading := totals == totals.min()) / leading.sum())


def hedge(losses: Floats, eta: float) -> Result:
    return _loop(losses, lambda point, loss, totals: softmax(-eta * totals))


def ogd(losses: Floats, eta: float) -> Result:
    return _loop(losses, lambda point, loss, totals: project(-eta * totals))


def ogd_agile(losses: Floats, eta: float) -> Result:
    return _loop(losses, lambda point, loss, totals: project(point - eta * loss))
