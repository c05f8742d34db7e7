"""Joining an edit of a note with what another page has made of it meanwhile."""


def merged(stored: str, was: str, edited: str) -> str:
    """`stored` with the edit from `was` to `edited` applied line by line. Where both changed a line, both stay.

    Applying an edit a second time changes nothing, so its request is safe to repeat.
    """
    if stored in (was, edited):
        return edited
    lines, before, after = stored.splitlines(), set(was.splitlines()), edited.splitlines()
    removed = {line for line in before.difference(after) if line.strip()}
    added = [line for line in after if line.strip() and line not in before and line not in lines]
    place = next((position for position, line in enumerate(lines) if line in removed), len(lines))
    return "\n".join(lines[:place] + added + [line for line in lines[place:] if line not in removed]).strip()
