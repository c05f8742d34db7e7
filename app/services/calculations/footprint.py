"""How much memory a result keeps alive."""

import gc
import sys
from types import FrameType, FunctionType, ModuleType

import numpy as np

from app.calculators.framework.calculator import Section
from app.calculators.framework.inputs import Control

# None of what they lead to is the result's.
_PROGRAM = (type, ModuleType, FunctionType, FrameType, Control, Section)


def footprint(result: object, enough: int) -> int:
    """In bytes. Stops counting soon after `enough`."""
    seen: set[int] = set()
    size, found = 0, [result]
    while found and size <= enough:
        kinds = {kind for kind in set(map(type, found)) if not issubclass(kind, _PROGRAM)}
        fresh = {id(each): each for each in found if type(each) in kinds and id(each) not in seen}
        seen.update(fresh)
        size += sum(map(sys.getsizeof, fresh.values()))
        # A slice of an array keeps the whole, which the collector does not know.
        wholes = [each.base for each in fresh.values() if type(each) is np.ndarray]
        found = gc.get_referents(*fresh.values()) + wholes
    return size
