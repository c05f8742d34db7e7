"""The size of YAML, measured before it is loaded: the loader recurses natively, and aliases multiply."""

import math

import yaml

MOST_DEPTH = 100
MOST_VALUES = 100_000


def line_over_limits(text: str) -> int | None:
    """The line, counted from 0, where the text gets too deep or, with its aliases written out, too long."""
    values = 0.0
    sizes: dict[str | None, float] = {}
    opened: list[tuple[str | None, float]] = []  # each open collection's anchor, and the values before it
    for event in yaml.parse(text, yaml.CSafeLoader):
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, values))
            sizes[event.anchor] = math.inf  # an alias of a collection inside that collection never ends
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            sizes[anchor] = values - before
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        if len(opened) > MOST_DEPTH or values > MOST_VALUES:
            return event.start_mark.line if event.start_mark else 0
    return None
