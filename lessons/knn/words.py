"""What is said as the neighbours join and vote."""

import numpy as np

from locales import say
from player import Ask, Caption, Formula

from ..kit import num, percent, vector
from ..kit.wording import few
from .ballot import Ballot


def captions(ballot: Ballot) -> list[Caption]:
    sentence = say(
        "Which class is the star? Drag it anywhere. Its nearest training rows will vote; test rows never do."
    )
    place = Formula("q = @q@", q=vector(ballot.query, 4))
    start = Caption(say("A query"), sentence, [place], [0, 1])
    return [start, *(_joining(ballot, rank) for rank in range(ballot.k)), _verdict(ballot), _regions(ballot)]


def _joining(ballot: Ballot, rank: int) -> Caption:
    data, distance = ballot.data, ballot.distances[rank]
    who = {"row": data.rows[ballot.rows[rank]], "name": data.classes[ballot.labels[rank]]}
    if not ballot.weighted:
        sentence = say("The circle grows until it meets row {row}, which votes for “{name}”.", **who)
        if ballot.run.model.p == 1 or len(ballot.query) != 2:
            sentence = say("The nearest row not yet counted is row {row}, which votes for “{name}”.", **who)
    elif ballot.distances[0]:
        sentence = say("Row {row} votes for “{name}”. The farther a row is, the less its vote weighs.", **who)
    else:
        sentence = say("Row {row} is of “{name}”. Rows exactly at the query take the whole vote.", **who)
    gaps = np.abs(ballot.run.model.rows[ballot.found[rank]] - ballot.scaled[0])
    power = "²" * (ballot.run.model.p == 2)
    terms = few((num(gap, 3) + power if "×" not in num(gap) else f"({num(gap, 3)}){power}" for gap in gaps), 4, " + ")
    latex = (
        r"d = \sqrt{\sum (x_j - q_j)^2} = \sqrt{@terms@} = @d@"
        if power
        else r"d = \sum \left| x_j - q_j \right| = @terms@ = @d@"
    )
    formulas = [Formula(latex, terms=terms, d=num(distance, 3))]
    if ballot.weighted and ballot.distances[0]:
        formulas.append(Formula("w = 1/d = @w@", w=num(ballot.weights[rank], 3)))
    ask = None if rank else Ask(say("Which class will the neighbours choose?"), data.classes, ballot.winner)
    return Caption(say("Neighbour {number}", number=rank + 1), sentence, formulas, [2, 3, 4], ask)


def _verdict(ballot: Ballot) -> Caption:
    name, votes = ballot.data.classes[ballot.winner], ballot.votes[-1]
    if np.count_nonzero(ballot.shares == ballot.shares.max()) > 1:
        sentence = say("The vote is tied, so it goes to the lowest label, “{name}”. Try another k.", name=name)
    else:
        sentence = say("“{name}” has the largest share of the vote, so that is the prediction.", name=name)
    share = Formula(
        r"P(@name@) = \frac{@votes@}{@all@} = @share@",
        name=name,
        votes=num(votes[ballot.winner], 3),
        all=num(votes.sum(), 3),
        share=num(ballot.shares.max(), 3),
    )
    return Caption(say("The vote"), sentence, [share], [5])


def _regions(ballot: Ballot) -> Caption:
    train, test = ballot.run.by_k
    values = {"train": percent(train[ballot.k - 1]), "test": "" if test is None else percent(test[ballot.k - 1])}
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
