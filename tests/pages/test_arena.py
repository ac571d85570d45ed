"""The Arena's script, without a browser."""

import random

import pytest

from ftrl_core import ADVERSARIES, LEARNERS
from tests.pages.driving import press, words
from tests.support import run_page


def test_the_link_is_completed_and_follows_the_controls():
    app = run_page(query="adversary=halves&learner=hedge")
    app.number_input("experts").set_value(5).run()
    app.selectbox("learner-0").set_value("p-norm").run()
    app.slider("learner-0-p-norm-q").set_value(1.2).run()
    press(app, "Add a learner")
    assert app.session_state["link"] == {
        "v": ["1"],
        "adversary": ["halves"],
        "learner": ["p-norm:q=1.2", "ftl"],
        "rounds": ["1000"],
        "experts": ["5"],
        "seed": ["0"],
    }


def test_crossing_ones_own_rate_curve_is_explained_and_mended():
    app = run_page(query="adversary=lone-winner&learner=hedge")
    assert "between rounds 3 and 260" in words(app)
    app.button("anytime-0").click().run()
    assert app.session_state["link"]["learner"] == ["hedge:eta=anytime"]
    assert "rises above" not in words(app)


def test_a_mistyped_pattern_is_kept_and_named():
    app = run_page(query="adversary=pattern:losses=1_0~0_1")
    app.text_area[0].set_value("1 0\n0 x").run()
    assert "round 2 of the pattern" in words(app)
    assert app.text_area[0].value == "1 0\n0 x"
    app.text_area[0].set_value("1 0 0 1").run()
    assert app.session_state["link"]["experts"] == ["4"]


@pytest.mark.parametrize(
    ("query", "named"),
    [
        ("learner=hedgehog", "hedgehog"),
        ("round=1001", "1001"),
        ("show=everything", "everything"),
        ("picture=3d", "3d"),
        ("experts=1e9", "1e9"),
        ("v=7", "7"),
        ("rounds=5000000", "5,000,000 rounds"),
    ],
)
def test_a_bad_value_is_named_and_left_in_the_link(query, named):
    app = run_page(query=query)
    assert named in app.error[0].value.replace("\\", "")
    key, value = query.split("=")
    assert app.session_state["link"][key] == [value]


def test_too_much_work_is_refused_with_its_command():
    app = run_page(query="adversary=chase&learner=tsallis&rounds=400000")
    assert app.code[0].value.startswith("ftrl run --adversary chase --learner tsallis --rounds 400000")


@pytest.mark.parametrize("seed", range(25))
def test_random_links_draw(seed):
    pick = random.Random(seed)
    adversary = pick.choice([entry for entry in ADVERSARIES if entry.name != "worst-case"]).name
    experts = ADVERSARIES.parse(adversary).build().experts or pick.choice([2, 3, 4, 9, 1000])
    learners = "".join(
        f"&learner={entry.name}" for entry in pick.choices(list(LEARNERS), k=pick.randint(1, 6))
    )
    app = run_page(
        query=f"adversary={adversary}&experts={experts}&rounds={pick.choice([1, 2, 50, 301])}{learners}"
        f"&picture={pick.choice(['simplex', 'weights', 'losses'])}&show=measured,guarantee,lecture,ogd-rate"
        f"&plots={pick.choice(['', 'per-round', 'fit-all'])}"
    )
    assert not app.error
    assert app.get("bidi_component")


@pytest.mark.parametrize("script", ["app.py", "pages/proof.py", "pages/mirror.py", "pages/tradeoff.py"])
@pytest.mark.parametrize("learner", ["hedge", "ogd-agile"])
def test_an_exact_worst_case_out_of_reach_is_one_click_from_a_picture(script, learner):
    app = run_page(script, f"adversary=worst-case&learner={learner}&round=500")
    app.button("instead").click().run()
    assert app.get("bidi_component")
    assert app.session_state["link"]["adversary"] == ["worst-case"]


def test_a_refused_change_can_be_undone_alone():
    app = run_page(query="adversary=halves&learner=tsallis&show=guarantee")
    before = app.session_state["link"]
    app.number_input("rounds").set_value(5_000_000).run()
    app.button("undo").click().run()
    assert not app.error
    assert app.session_state["link"] == before


def test_a_bad_view_in_a_link_does_not_cost_the_experiment():
    app = run_page(query="adversary=halves&picture=3d").button("keep").click().run()
    assert not app.error
    assert app.session_state["link"]["adversary"] == ["halves"]


@pytest.mark.parametrize("page", ["tradeoff", "scaling", "proof", "mirror", "convex", "challenge", "data"])
def test_every_page_offers_its_picture(page):
    app = run_page(f"pages/{page}.py")
    assert "The player as HTML" in [button.proto.label for button in app.get("download_button")]
    assert "Presentation view" in [link.proto.label for link in app.get("page_link")]
