"""scikit-learn-intelex as an entrant. Its forests cut between 256 bins."""

import sklearnex.ensemble
from runner import serve
from scikit_learn import ScikitLearn


class Intelex(ScikitLearn):
    forests = sklearnex.ensemble

    def __init__(self) -> None:
        super().__init__()
        # With gaps it would hand the work back to scikit-learn.
        self.fill_gaps()


serve(Intelex())
