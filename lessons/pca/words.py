"""What is said at each step."""

import numpy as np

from datasets import Dataset
from locales import say
from player import Ask, Caption, Formula

from ..judging.scores import score_text
from ..kit import num, percent, shorten, vector
from ..kit.scores import score_name
from ..kit.wording import yes_or_no
from .recording import ANGLES, ROUNDING, Moment, Run


def pseudocode(run: Run) -> list[str]:
    return [
        "1  Z ← (X − μ) / σ" if run.algorithm.standardize else "1  Z ← X − μ",
        "2  Σ ← ZᵀZ / (m − 1)",
        say("3  solve Σv = λv"),
        say("4  keep the k largest λ"),
        say("5  W ← their v, side by side"),
        say("6  return ZW"),
    ]


def caption(data: Dataset, run: Run, moment: Moment) -> Caption:
    return CAPTIONS[moment.phase](data, run, moment)


def _data(data: Dataset, run: Run, _moment: Moment) -> Caption:
    sentence = say(
        "Each row is {count} numbers. PCA looks for the axes that describe it in fewer, losing as little as possible.",
        count=len(data.features),
    )
    return Caption(say("Start"), sentence)


def _standardize(data: Dataset, run: Run, _moment: Moment) -> Caption:
    model = run.whole
    mean = Formula(r"\mu = @mean@", mean=vector(model.mean_, decimals=4))
    if run.algorithm.standardize:
        sentence = say("The origin moves to the mean, and each column is counted in its own standard deviations.")
        scale = Formula(r"\sigma = @scale@", scale=vector(model.scale_, decimals=4))
        return Caption(say("1. Standardise"), sentence, [mean, scale], [0])
    variances = data.X_train.var(axis=0)
    sentence = say(
        "The origin moves to the mean. The columns keep their units, and “{name}” holds {share} of the variance.",
        name=data.features[variances.argmax()],
        share=percent(variances.max() / variances.sum()),
    )
    return Caption(say("1. Centre"), sentence, [mean], [0])


def _covariance(data: Dataset, run: Run, _moment: Moment) -> Caption:
    above = np.transpose(np.triu_indices(len(run.covariance), 1))
    i, j = above[np.abs(run.covariance[*above.T]).argmax()]
    value, spare = run.covariance[i, j], len(data.train) - 1
    formula = Formula(
        r"\operatorname{cov}(@one@, @other@) = \frac{\sum z z'}{m - 1} = \frac{@total@}{@spare@} = @value@",
        one=shorten(data.features[i]),
        other=shorten(data.features[j]),
        total=num(value * spare),
        spare=spare,
        value=num(value),
    )
    sentence = say("Each cell says how two features move together. The diagonal holds each one's own variance.")
    return Caption(say("2. Covariance"), sentence, [formula], [1])


def _turn(_data: Dataset, run: Run, moment: Moment) -> Caption:
    along, total = run.trial_variances[moment.turn], run.whole.total_variance_
    if moment.turn == 0:
        sentence = say("Try an axis u, and rebuild each row from its place along u. The red lines are what is lost.")
    elif moment.turn < len(ANGLES) - 1:
        sentence = say("As the axis turns, the variance along it rises by just as much as the error falls.")
    else:
        sentence = say("No axis does better. This is the first principal component: an eigenvector of Σ.")
    values = {"along": num(along), "total": num(total), "lost": num(_cleaned(total - along, total))}
    formulas = [
        Formula(r"@name@ = u^\top \Sigma u = @along@", name=say("variance"), **values),
        Formula(r"@name@ = @total@ - @along@ = @lost@", name=say("error"), **values),
    ]
    return Caption(say("3. Turn an axis: {degrees}°", degrees=num(ANGLES[moment.turn])), sentence, formulas, [2])


def _eigenvectors(data: Dataset, run: Run, _moment: Moment) -> Caption:
    model = run.whole
    formulas = [
        Formula(
            r"\lambda_{@j@} = @value@, \; v_{@j@} = @vector@",
            j=j + 1,
            value=num(_cleaned(model.explained_variance_[j], model.total_variance_)),
            vector=vector(model.components_[j].round(12) + 0.0, decimals=4),
        )
        for j in range(2)
    ]
    sentence = say("Solving Σv = λv gives all such axes at once, at right angles. Each λ is the variance along its v.")
    ask = yes_or_no(
        say("Will the first component hold over 75% of the variance?"), model.explained_variance_ratio_[0] > 0.75
    )
    return Caption(say("3. Eigenvectors and eigenvalues"), sentence, formulas, [2], ask)


