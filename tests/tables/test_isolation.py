import os
import sys
import time
from functools import partial

import pytest

from app.tables import limits
from app.tables.isolation import isolated
from app.tables.sheet import Unreadable


def test_a_crash_ends_only_the_reader():
    with pytest.raises(Unreadable):
        isolated(os.abort)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a process's memory")
def test_memory_is_limited():
    with pytest.raises(Unreadable):
        isolated(partial(bytes, limits.READING_BYTES))


def test_time_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "READING_SECONDS", 0.5)
    with pytest.raises(Unreadable):
        isolated(partial(time.sleep, 20))
