"""The bytes of a course's data sets and of their descriptions."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class DataFiles:
    """Compared by `version`, so what was computed from them outlives an edit elsewhere in the course."""

    version: int
    by_name: Mapping[str, bytes] = field(compare=False, repr=False)

    @classmethod
    def of(cls, by_name: Mapping[str, bytes]) -> "DataFiles":
        return cls(hash(tuple(by_name.items())), by_name)
