"""Answer boxes, quizzes and figures with sliders.

Each is one self-contained piece of HTML, so it works alike in a notebook and on
a static page. Python computes every number; the scripts only look them up.
"""

from .answers import ask
from .explorables import explore
from .quizzes import quiz

__all__ = ["ask", "explore", "quiz"]
