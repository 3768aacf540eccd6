"""One query's neighbours and their votes, and what is said of them.

The steps are: the query, a step for each neighbour, the verdict, and the regions.
"""

import numpy as np

from algorithms.base import Array
from datasets import Dataset
from locales import say
from player import Ask, Caption, Formula

from ..kit import num, percent, vector
from .run import Run


class Ballot:
    def __init__(self, data: Dataset, run: Run, query: Array) -> None:
        self.data, self.run, self.query, self.k = data, run, query, run.model.n_neighbors
        self.scaled = run.scaler.transform(query[None])
        (self.distances,), (self.found,) = run.model.kneighbors(self.scaled)
        self.rows = data.train[self.found]
        self.labels = data.y_train[self.found]
        self.weighted = run.model.weights == "distance"
        # The model's weights are relative to the nearest row's. On screen they are 1 / distance.
        self.weights = run.model.vote_weights(self.distances) / (self.weighted * self.distances[0] or 1)
        votes = np.zeros((self.k + 1, len(data.classes)))
        votes[np.arange(1, self.k + 1), self.labels] = self.weights
        self.votes = votes.cumsum(axis=0)  # By the number of neighbours that have joined.
        self.joined = np.minimum(np.arange(self.k + 3), self.k)  # By step.
        self.shares = run.model.predict_proba(self.scaled)[0]
        self.winner = int(run.model.classes_[self.shares.argmax()])

    def captions(self) -> list[Caption]:
        sentence = say(
            "Which class is the star? Drag it anywhere. Its nearest training rows will vote; test rows never do."
        )
        place = Formula("q = @q@", q=vector(self.query, 4))
        start = Caption(say("A query"), sentence, [place], [0, 1])
        return [start, *map(self._joining, range(self.k)), self._verdict(), self._regions()]

    def _joining(self, rank: int) -> Caption:
        data, distance = self.data, self.distances[rank]
        who = {"row": data.rows[self.rows[rank]], "name": data.classes[self.labels[rank]]}
        if not self.weighted:
            sentence = say("The circle grows until it meets row {row}, which votes for “{name}”.", **who)
            if self.run.model.p == 1 or len(self.query) != 2:
                sentence = say("The nearest row not yet counted is row {row}, which votes for “{name}”.", **who)
        elif self.distances[0]:
            sentence = say("Row {row} votes for “{name}”. The farther a row is, the less its vote weighs.", **who)
        else:
            sentence = say("Row {row} is of “{name}”. Rows exactly at the query take the whole vote.", **who)
        gaps = np.abs(self.run.model.rows[self.found[rank]] - self.scaled[0])
        power = "²" * (self.run.model.p == 2)
        terms = " + ".join(
            [num(gap, 3) + power if "×" not in num(gap) else f"({num(gap, 3)}){power}" for gap in gaps[:4]]
            + ["…"] * (len(gaps) > 4)
        )
        latex = (
            r"d = \sqrt{\sum (x_j - q_j)^2} = \sqrt{@terms@} = @d@"
            if power
            else r"d = \sum \left| x_j - q_j \right| = @terms@ = @d@"
        )
        formulas = [Formula(latex, terms=terms, d=num(distance, 3))]
        if self.weighted and self.distances[0]:
            formulas.append(Formula("w = 1/d = @w@", w=num(self.weights[rank], 3)))
        ask = None if rank else Ask(say("Which class will the neighbours choose?"), data.classes, self.winner)
        return Caption(say("Neighbour {number}", number=rank + 1), sentence, formulas, [2, 3, 4], ask)

    def _verdict(self) -> Caption:
        name, votes = self.data.classes[self.winner], self.votes[-1]
        if np.count_nonzero(self.shares == self.shares.max()) > 1:
            sentence = say("The vote is tied, so it goes to the lowest label, “{name}”. Try another k.", name=name)
        else:
            sentence = say("“{name}” has the largest share of the vote, so that is the prediction.", name=name)
        share = Formula(
            r"P(@name@) = \frac{@votes@}{@all@} = @share@",
            name=name,
            votes=num(votes[self.winner], 3),
            all=num(votes.sum(), 3),
            share=num(self.shares.max(), 3),
        )
        return Caption(say("The vote"), sentence, [share], [5])

    def _regions(self) -> Caption:
        train, test = self.run.by_k
        values = {"train": percent(train[self.k - 1]), "test": "" if test is None else percent(test[self.k - 1])}
        sentence = (
            say("The same vote at every spot colours the plane. It is right on {train} of the training rows.", **values)
            if test is None
            else say(
                "The same vote at every spot colours the plane. It is right on {train} of the training rows and "
                "{test} of the test rows.",
                **values,
            )
        )
        return Caption(say("The regions"), sentence, lines=range(1, 6))
