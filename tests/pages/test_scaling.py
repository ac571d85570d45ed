"""The Scaling page's script, without a browser."""

import random

import pytest

from tests.pages.driving import random_link, words
from tests.support import run_page

PAGE = "pages/scaling.py"


def test_it_opens_on_the_separation():
    app = run_page(PAGE)
    assert "→ 75.85" in words(app)
    assert "→ 361.8" in words(app)
    assert "All 32 games that have a guarantee ended within it" in words(app)
    assert not app.info


def test_a_numeric_rate_is_set_aside_but_stays_in_the_link():
    app = run_page(PAGE, "adversary=coin-flips&learner=ogd:eta=0.008&rounds=64")
    assert "tuned afresh at every point**, so the rate that you set is not used: OGD η=0.008" in words(app)
    app.number_input("view-seeds").set_value(2).run()
    assert "All 30 games" in words(app)
    assert app.session_state["link"]["learner"] == ["ogd:eta=0.008"]


@pytest.mark.parametrize(
    ("query", "said"),
    [
        ("adversary=de-rooij", "n cannot vary"),
        ("adversary=worst-case&learner=hedge&rounds=300", "left out"),
        ("adversary=worst-case&learner=mlpol&rounds=20", "left out"),
        ("adversary=halves&learner=tsallis&rounds=100000000&experts=1000", "To stay quick"),
    ],
)
def test_a_missing_panel_is_explained_and_mended(query, said):
    app = run_page(PAGE, query)
    assert said in words(app)
    app.button("instead").click().run()
    assert "Slope in T" in words(app)
    assert "Slope in n" in words(app)


@pytest.mark.parametrize("query", ["seeds=0", "seeds=5000", "show=everything"])
def test_a_bad_value_is_named(query):
    assert query.split("=")[1] in run_page(PAGE, f"adversary=orbit&{query}").error[0].value


@pytest.mark.parametrize("seed", range(16))
def test_random_links_draw_or_offer_a_way(seed):
    pick = random.Random(seed)
    view = f"&show={pick.choice(['', 'guarantee', 'floor,ogd-rate'])}&seeds={pick.choice([1, 2])}"
    app = run_page(PAGE, random_link(pick) + view)
    assert not app.error
    assert app.get("bidi_component") or (app.info and app.main.button)
    assert "above their guarantee" not in words(app)
