"""Learners on a user's own table: losses, forecasts with an outcome, or prices. Start with `analyse`."""

from .analysis import Analysis, analyse
from .posing import pose
from .problem import KINDS, Problem, Question
from .run import Run

__all__ = ["KINDS", "Analysis", "Problem", "Question", "Run", "analyse", "pose"]
