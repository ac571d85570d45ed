"""The regularizers by name, for the scenes that need no game."""

from collections.abc import Callable

from ...catalogue import unknown
from ...domains import Simplex
from ...regularizers import Entropy, LogBarrier, PNorm, Quadratic, Regularizer, Tsallis

_KINDS: dict[str, Callable[[Simplex], Regularizer]] = {
    "Quadratic": Quadratic,
    "Entropy": Entropy,
    "Tsallis": Tsallis,
    "Log-barrier": LogBarrier,
    "p-norm": PNorm,
}
REGULARIZERS = {title.lower(): title for title in _KINDS}


def named_regularizer(name: str, experts: int) -> Regularizer:
    if name not in REGULARIZERS:
        raise unknown("regularizer", name, REGULARIZERS)
    return _KINDS[REGULARIZERS[name]](Simplex(experts))
