"""A step's words with the run's numbers in them, as the HTML that the dashboard and the site both show."""

from html import escape

from .claims import fill
from .lesson import NO_GUESS, Lesson, Runner, Step
from .markup import to_html


def _block(inner: str) -> str:
    return f'<div class="lesson-text">{inner}</div>'


SKIP = "Skip the prediction"
PREVIEW = _block("<p>This is the game. Make your prediction, and the result appears here.</p>")
WAITING = '<div class="lesson-text lesson-waiting">Make your prediction, and the figure appears here.</div>'


def onward(lesson: Lesson, number: int) -> str:
    """The plain label of the way on to this step."""
    return "Next step" if number > 1 else f"Next lesson: {lesson.title}"


def question(step: Step, run: Runner) -> str:
    return _block(f"<h2>{escape(step.title)}</h2>{to_html(fill(step.question, step.lookup(run)))}")


def choices(step: Step, run: Runner) -> list[str]:
    """Plain text, not HTML."""
    return [fill(choice, step.lookup(run)) for choice in step.choices]


def caption(step: Step, run: Runner, option: int) -> str:
    """The one text whose numbers follow the control."""
    return _block(to_html(fill(step.caption, step.lookup(run, option))))


def explanation(step: Step, run: Runner, lead: str = "") -> str:
    """`lead` is HTML to put first: the verdict and the reminder."""
    return _block(lead + to_html(fill(step.explanation, step.lookup(run))))


def verdict(step: Step, run: Runner, guess: int) -> str:
    answer = f"The answer: {escape(choices(step, run)[step.answer - 1])}"
    right, words = {
        step.answer: ("true", "✓ You predicted it."),
        NO_GUESS: ("", answer),
    }.get(guess, ("false", f"✗ {answer}"))
    return f'<p class="lesson-verdict" role="status" data-right="{right}">{words}</p>'


def reminder(step: Step, option: int) -> str:
    """Says which settings the explanation is about, once the figure shows others."""
    if option == step.own:
        return ""
    own = escape(f"{step.control}: {step.labels[step.own - 1]}")
    return f'<p class="lesson-reminder">You have changed the figure. This text is about “{own}”.</p>'
