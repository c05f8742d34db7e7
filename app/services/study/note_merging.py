"""Joining an edit of a note with what another page has made of it meanwhile."""

from collections import Counter

Line = tuple[str, int]


def merged(stored: str, was: str, edited: str) -> str:
    """`stored` with the edit from `was` to `edited` applied line by line. Where both changed a line, both stay.

    A repeated edit finds its lines there already, so its request is safe to repeat.
    """
    if stored in (was, edited):
        return edited
    lines, before, after = _numbered(stored), set(_numbered(was)), _numbered(edited)
    present = set(lines)
    repeated_elsewhere = {text for text, _ in present - before}
    written = {text for text, _ in set(after) - before}
    removed = {line for line in before.difference(after) if line[0] not in repeated_elsewhere}
    added_before: dict[Line | None, list[str]] = {}
    added: list[str] = []
    for line in after:
        if line in present:
            added_before[line], added = added, []
        elif line[0] in written:
            added.append(line[0])
    # What was added last replaces the last line that the edit removed, or else ends the note.
    added_before[next((line for line in reversed(lines) if line in removed), None)] = added
    result: list[str] = []
    for line in lines:
        result += added_before.get(line, []) + ([] if line in removed else [line[0]])
    return "\n".join(result + added_before.get(None, [])).strip()


def _numbered(note: str) -> list[Line]:
    """Each line with how many times it has come so far, which tells equal lines apart."""
    seen: Counter[str] = Counter()
    lines = []
    for text in note.splitlines():
        seen[text] += 1
        lines.append((text, seen[text]))
    return lines
