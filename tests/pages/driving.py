"""Reading and driving a page that runs without a browser."""

from ftrl_core import ADVERSARIES, LEARNERS

LEARNER_TEXTS = [
    *(entry.name for entry in LEARNERS),
    "hedge:eta=1e-50",
    "ogd:eta=1e50",
    "ogd-agile:eta=anytime",
]
ADVERSARY_TEXTS = [*(entry.name for entry in ADVERSARIES), "pattern:losses=1_1"]


def random_link(pick):
    adversary = pick.choice(ADVERSARY_TEXTS)
    experts = ADVERSARIES.parse(adversary).build().experts or pick.choice([2, 3, 9, 300])
    learners = "".join(f"&learner={name}" for name in pick.choices(LEARNER_TEXTS, k=pick.randint(1, 6)))
    return f"adversary={adversary}&experts={experts}&rounds={pick.choice([1, 2, 7, 30])}{learners}"


def words(app):
    """All that a page says, without Markdown's escapes."""
    blocks = [*app.markdown, *app.caption, *app.info, *app.warning, *app.error, *app.code]
    return " ".join(block.value for block in blocks).replace("\\", "").replace("\u2060", "")


def press(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def draws(app):
    return not app.exception and not app.error and bool(app.get("bidi_component"))
