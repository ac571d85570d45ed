"""A page for each step of each lesson, with every option of its control played in advance."""

from collections.abc import Mapping
from html import escape

from ..lessons import Lesson, Step, wording
from ..lessons.lesson import NO_GUESS, Runner, stops
from ..lessons.reader import remembering
from .shell import PLAYER, Site, choices


def address(name: str, number: int) -> str:
    return f"lesson-{name}-{number}.html"


def add(site: Site, lessons: Mapping[str, Lesson]) -> None:
    run, route = remembering(), stops(lessons)
    for here, (name, number) in enumerate(route):
        lesson, ways = lessons[name], []
        if here > 0:
            ways.append(f'<a class="site-button" href="{address(*route[here - 1])}">Previous</a>')
        target, label = "gallery.html", "That was the last step. On to the gallery"
        if here + 1 < len(route):
            following, first = route[here + 1]
            target = address(following, first)
            label = escape(wording.onward(lessons[following], first))
        ways.append(f'<a class="site-button" rel="next" href="{target}">{label}</a>')
        tabs = "".join(
            f'<a href="{address(name, each)}"{" aria-current=step" * (each == number)}>Step {each}</a>'
            for each in range(1, len(lesson.steps) + 1)
        )
        title = f"{list(lessons).index(name) + 1}. {lesson.title}"
        step = lesson.steps[number - 1]
        body = (
            f'<div class="site-row"><h1>{escape(title)}</h1>'
            f'<nav class="site-pages" aria-label="Steps">{tabs}</nav></div>' + _step(step, run, "".join(ways))
        )
        site.add_page(address(name, number), step.title, "Lessons", body, _views(site, step, run))


def _step(step: Step, run: Runner, ways: str) -> str:
    guesses = [*enumerate(wording.choices(step, run), 1), (NO_GUESS, wording.SKIP)]
    buttons = "".join(
        f'<button type="button" name="guess" value="{guess}" aria-pressed="false">{escape(text)}</button>'
        for guess, text in guesses
    )
    verdicts = "".join(
        f'<div data-guess="{guess}" hidden>{wording.verdict(step, run, guess)}</div>' for guess, _ in guesses
    )
    options = {str(option): label for option, label in enumerate(step.labels, 1)}
    control = choices("option", step.control, options, [str(step.own)]) if options else ""
    return f"""<form class="lesson-step">
<div>{wording.question(step, run)}<div class="site-guesses">{buttons}</div></div>
<div><div class="site-before">{wording.PREVIEW if step.preview else wording.WAITING}</div>
<div class="site-after">{control}<div id="caption"></div></div>{PLAYER}</div>
<div><div class="site-after">{wording.explanation(step, run, verdicts + '<div id="reminder"></div>')}</div>
<p class="site-row">{ways}</p></div>
</form>"""


def _views(site: Site, step: Step, run: Runner) -> dict[str, str]:
    views = {"preview": site.add_view(step.preview_scene(run))} if step.preview else {}
    for option, figure in enumerate(step.figures, 1):
        views[f"option={option}" if step.labels else ""] = site.add_view(
            step.scene(run, option, figure.round),
            figure.round,
            caption=wording.caption(step, run, option),
            reminder=wording.reminder(step, option),
        )
    return views
