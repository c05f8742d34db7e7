"""Runs a file's reader in a process of its own.

On a damaged file the native libraries can crash, loop or ask for terabytes, and no `except` would save the server.
"""

import logging
import os
import pickle
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress

from app.problems import Problem, Refusal
from app.tables import limits
from app.tables.sheet import Unreadable

log = logging.getLogger(__name__)


def isolated(read: Callable[[], str]) -> str:
    """`read` must be picklable. Its Problem is raised here, and any other failure is the file's."""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    try:
        child = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=pickle.dumps(read),
            capture_output=True,
            env=environment,
            timeout=limits.READING_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise Unreadable from None
    if child.returncode:
        log.warning("a file's reader ended with status %s: %r", child.returncode, child.stderr[-300:])
        raise Unreadable
    answer = pickle.loads(child.stdout)
    if isinstance(answer, str):
        return answer
    raise Refusal(*answer)


def main() -> None:
    with suppress(ImportError, ValueError):  # Windows has no such limits, and macOS refuses the last.
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_AS, (limits.READING_BYTES, limits.READING_BYTES))
    read = pickle.load(sys.stdin.buffer)
    try:
        answer = read()
    except Problem as problem:
        answer = problem.message, problem.field
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    main()