def _keep(_data: Dataset, run: Run, moment: Moment) -> Caption:
    kept, total = run.whole.explained_variance_[: moment.kept].sum(), run.whole.total_variance_
    values = {"k": moment.kept, "kept": num(kept), "total": num(total), "share": _share(kept / total)}
    formula = Formula(
        r"\frac{\sum_{j \le @k@} \lambda_j}{\sum_j \lambda_j} = \frac{@kept@}{@total@} = @share@", **values
    )
    sentence = say("The largest eigenvalues go first. With k = {k}, {share} of the variance is kept.", **values)
    return Caption(say("4. Keep the top {k}", k=moment.kept), sentence, [formula], [3])


def _matrix(data: Dataset, run: Run, _moment: Moment) -> Caption:
    weights = np.abs(run.whole.components_[0]).round(9)
    columns = [f"{vector(axis.round(12))}ᵀ" for axis in run.whole.components_[: min(run.k, 2)]] + ["…"] * (run.k > 2)
    formula = Formula(
        r"W = [@columns@] \in \mathbb{R}^{@d@ \times @k@}", columns=" ".join(columns), d=len(weights), k=run.k
    )
    if np.sum(weights == weights.max()) > 1:
        sentence = say("The kept eigenvectors become the columns of W. Their entries are called loadings.")
        return Caption(say("5. Form W"), sentence, [formula], [4])
    heaviest = int(weights.argmax())
    sentence = say(
        "The kept eigenvectors become the columns of W. “{name}” weighs most in the first.",
        name=data.features[heaviest],
    )
    options = sorted({heaviest, *range(min(len(weights), 4))})
    question = say("Which feature weighs most in the first component?")
    ask = Ask(question, [data.features[j] for j in options], options.index(heaviest))
    return Caption(say("5. Form W"), sentence, [formula], [4], ask)


def _project(data: Dataset, run: Run, _moment: Moment) -> Caption:
    model = run.whole.top(run.k)
    values = {"z": vector(model.standardize(data.X[:1])[0]), "new": vector(model.transform(data.X[:1])[0], decimals=4)}
    formula = Formula(r"z_{@row@} W = @z@ \, W = @new@", row=data.rows[0], **values)
    sentence = say("Each row drops straight onto the kept axes. Where it lands is its new coordinates.")
    return Caption(say("6. Project"), sentence, [formula], [5])


def _result(data: Dataset, run: Run, _moment: Moment) -> Caption:
    model = run.whole
    lost = _cleaned(model.explained_variance_[run.k :].sum(), model.total_variance_)
    values = {"count": len(data.features), "k": run.k, "share": _share(1 - lost / model.total_variance_)}
    sentence = say("Going from {count} columns to {k} keeps {share} of the variance.", **values)
    formulas = [Formula(r"@name@ = \sum_{j > @k@} \lambda_j = @lost@", name=say("error"), k=run.k, lost=num(lost))]
    if run.by_k is not None and len(data.test):
        counts, _train, test = run.by_k
        sentence = say(
            "Going from {count} columns to {k} keeps {share} of the variance. The learner's test {score} is "
            "{now}, against {before} with every component.",
            score=score_name(data),
            now=score_text(test[counts == run.k][0]),
            before=score_text(test[-1]),
            **values,
        )
    return Caption(say("Result"), sentence, formulas, [5])


def _share(share: float) -> str:
    """Nearly all is not rounded up to all."""
    return f"{np.floor(share * 1e4) / 100:.2f}%" if 0.999 < share < 1 - ROUNDING else percent(share)


def _cleaned(variance: float, total: float) -> float:
    """0, where it is only rounding error."""
    return variance if variance > ROUNDING * total else 0


CAPTIONS = {
    "data": _data,
    "standardize": _standardize,
    "covariance": _covariance,
    "turn": _turn,
    "eigenvectors": _eigenvectors,
    "keep": _keep,
    "matrix": _matrix,
    "project": _project,
    "result": _result,
}
