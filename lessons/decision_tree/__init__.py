"""/decision-tree: ID3, C4.5 and CART choose their questions, and prune them."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from algorithms import DecisionTreeClassifier
from datasets import Dataset, Message, Needs
from datasets.tree_tables import TREE_TABLES
from locales import later

from ..kit import Choice, DataUse, Lesson, Preset, Setting, Settings, class_choice, plain_predictor
from ..trees.pictures import TreeFilm
from ..trees.recording import record
from ..trees.settings import FOLDED, MAX_DEPTH, MIN_SAMPLES_LEAF, PRUNING, SOURCE
from ..trees.twin import twin


def tie_setting(data: Dataset, _settings: Settings) -> list[Setting]:
    label, explanation = later("Ties go to"), later("A leaf's class when the majority is tied.")
    return [class_choice(data, "tie_label", label, explanation, folded=True)]


def _watermelons_with_gaps() -> pd.DataFrame:
    """Zhou Zhihua, Machine Learning (2016), table 4.4: table 4.1 with these rows' cells blanked."""
    gaps = {
        "color": [1, 5, 13], "root": [9, 17], "sound": [3, 12],
        "texture": [8, 10], "umbilicus": [6, 15], "surface": [2, 11],
    }  # fmt: skip
    frame = TREE_TABLES["watermelon"].make()
    return frame.assign(**{name: frame[name].mask((frame.index + 1).isin(rows)) for name, rows in gaps.items()})


GAPPY = replace(TREE_TABLES["watermelon"], title=Message("Watermelons 2.0, with gaps"), make=_watermelons_with_gaps)
TABLES = TREE_TABLES | {"watermelon_gaps": GAPPY}
BOOK = {"algorithm": "id3", "max_depth": np.inf}
ZHOU_PRUNING = BOOK | {
    "dataset": "watermelon_pruning",
    "test_rows": (4, 5, 8, 9, 11, 12, 13),
    "validation_fraction": 0.0,
    "tie_label": "1",
}
NOISY = {"dataset": "moons", "noise": 0.5, "max_depth": np.inf}

PRESETS = [
    Preset(
        "loan",
        later("Loans"),
        later("Which feature gains most? (Li Hang)"),
        later("Owning a house: 0.420, against 0.083, 0.324 and 0.363."),
        BOOK | {"dataset": "loan"},
    ),
    Preset(
        "loan-gini",
        later("Gini"),
        later("Which question does CART ask? (Li Hang)"),
        later("Owning a house leaves a Gini index of 0.267, the least."),
        {"dataset": "loan"},
    ),
    Preset(
        "tennis",
        later("Tennis"),
        later("What decides a game? (Quinlan)"),
        later("Outlook gains 0.247. Many sources print 0.246, from rounded terms."),
        BOOK | {"dataset": "play_tennis"},
    ),
    Preset(
        "watermelon",
        later("Watermelons"),
        later("Which melon is ripe? (Zhou Zhihua)"),
        later("Texture gains 0.381. Below it three features tie, and a branch is empty."),
        BOOK | {"dataset": "watermelon"},
    ),
    Preset(
        "gaps",
        later("Gaps"),
        later("Where does a row with a gap go? (Zhou Zhihua)"),
        later("Down every branch: rows 8 and 10 split into 7/15, 5/15 and 3/15."),
        BOOK | {"dataset": "watermelon_gaps", "algorithm": "c4.5", "max_depth": 2},
    ),
    Preset(
        "pre-pruning",
        later("Pre-pruning"),
        later("Is each split worth it? (Zhou Zhihua)"),
        later("Only the first. It lifts validation accuracy from 42.9% to 71.4%."),
        ZHOU_PRUNING | {"pruning": "pre"},
    ),
    Preset(
        "post-pruning",
        later("Post-pruning"),
        later("Which subtrees can go? (Zhou Zhihua)"),
        later("Two cuts lift validation accuracy from 42.9% to 57.1% and 71.4%."),
        ZHOU_PRUNING | {"pruning": "reduced_error"},
    ),
    Preset(
        "row-id",
        later("Row id"),
        later("Does ID3 fall for a row id?"),
        later("Yes. Switch to C4.5: its gain ratio is 0.249, and owning a house has 0.433."),
        BOOK | {"dataset": "loan_with_id", "features": ("id", "age", "has job", "owns house", "credit")},
    ),
    Preset(
        "overfit",
        later("Too deep"),
        later("What if the tree never stops?"),
        later("Training accuracy reaches 100%, while test accuracy ends below its peak."),
        NOISY,
    ),
    Preset(
        "alpha-path",
        later("α path"),
        later("How much of a deep tree is needed?"),
        later("Weakest links go one by one. A far smaller tree does better on test rows."),
        NOISY | {"pruning": "cost_complexity"},
    ),
    Preset(
        "xor",
        later("XOR"),
        later("Can a greedy search see XOR?"),
        later("No first split gains much, so it picks a poor one, and four leaves do not suffice."),
        {"dataset": "xor", "max_depth": 2},
    ),
    Preset(
        "diagonal",
        later("Diagonal"),
        later("How does a tree draw a slanted line?"),
        later("As a staircase: every question is about one feature."),
        {"dataset": "diagonal", "noise": 0.0, "n_samples": 500, "max_depth": 6},
    ),
]

