"""A formula with the course's macros written out, step by step, so that its size is known before it is typeset."""

import re
from collections.abc import Iterator, Mapping

_TOKEN = re.compile(r"\\[a-zA-Z]+|\\.|#[1-9]|[^\\{}#\s][^\\{}#]*|\S", re.DOTALL)
_PARAMETER = re.compile(r"#[1-9]")
Token = tuple[str, int]
"""As written, and how many macros deep it lies."""


def written_out(tex: str, macros: Mapping[str, str]) -> Iterator[Token]:
    """Each macro, then what it stands for. This may never end: a macro can be its own argument."""
    waiting: list[Iterator[Token]] = [((token, 0) for token in _TOKEN.findall(tex))]
    tokens = _drained(waiting)
    for token, depth in tokens:
        yield token, depth
        if token.startswith("\\") and token[1:] in macros:
            body = _TOKEN.findall(macros[token[1:]])
            count = max((int(part[1]) for part in body if _PARAMETER.fullmatch(part)), default=0)
            arguments = {f"#{number + 1}": _argument(tokens) for number in range(count)}
            waiting.append(_filled_in(body, arguments, depth + 1))


def _filled_in(body: list[str], arguments: Mapping[str, list[Token]], depth: int) -> Iterator[Token]:
    for part in body:
        yield from arguments.get(part, [(part, depth)])


def _drained(waiting: list[Iterator[Token]]) -> Iterator[Token]:
    while waiting:
        if token := next(waiting[-1], None):
            yield token
        else:
            waiting.pop()


def _argument(tokens: Iterator[Token]) -> list[Token]:
    """One token, or what stands between a pair of braces."""
    taken: list[Token] = []
    opened = 0
    for token in tokens:
        taken.append(token)
        opened += (token[0] == "{") - (token[0] == "}")
        if opened <= 0:
            break
    return taken[1:-1] if len(taken) > 1 else taken
