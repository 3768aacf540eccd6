"""/k-means: assign and move, from a start that matters."""

from algorithms import kmeans
from datasets import Builtin, Message, Needs
from locales import later

from ..kit import SCALING, Choice, DataUse, Lesson, Number, Preset, Spots, Switch, ladder
from .pictures import film
from .recording import record
from .twin import twin

# Li Hang, Statistical Learning Methods, 2nd ed., example 14.2.
BOOK = Builtin.from_rows(
    Message("Five points (Li Hang)"), ["x1", "x2"], [(0, 2), (0, 0), (1, 0), (5, 0), (5, 2)], "none", ("x1", "x2")
)

LESSON = Lesson(
    id="k-means",
    title=later("k-means"),
    question=later("How can groups be found with no labels?"),
    data=DataUse(Needs("none"), "blobs", {"five_points": BOOK}, {"noise": 0.3}),
    settings=[
        Number("n_clusters", later("Clusters"), later("k: how many centroids to place."), 3, range(1, 21)),
        Choice(
            "init",
            later("Start"),
            later("k-means++ favours rows far from the centroids so far."),
            "k-means++",
            {"k-means++": later("k-means++"), "random": later("Random rows"), "click": later("Click to place")},
        ),
        Number(
            "batch_size",
            later("Rows per round"),
            later("Fewer than all makes it mini-batch k-means."),
            0,
            (0, 5, 10, 20, 50, 100, 200),
            {0: later("all")},
        ),
        Switch("choose_k", later("Elbow and silhouette"), later("Charts that help to choose k."), False),
        SCALING,
        Number(
            "max_iter",
            later("Most rounds"),
            later("For mini-batches, passes over the data."),
            100,
            (1, 2, 3, 5, 10, 20, 50, 100, 300),
            folded=True,
        ),
        Number(
            "tol",
            later("Tolerance"),
            later("The run stops when the centroids move less than this."),
            0.0,
            (0.0, *ladder(1e-6, 0.1, (1,))),
            folded=True,
        ),
        Spots(
            "centroids",
            later("Starting centroids"),
            later("Click the plot, or type x,y;x,y."),
            (),
            folded=True,
            when=lambda settings: settings["init"] == "click",
        ),
    ],
    presets=[
        Preset(
            "bad-start",
            later("A bad start"),
            later("Does k-means always find the three blobs?"),
            later("Two centroids share one blob and the third takes two. No move can mend that."),
            {"dataset": "blobs", "noise": 0.1, "init": "click", "centroids": ((-2.6, -2.0), (-2.2, -0.6), (1.5, 1.0))},
        ),
        Preset(
            "moons",
            later("Moons"),
            later("Can it find curved groups?"),
            later("No: the border between two centroids is always straight."),
            {"dataset": "moons", "noise": 0.05, "n_clusters": 2},
        ),
        Preset(
            "unscaled",
            later("Unscaled columns"),
            later("What if one column's numbers are far larger?"),
            later("It alone decides the distance, and the cut misses the gap. Turn scaling on, under More settings."),
            {"dataset": "unscaled", "noise": 0.2, "n_clusters": 2, "scaling": "none"},
        ),
        Preset(
            "book",
            later("Worked example"),
            later("Where do five points end, starting from rows 1 and 2?"),
            later("At inertia 26.5, as in Li Hang's example 14.2. Starting from rows 1 and 5 reaches 5.33."),
            {
                "dataset": "five_points",
                "n_clusters": 2,
                "scaling": "none",
                "init": "click",
                "centroids": ((0.0, 2.0), (0.0, 0.0)),
            },
        ),
        Preset(
            "mini-batch",
            later("Mini-batch"),
            later("Must every round look at every row?"),
            later("Twenty rows a round bring the centroids close, at a fraction of the work."),
            {"dataset": "blobs", "n_samples": 1000, "init": "random", "batch_size": 20},
        ),
    ],
    record=record,
    film=film,
    source=[kmeans],
    reading=[
        later(
            "Neither assigning nor moving can raise the inertia, so the full method always ends, but only at the best "
            "clusters near its start. That is why libraries can try several starts and keep the best. This page shows "
            "one: change the seed for another."
        ),
        later(
            "The best inertia falls whenever k grows, so it cannot choose k alone. The silhouette compares each row's "
            "distance to its own cluster with that to the nearest other, from −1 to 1."
        ),
    ],
    twin=twin,
)
