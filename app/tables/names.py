"""A column's name as it is typed."""

from collections.abc import Collection


def matching_name(typed: str, names: Collection[str]) -> str | None:
    """The name itself, or the only one that differs from it in letter case and spacing alone."""
    spaced = " ".join(typed.split())
    for exact in (typed, spaced):
        if exact in names:
            return exact
    alike = [name for name in names if name.lower() == spaced.lower()]
    return alike[0] if len(alike) == 1 else None
