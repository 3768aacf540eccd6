"""Sets a formula from the same MathML that the browser gets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

import numpy as np
from matplotlib.path import Path

from ..encoding import mathml
from ..film import Formula
from .lettering import Shape, beside, letters, overlaid, stacked

# Lengths are in ems. Fraction bars and signs are centred AXIS above the baseline.
AXIS, RULE, SCRIPT = 0.26, 0.055, 0.72
RELATIONS, SIGNS, LARGE = set("=<>≤≥≠≈∝∼≡←→⇒⇐⇔↦⟶⟹∈∉⊂⊆∣"), set("+−±×·⋅÷∘⊙∗/∪∩∧∨"), set("∑∏∫")
OPENING, CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉")
BARS = set("¯―‾_")


def typeset(formula: Formula, size: float) -> Shape:
    tree, names = _parsed(formula.latex)
    slots = {slot: str(formula.values[name]) for slot, name in zip(tree.iter("slot"), names, strict=True)}
    shape = _Setter(slots).set(tree).scaled(size, size)
    return replace(shape, ascent=max(shape.ascent, 0.8 * size), descent=max(shape.descent, 0.3 * size))


@lru_cache(maxsize=512)
def _parsed(latex: str) -> tuple[Element, tuple[str, ...]]:
    markup, names = mathml(latex)
    markup = markup.replace("<mtext data-slot></mtext>", "<slot/>").replace(" xmlns=", " source=")
    return fromstring(markup), names


@dataclass(frozen=True)
class _Setter:
    """Sets everything one em high; a parent shrinks its scripts. Scripts are `tight`: their signs get no room."""

    slots: dict[Element, str]
    tight: bool = False

    def set(self, node: Element) -> Shape:
        match node.tag:
            case "slot":
                return letters(self.slots[node], 1, "math")
            case "mi" | "mn" | "mo" | "mtext":
                return _token(node)
            case "mspace":
                return Shape(_ems(node.get("width", "")))
            case "mfrac":
                return _fraction(self.set(node[0]), self.set(node[1]), node.get("linethickness") != "0")
            case "msub" | "msup" | "msubsup":
                return self._scripts(node)
            case "munder" | "mover" | "munderover":
                return self._limits(node)
            case "msqrt":
                return _root(self._row(list(node)))
            case "mtable":
                return self._table(node)
        shape = self._row(list(node))
        return shape.scaled(0.8, 0.8) if node.get("displaystyle") == "false" else shape

    def _script(self, node: Element) -> Shape:
        return replace(self, tight=True).set(node).scaled(SCRIPT, SCRIPT)

    def _row(self, nodes: Sequence[Element]) -> Shape:
        shapes = [self.set(node) for node in nodes]
        reach = max((max(shape.ascent - AXIS, shape.descent + AXIS) for shape in shapes), default=0)
        spaced, before = [], "("
        for node, shape in zip(nodes, shapes, strict=True):
            sign = _sign(node)
            if node.tag == "mo" and sign in OPENING | CLOSING | set("|‖") and node.get("stretchy") != "false":
                shape = _stretched(shape, _ems(node.get("minsize", "")) or max(2 * reach, shape.height))
            left, right = (0, 0) if self.tight else _room(sign, before)
            spaced += [Shape(left), shape, Shape(right)]
            before = sign
        return beside(spaced)

    def _scripts(self, node: Element) -> Shape:
        base, scripts = self.set(node[0]), []
        if node.tag != "msup":
            low = self._script(node[1])
            scripts.append(low.moved(0.02, max(0.2 if node.tag == "msub" else 0.3, base.descent, low.ascent - 0.35)))
        if node.tag != "msub" and node[-1].text in ("′", "″"):  # A prime's glyph is raised already.
            scripts.append(self.set(node[-1]).moved(0.05))
        elif node.tag != "msub":
            high = self._script(node[-1])
            scripts.append(high.moved(0.06, -max(0.4, base.ascent - 0.3, high.descent + 0.2)))
        return beside([base, overlaid(scripts), Shape(0.04)])

    def _limits(self, node: Element) -> Shape:
        base = self.set(node[0])
        parts = [base]
        if node.tag != "mover":
            under = self._mark(node[1], base)
            parts.append(under.moved(down=base.descent + 0.1 + under.ascent))
        if node.tag != "munder":
            over = self._mark(node[-1], base)
            parts.append(over.moved(down=-base.ascent - 0.1 - over.descent))
        return _centred(parts)

    def _mark(self, node: Element, base: Shape) -> Shape:
        if node.text in BARS:
            return _rule(base.width)
        if node.text in ("⏟", "⏞"):
            brace = _token(node)
            return brace.scaled(base.width / brace.width, 0.7)
        return letters("ˆ", 1, "math") if node.text == "^" else self._script(node)

    def _table(self, node: Element) -> Shape:
        rows = [[(self.set(cell), cell.get("columnalign")) for cell in row] for row in node]
        widths = [max(row[j][0].width for row in rows if j < len(row)) for j in range(max(map(len, rows)))]
        lines = []
        for row in rows:
            cells = [
                replace(cell.moved((width - cell.width) * (align != "left") / 2), width=width)
                for (cell, align), width in zip(row, widths, strict=False)
            ]
            lines.append(overlaid([beside(cells, 0.8), Shape(0, 0.7, 0.2)]))
        return _on_axis(stacked(lines, 0.25))


def _token(node: Element) -> Shape:
    words, variant = node.text or "", node.get("mathvariant", "")
    if node.tag == "mo" and words in LARGE:
        return _on_axis(letters(words, 1.25, "math"))
    slanted = node.tag == "mi" and len(words) == 1 and words.isalpha() and variant != "normal"
    return letters(words, 1, "math bold" if "bold" in variant else "math italic" if slanted else "math")


def _sign(node: Element) -> str:
    """The operator that a node is, scripts aside."""
    if node.tag in ("msub", "msup", "msubsup", "munder", "mover", "munderover"):
        return _sign(node[0])
    words = node.text or ""
    return words if node.tag == "mo" or (node.tag == "mi" and (len(words) > 1 or not words.isalpha())) else ""


def _room(sign: str, before: str) -> tuple[float, float]:
    if sign in RELATIONS:
        return 0.28, 0.28
    if sign in SIGNS and before not in RELATIONS | SIGNS | OPENING | {","}:
        return 0.22, 0.22
    if sign in LARGE or len(sign) > 1:
        return 0.1, 0.15
    return (0, 0.17) if sign in (",", ";", ":") else (0, 0)


def _ems(length: str) -> float:
    return float(length.removesuffix("em")) if length.endswith("em") else 0


def _rule(width: float) -> Shape:
    outline = Path.unit_rectangle()
    return Shape(width, 0, RULE, np.multiply(outline.vertices, [width, RULE]), np.asarray(outline.codes))


def _on_axis(shape: Shape) -> Shape:
    return shape.moved(down=(shape.ascent - shape.descent) / 2 - AXIS)


def _stretched(bracket: Shape, height: float) -> Shape:
    factor = height / bracket.height
    return _on_axis(bracket.scaled(factor**0.3, factor))


def _centred(shapes: Sequence[Shape]) -> Shape:
    width = max(shape.width for shape in shapes)
    return overlaid([shape.moved((width - shape.width) / 2) for shape in shapes])


def _fraction(top: Shape, bottom: Shape, ruled: bool) -> Shape:
    width = max(top.width, bottom.width) + 0.15
    bar = _rule(width).moved(down=-AXIS - RULE / 2) if ruled else Shape(width)
    top = top.moved(down=-AXIS - 0.15 - max(top.descent, 0.2))
    bottom = bottom.moved(down=-AXIS + 0.15 + max(bottom.ascent, 0.7))
    return beside([Shape(0.08), _centred([top, bar, bottom]), Shape(0.08)])


def _root(inside: Shape) -> Shape:
    top, sign = inside.ascent + 0.18, letters("√", 1, "math")
    sign = sign.scaled(0.8, (top + inside.descent + 0.08) / sign.height)
    return beside(
        [sign.moved(down=sign.ascent - top), overlaid([inside, _rule(inside.width + 0.1).moved(-0.03, -top)])]
    )
