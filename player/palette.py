"""Colours and marker shapes. A film names a colour by its number, so that one film serves both themes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

# Colours 0 to 19 are the classes. The first seven are Okabe and Ito's, the rest mostly Paul Tol's.
_CLASSES = (
    "0072b2 e68a00 009e73 cc79a7 56b4e9 d55e00 b8a800 7a5cc7 882255 44aa99 "
    "999933 aa4499 117733 cc6677 6699cc 8c6d31 ee3377 5f7a8a 33bbee 997700"
)
_LIGHTER_IN_THE_DARK = {"0072b2": "3d9be0", "882255": "c2558b", "117733": "3fa65f", "7a5cc7": "9d85e0"}

INK, MUTED, FAINT, PAPER, ACCENT, GOOD, BAD, TRAIN, TEST = range(20, 29)
_ROLES = {
    "light": "1c2330 5f6978 d5dae2 ffffff 7b3fd4 00805c d1293d 33475f d6478a",
    "dark": "f0f2f6 a3adbd 41403d 171614 b794ff 3ecf9e ff6b7a c3d2e6 ff8ac0",
}

# A ramp is RAMP_SIZE colours in a row. DEPTH fades from the page's own colour, DIVERGING is class 0 to class 1.
RAMP_SIZE = 64
SEQUENTIAL, DIVERGING, DEPTH = 32, 96, 160
_RAMPS = {
    "light": ("46327e 365c8d 277f8e 1fa187 4ac16d a0da39 f0d722", "0072b2 f4f4f4 e68a00", "ffffff b9c8e6 5f76b5"),
    "dark": ("5a45a0 3f6aa3 277f8e 1fa187 4ac16d a0da39 fde725", "3d9be0 22211e e68a00", "171614 2c3a5e 6c83c4"),
}


def ramp(values: ArrayLike, low: float, high: float, colors: int = SEQUENTIAL) -> NDArray[np.uint8]:
    """A colour for each value, from a ramp stretched between `low` and `high`."""
    share = np.clip((np.asarray(values, dtype=float) - low) / ((high - low) or 1), 0, 1)
    return (colors + np.rint(share * (RAMP_SIZE - 1))).astype(np.uint8)


def _rgb(codes: str) -> list[list[int]]:
    return [list(bytes.fromhex(code)) for code in codes.split()]


def _theme(name: str) -> list[list[int]]:
    swaps = _LIGHTER_IN_THE_DARK if name == "dark" else {}
    colors = _rgb(" ".join(swaps.get(code, code) for code in _CLASSES.split())) + _rgb(_ROLES[name])
    colors += [colors[INK]] * (SEQUENTIAL - len(colors))
    for stops in map(_rgb, _RAMPS[name]):
        along = np.linspace(0, len(stops) - 1, RAMP_SIZE)
        channels = [np.interp(along, range(len(stops)), channel) for channel in zip(*stops, strict=True)]
        colors += np.rint(channels).T.astype(int).tolist()
    return colors


def _star(corners: int, outer: float, inner: float | None = None, turn: float = 0) -> list[list[float]]:
    radii = np.array([outer] * corners if inner is None else [outer, inner] * corners)
    angles = np.radians(turn) + np.linspace(0, 2 * np.pi, len(radii), endpoint=False)
    return np.round([radii * np.sin(angles), -radii * np.cos(angles)], 2).T.tolist()


def _cross(arms: int, turn: float) -> list[list[float]]:
    notch = 0.42j + 0.42 / np.tan(np.pi / arms)
    arm = np.array([1.25 - 0.42j, 1.25 + 0.42j, notch])
    outline = np.outer(np.exp(1j * (np.radians(turn) + 2 * np.pi * np.arange(arms) / arms)), arm).ravel()
    return np.round([outline.real, outline.imag], 2).T.tolist()


THEMES = {name: _theme(name) for name in _ROLES}

# Outlines of about equal area, around the origin with y pointing down. Class n has shape n.
SHAPES: list[list[list[float]]] = [
    _star(20, 1),
    _star(3, 1.4),
    _star(4, 1.22, turn=45),
    _star(4, 1.3),
    _star(3, 1.4, turn=180),
    _cross(4, 0),
    _cross(4, 45),
    _star(5, 1.5, 0.7),
    _star(5, 1.15),
    _star(3, 1.4, turn=90),
    _star(3, 1.4, turn=270),
    _star(4, 1.6, 0.65),
    _star(6, 1.35, 0.75),
    [[-1, -1.1], [1, -1.1], [0.2, 0], [1, 1.1], [-1, 1.1], [-0.2, 0]],
    [[-1.1, -1], [0, -0.2], [1.1, -1], [1.1, 1], [0, 0.2], [-1.1, 1]],
    [[-1.3, -0.55], [1.3, -0.55], [1.3, 0.55], [-1.3, 0.55]],
    [[-0.55, -1.3], [0.55, -1.3], [0.55, 1.3], [-0.55, 1.3]],
    _cross(3, 90),
    [[0, -1.3], [1.2, 1.1], [0, 0.35], [-1.2, 1.1]],
    [[-0.4, -0.9], [1.3, -0.9], [0.4, 0.9], [-1.3, 0.9]],
]