LESSON = Lesson(
    id="decision-tree",
    title=later("Decision tree"),
    question=later("Which question should be asked first?"),
    data=DataUse(
        lambda settings: Needs("classes", categories=True, gaps=settings["algorithm"] == "c4.5"), "moons", TABLES
    ),
    settings=[
        Choice(
            "algorithm",
            later("Algorithm"),
            later("How a node chooses its question."),
            "cart",
            {
                "cart": later("CART: yes or no"),
                "id3": later("ID3: information gain"),
                "c4.5": later("C4.5: gain ratio"),
            },
        ),
        MAX_DEPTH,
        PRUNING,
        MIN_SAMPLES_LEAF,
        Choice(
            "criterion",
            later("Impurity"),
            later("How CART measures a mix of classes."),
            "gini",
            {"gini": later("Gini index"), "entropy": later("Entropy")},
            folded=True,
            when=lambda settings: settings["algorithm"] == "cart",
        ),
        Choice(
            "units",
            later("Units of entropy"),
            later("Logarithms to base 2, or to base e."),
            "bits",
            {"bits": later("Bits"), "nats": later("Nats")},
            folded=True,
            when=lambda settings: settings["algorithm"] != "cart" or settings["criterion"] == "entropy",
        ),
        *FOLDED,
    ],
    more_settings=tie_setting,
    presets=PRESETS,
    poster=("diagonal", 1.0),
    record=partial(record, DecisionTreeClassifier),
    film=lambda data, settings, run: TreeFilm(data, settings, run).film(),
    source=SOURCE,
    twin=twin,
    predictor=plain_predictor,
    reading=[
        later(
            "ID3 takes the largest information gain, which favours features with many values. C4.5 divides the gain "
            "by the split information, the entropy of the branches' sizes. CART always makes two branches. All three "
            "cut a number at a midpoint here, though the first ID3 took no numbers."
        ),
        later(
            "Quinlan's own C4.5 compares gain ratios only among features of at least average gain. Here, as in Li "
            "Hang's book, all features compete. With the row id, that filter would leave only the id."
        ),
        later(
            "Books subtract rounded terms, so their last digit can differ: Li Hang's 0.251 is 0.252, Zhou Zhihua's "
            "0.109 is 0.108, and the 0.246 and 0.151 often quoted for play tennis are 0.247 and 0.152."
        ),
        later(
            "A tie between features goes to the first column. In Zhou Zhihua's pruning example, colour and umbilicus "
            "tie at the root and the book takes umbilicus, so that table has it first. The book also gives a tied "
            "leaf to “yes”, and changes the tree only if validation accuracy strictly rises."
        ),
    ],
)
