"""The Mirror page's pictures that need no game. A click and the sidebar's sliders set the same link keys."""

from collections.abc import Callable, Hashable
from dataclasses import replace
from functools import partial

import numpy as np
import streamlit as st

from ftrl_core import Simplex
from ftrl_core.arrays import Floats
from ftrl_core.catalogue import Number, quoted, written
from ftrl_core.figures.mirror import balls, conjugate, jensen, pinsker, projection, smoothness
from ftrl_core.figures.mirror.named import REGULARIZERS
from ftrl_core.figures.scene import Scene
from ftrl_core.figures.simplex import from_plane
from ftrl_core.mirror import FUNCTIONS, Function

from .._ui import compute, link, player, widgets

_UNPROJECTED = (
    Number("w1", "Weight on Expert 1", 1.2, *projection.WINDOW),
    Number("w2", "Weight on Expert 2", 0.4, *projection.WINDOW),
)
_WEIGHT = Number("point", "Weight", 0.5, 0.01, 0.98)
_OPENING_POINT = "0.58,0.32,0.1"
_SIZE = Number("size", "Size of the balls", 0.45, 0.05, 0.9)
_FACTOR = Number("factor", "Multiply ψ by", 1.0, 1.0, 4.0)
_P, _Q = Number("p", "p", 0.2, 0.0, 1.0), Number("q", "q", 0.9, 0.01, 0.99)
_VALUES = (
    Number("a", "One value a", 0.5, *jensen.WINDOW),
    Number("b", "The other value b", 3.5, *jensen.WINDOW),
)
_CHANCE = Number("chance", "Chance that X = b", 0.4, 0.0, 1.0)


def show_projection() -> str:
    others = {name: title for name, title in REGULARIZERS.items() if name != "quadratic"}
    with st.sidebar:
        st.markdown(r"**The unprojected point** $\tilde w$")
        point = tuple(map(widgets.number, _UNPROJECTED))
        other = widgets.choice("beside", "Beside the quadratic", others, menu=True)

    def clicked(_: str, x: float, y: float) -> None:
        for parameter, value in zip(_UNPROJECTED, (x, y), strict=True):
            _set(parameter, value)

    return _draw(projection.projection_scene, clicked, point, other)


def show_balls() -> str:
    point = _read_point()
    with st.sidebar:
        st.markdown("**The point** $v$")
        for expert, weight in enumerate(point):
            binding = widgets.bound(f"mirror-weight-{expert}", weight, partial(_set_weight, expert))
            widgets.number_widget(replace(_WEIGHT, label=f"Weight on Expert {expert + 1}"), binding)
        size = widgets.number(_SIZE)
        names = widgets.several("regularizers", "Regularizers", REGULARIZERS, balls.OPENING_REGULARIZERS)
        st.caption("With none chosen, all are drawn.")
    return _draw(
        balls.balls_scene,
        lambda _, x, y: _set_point(from_plane(x, y)),
        point,
        names or tuple(REGULARIZERS),
        size,
    )


def show_conjugate() -> str:
    with st.sidebar:
        name, function = _choose_function()
        sliders = {"w": _point_on(function), "slope": _slope_of(function)}
        point, slope = map(widgets.number, sliders.values())
    return _draw(conjugate.conjugate_scene, lambda panel, x, _: _set(sliders[panel], x), name, point, slope)


def show_smoothness() -> str:
    with st.sidebar:
        name, function = _choose_function()
        slope, factor = widgets.number(_slope_of(function)), widgets.number(_FACTOR)

    def clicked(panel: str, x: float, _: float) -> None:
        _set(_slope_of(function), x if panel == "slope" else function.times(factor).slope_at(x))

    return _draw(smoothness.smoothness_scene, clicked, name, slope, factor)


def show_pinsker() -> str:
    with st.sidebar:
        st.markdown("**Two coins**, with chances of heads $p$ and $q$")
        p, q = widgets.number(_P), widgets.number(_Q)
    return _draw(pinsker.pinsker_scene, lambda _, x, __: _set(_Q, x), p, q)


def show_jensen() -> str:
    with st.sidebar:
        st.markdown("**The random variable** $X$")
        a, b, chance = map(widgets.number, (*_VALUES, _CHANCE))
    return _draw(
        jensen.jensen_scene, lambda _, x, __: _set(_VALUES[abs(x - b) < abs(x - a)], x), a, b, chance
    )


def _draw(
    scene: Callable[..., Scene], on_click: Callable[[str, float, float], None], *inputs: Hashable
) -> str:
    # The playhead waits in the link for the next game picture, and the player reads it.
    player.paused_round(link.experiment().rounds)
    drawn = compute.scene((scene, inputs), partial(scene, *inputs))
    player.show(drawn, on_click)
    return drawn


def _set(parameter: Number, value: float) -> None:
    """Move a slider to its stop nearest a value, from a callback."""
    stop = round(float(np.clip(value, parameter.low, parameter.high)), 2) + 0.0
    link.change({parameter.name: written(stop)})


def _choose_function() -> tuple[str, Function]:
    titles = {name: function.title for name, function in FUNCTIONS.items()}
    # Each function has its own range of points and slopes.
    afresh = dict.fromkeys(["w", "slope"])
    name = widgets.choice(
        "function", "Function ψ", titles, menu=True, change=lambda new: link.change({**new, **afresh})
    )
    return name, FUNCTIONS[name]


def _point_on(function: Function) -> Number:
    low, high = function.window
    return Number("w", "Point w", low + (high - low) / 4, low, high)


def _slope_of(function: Function) -> Number:
    return Number("slope", "Slope θ", round(function.steepest / 4, 1), -function.steepest, function.steepest)


def _read_point() -> tuple[float, ...]:
    given = link.value(_WEIGHT.name) or _OPENING_POINT
    try:
        weights = [_WEIGHT.read(part) for part in given.split(",")]
    except ValueError:
        weights = []
    # Thirds, as people write them, sum to 0.99.
    if len(weights) != 3 or abs(sum(weights) - 1) > 0.011:
        raise ValueError(
            f"point must be three weights of at least {_WEIGHT.low} that sum to 1, "
            f"such as {_OPENING_POINT}, not {quoted(given)}."
        )
    return _in_hundredths(np.array(weights))


def _set_point(weights: Floats) -> None:
    link.change({_WEIGHT.name: ",".join(map(written, _in_hundredths(weights)))})


def _in_hundredths(weights: Floats) -> tuple[float, ...]:
    """The nearest point that the sliders can show, which keeps a hundredth off the triangle's edges."""
    spare = 100 - 3
    hundredths = np.rint(spare * Simplex(3).project((100 * weights - 1) / spare))
    hundredths[hundredths.argmax()] += spare - hundredths.sum()
    return tuple(float(each + 1) / 100 for each in hundredths)


def _set_weight(expert: int, weight: float) -> None:
    """Change one weight, and keep the other two in proportion."""
    weights = np.array(_read_point())
    one, other = (expert + 1) % 3, (expert + 2) % 3
    # Rounded here, so that the slider that was moved keeps its own value.
    share = round((1 - weight) * weights[one] / (1 - weights[expert]), 2)
    share = np.clip(share, _WEIGHT.low, 1 - weight - _WEIGHT.low)
    weights[[expert, one, other]] = weight, share, 1 - weight - share
    _set_point(weights)
