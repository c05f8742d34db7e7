"""A tree as a diagram, and as the regions that it cuts. A leaf has one colour in both."""

import numpy as np

from app.calculators.common.learning import Examples, brief
from app.charts import PALETTE_SIZE, Axis, Boxes, Chart, Color, Labels, Line, Mark, Nodes, Points, Segments
from app.stats.trees.nodes import LEAF, Trees
from app.tables.table import Label, short_name
from app.text import Text, verbatim

DRAWN_DEPTH = 3
LEVEL_HEIGHT = 54
YES, NO = Text("yes"), Text("no")


def condition(examples: Examples, feature: int, threshold: float) -> Text:
    return verbatim("@name ≤ @at")(name=short_name(examples.features[feature]), at=threshold)


def answer(tree: Trees, examples: Examples, node: int) -> Label:
    if examples.classes:
        return examples.classes[int(tree.value[:, node].argmax())]
    return brief(tree.value[0, node])


def leaves_left_to_right(tree: Trees) -> list[int]:
    order, waiting = [], [0]
    while waiting:
        node = waiting.pop()
        if tree.feature[node] == LEAF:
            order.append(node)
        else:
            waiting += [int(tree.left[node]) + 1, int(tree.left[node])]
    return order


def leaf_colors(tree: Trees, examples: Examples) -> dict[int, Color]:
    """By class; or else the palette in turn, so that a leaf differs from those beside it."""
    leaves = leaves_left_to_right(tree)
    if examples.classes:
        return dict(zip(leaves, tree.answers[leaves].astype(int).tolist(), strict=True))
    return {leaf: place % PALETTE_SIZE for place, leaf in enumerate(leaves)}


def diagram(tree: Trees, examples: Examples, title: Text) -> Chart:
    """The top levels; a node whose branches are not drawn shows dots."""
    top = tree.keeping(tree.depth < DRAWN_DEPTH)  # numbered by level, so the nodes kept keep their numbers
    count, ends = top.size.size, leaves_left_to_right(top)
    across, parents = np.zeros(count), [-1] * count
    across[ends] = np.arange(len(ends))
    lines: list[list[object]] = []
    for node in range(count):
        if top.feature[node] != LEAF:
            name = short_name(examples.features[top.feature[node]])
            lines.append([name, verbatim("≤ @at")(at=top.threshold[node])])
        else:
            shown = answer(tree, examples, node) if tree.feature[node] == LEAF else "…"
            lines.append([shown, f"n={top.size[node]:.0f}"])
    for node in np.flatnonzero(top.feature != LEAF)[::-1].tolist():
        left = top.left[node]
        across[node] = across[left : left + 2].mean()
        parents[left] = parents[left + 1] = node
    colors = leaf_colors(tree, examples)
    edges = [YES if node % 2 else NO for node in range(count)]
    nodes = Nodes(across, -top.depth, lines, parents, [colors.get(node, "muted") for node in range(count)], edges)
    return Chart(title, Axis(hidden=True), Axis(hidden=True), nodes, height=44 + LEVEL_HEIGHT * int(top.depth[-1]))


def regions(tree: Trees, examples: Examples, newest: int | None = None) -> Chart:
    """For one feature or two. The cut made at the node `newest` stands out."""
    x = examples.x
    lows, highs = tree.boxes(x.min(axis=0), x.max(axis=0))
    leaves = np.array(leaves_left_to_right(tree))
    if x.shape[1] == 1:
        edges, levels = np.append(lows[leaves], x.max()), tree.answers[np.append(leaves, leaves[-1])]
        line = Line(edges, levels, steps=True, color=1, label=Text("the tree's prediction"))
        return examples.scatter(Text("The tree is a step function"), line)

    colors = np.array(list(leaf_colors(tree, examples).values()))
    marks: list[Mark] = []
    for color in np.unique(colors).tolist():
        group = leaves[colors == color]
        marks.append(Boxes(*lows[group].T, *highs[group].T, color=color, faint=True))
    for code, name in enumerate(examples.classes):
        marks.append(Points(*x[examples.y == code].T, color=code, label=name))
    if newest is not None:
        corners = *lows[tree.left[newest] + 1], *highs[tree.left[newest]]
        marks.append(Segments(*corners, color="ink", bold=True, label=Text("the last split")))
    if not examples.classes:
        roomy = leaves[((highs - lows)[leaves] > 0.08 * np.ptp(x, axis=0)).all(axis=1)]
        captions = [answer(tree, examples, leaf) for leaf in roomy]
        across, upward = (lows + highs)[roomy].T / 2
        marks += [Points(*x.T, color="muted", faint=True), Labels(across, upward, captions, "center")]
    title = Text("Each leaf is a rectangle")
    return Chart(title, examples.features[0], examples.features[1], *marks, height=200)
