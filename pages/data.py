"""Learners on a visitor's own table of losses, forecasts or prices."""

from pages._parts.data import question, results
from pages._ui import frame, player

with frame.page("Data"):
    asked = question.source_and_question()
    if asked and (analysis := question.answer(*asked)):
        source = asked[0]
        scores = results.scored(source, analysis)
        results.headline(source, analysis, scores)
        view = question.view_controls(analysis)
        player.show(question.scene(source, analysis, view))
        results.cautions(analysis)
        if view.picture == "simplex":
            results.terms(analysis, view)
        results.new_rows(analysis)
        results.score_table(analysis, scores)
        results.files(source, analysis, view)
        results.what_was_taken(source, analysis)
