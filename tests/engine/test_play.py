"""The public entry points: what they accept, and how they refuse."""

import math
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from ftrl_core import Adversary, Experiment, Regularized, play
from ftrl_core.cost import DASHBOARD_BUDGET, TooCostlyError
from ftrl_core.regularizers import Tsallis

GOOD = [[0, 1], [1, 0]]


@pytest.mark.parametrize(
    ("learner", "losses", "cause"),
    [
        ("hedge", [[0, 1], [0, math.nan]], "expert 2 in round 2 is NaN"),
        ("hedge", [[math.inf, 0]], "infinite"),
        ("hedge", [[1e200, 0]], "too large"),
        ("hedge", [], "no rounds"),
        ("hedge", np.empty((0, 3)), "no rounds"),
        ("hedge", [[1], [0]], "two experts"),
        ("hedge", [0, 1], "a row a round"),
        ("hedge", [[0, 1], [1]], "equally many"),
        ("hedge", [[0, "one"]], "must be numbers"),
        ("hedge", [[-1e-200, 0]], "rescale"),
        *[(f"hedge:eta={eta}", GOOD, "eta must be") for eta in (0, -1, "nan", "inf", 1e300, 1e-320, "")],
        ("tsallis:eta=lecture", GOOD, "eta must be"),
        ("hedge:eta=0,5", GOOD, "eta must be"),
        ("hedge:eta=1,5", GOOD, "Decimals take a point"),
        ("hedge:eta=1,eta=2", GOOD, "twice"),
        ("hedge:rate=1", GOOD, "Unknown hedge parameter 'rate'"),
        ("ftl:eta=1", GOOD, "no parameters"),
        ("p-norm:q=1", GOOD, "q must be"),
        ("hegde", GOOD, "Did you mean hedge"),
        (None, GOOD, "A learner is"),
    ],
)
def test_bad_input_names_its_cause(learner, losses, cause):
    with pytest.raises(ValueError, match=cause):
        play(learner, losses)


@pytest.mark.parametrize(
    ("adversary", "options", "cause"),
    [
        ("halves", {"rounds": 0}, "rounds must be"),
        ("halves", {"rounds": 2.5}, "rounds must be"),
        ("halves", {"experts": 1}, "experts must be"),
        ("halves", {"seed": -1}, "seed must be"),
        ("halves", {"rounds": 10**8, "experts": 10**5}, "limit"),
        ("nobody", {}, "Unknown adversary"),
        ("pattern:losses=1_0", {"experts": 3}, "are for 2"),
        ("pattern:losses=1_0~1_0_0", {}, "round 2 of the pattern has 3"),
        ("pattern:losses=1_7", {}, "from 0 to 1"),
    ],
)
def test_bad_games_name_their_cause(adversary, options, cause):
    with pytest.raises(ValueError, match=cause):
        play("hedge", adversary, **options)


@pytest.mark.parametrize("learner", ["hedge", "ogd", "ogd-agile", "hedge-agile", "tsallis", "p-norm"])
@pytest.mark.parametrize("eta", [1e-50, 1e50])
def test_the_limits_themselves_do_not_overflow(learner, eta):
    trace = play(f"{learner}:eta={eta}", [[1e50, -1e50, 0], [-1e50, 1e50, 1]] * 5)
    assert np.isfinite([trace.regret, trace.stability, trace.range_term, trace.guarantee]).all()


def test_a_frame_keeps_its_names_and_is_copied():
    table = pd.DataFrame({"a": [0.0, 1.0], "b": [1.0, 1.0]})
    trace = play("ftl", table)
    table.iloc[0, 0] = 9
    frame = trace.to_frame()
    assert frame["weight:a"].tolist() == [0.5, 1]
    assert frame.loc[1, "loss:a"] == 0


def test_a_promised_span_is_used_and_checked():
    assert play("hedge", GOOD, span=10).rates[0] == pytest.approx(play("hedge", GOOD).rates[0] / 10)
    with pytest.raises(ValueError, match="differ by 1 in round 1"):
        play("hedge", GOOD, span=0.5)


def test_own_objects_need_no_registration():
    class Constant(Adversary):
        def __init__(self, loss):
            self.loss = loss

        def losses(self, rounds, experts, seed):
            return np.tile([0, self.loss, self.loss], (rounds, 1))

    own = play(Regularized(Tsallis, eta=0.2), Constant(1), rounds=9)
    np.testing.assert_array_equal(own.weights, play("tsallis:eta=0.2", "lone-winner", rounds=9).weights)
    with pytest.raises(ValueError, match=r"must lie in \[0, 1\]"):
        play("hedge", Constant(2))


def test_a_link_round_trips_and_its_defaults_are_frozen():
    experiment = Experiment("pattern:losses=1_0~0_1", ("hedge", "p-norm:eta=1e+20,q=1.2"), 50, 2, 9)
    assert Experiment.from_link("https://example.org/app/" + experiment.link + "&round=3#x") == experiment
    assert Experiment.from_link("/?v=1") == Experiment("orbit", ("hedge", "ogd", "ftl"), 1000, 3, 0)
    assert Experiment.from_link("/?adversary=pattern:losses=1_0_0_1").experts == 4


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("v=2", "v='2'"),
        ("rounds=many", "'many'"),
        ("rounds=", "rounds must be"),
        ("seed=1&seed=2", "more than once"),
        ("learners=hedge", "Did you mean learner"),
        ("&".join(["learner=ftl"] * 7), "1 to 6 learners"),
    ],
)
def test_a_bad_link_names_the_value(query, cause):
    with pytest.raises(ValueError, match=cause):
        Experiment.from_link("/?" + query)


def test_a_refusal_brings_the_command():
    with pytest.raises(TooCostlyError, match="2,000,000 rounds") as refusal:
        Experiment("chase", ("hedge",), rounds=2_000_000).run(DASHBOARD_BUDGET)
    assert refusal.value.command == (
        "ftrl run --adversary chase --learner hedge --rounds 2000000 --experts 3 --seed 0"
    )


@pytest.mark.parametrize("start", ["import ftrl_core", "import ftrl_core.cli; ftrl_core.analyse"])
def test_starting_loads_no_heavy_library(start):
    code = f"import sys; {start}; print({{'pandas', 'plotly', 'streamlit', 'tqdm'}} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
