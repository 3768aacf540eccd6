"""The reference work done the ordinary Streamlit way: Plotly frames in st.plotly_chart.

The data, the algorithm and the grid are the lesson's own. Like the lesson, it draws the surface, the boundary, the
points and the loss. The surfaces travel as float32, to be fair to it.
"""

import sys
from pathlib import Path

import numpy as np
import plotly.graph_objects as go
import streamlit as st
from plotly.subplots import make_subplots

sys.path.insert(0, str(Path(__file__).parent.parent))

from algorithms import LogisticRegression
from algorithms.base import sigmoid
from datasets import BUILTINS, Needs, fit_scaler, make_dataset
from lessons.descending import RATES
from lessons.kit import Plane

rate = st.sidebar.select_slider("Learning rate", RATES, 0.3)
table = BUILTINS["moons"].load(int(st.query_params.get("n_samples", 300)), 0.2, int(st.query_params.get("seed", 0)))
data = make_dataset(table, Needs("classes"))
scaled, plane = fit_scaler(data.X_train, "standard").transform, Plane(data)
algorithm = LogisticRegression(learning_rate=rate, degree=3, max_iter=200, tol=0, scale_terms=True)
steps = list(algorithm.steps(scaled(data.X_train), data.y_train))
cells, losses = steps[0].model.terms(scaled(plane.cells)), [step.cost for step in steps]
surfaces = [sigmoid(cells @ step.theta).reshape(100, 100).astype(np.float32) for step in steps]

figure = make_subplots(cols=2)
boundary = {"start": 0.5, "end": 0.5, "size": 1, "coloring": "heatmap"}
figure.add_contour(x=plane.grid.xs, y=plane.grid.ys, z=surfaces[0], zmin=0, zmax=1, contours=boundary, row=1, col=1)
figure.add_scatter(x=plane.x, y=plane.y, mode="markers", marker_color=data.y, row=1, col=1)
figure.add_scatter(y=losses[:1], row=1, col=2)
figure.frames = [
    go.Frame(name=str(n), data=[go.Contour(z=surface), go.Scatter(y=losses[: n + 1])], traces=[0, 2])
    for n, surface in enumerate(surfaces)
]
at_once = {"mode": "immediate", "frame": {"duration": 0, "redraw": True}, "transition": {"duration": 0}}
figure.update_layout(
    meta=rate,
    showlegend=False,
    updatemenus=[{"type": "buttons", "buttons": [{"label": "Play", "method": "animate", "args": [None, at_once]}]}],
    sliders=[{"steps": [{"label": n, "method": "animate", "args": [[str(n)], at_once]} for n in range(len(steps))]}],
)
st.plotly_chart(figure, key="figure", config={"showSendToCloud": False})
