"""The four ways to ask for a length."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from gistgraph.errors import OptionError


@dataclass(frozen=True, slots=True)
class Length:
    """At most one of these is set. With none, the model decides."""

    sentences: int | None = None
    words: int | None = None
    ratio: float | None = None
    threshold: float | None = None

    def __post_init__(self) -> None:
        given = {
            name: value for name in self.__slots__ if (value := getattr(self, name)) is not None
        }
        if len(given) > 1:
            raise OptionError(f"{' and '.join(given)} conflict; give only one length")
        for name, value in given.items():
            number = float(value) if isinstance(value, Real) else math.nan
            if name in ("sentences", "words"):
                valid, allowed = (
                    isinstance(value, Integral) and number >= 1,
                    "a whole number from 1",
                )
            elif name == "ratio":
                valid, allowed = 0 < number <= 1, "above 0, up to 1"
            else:
                valid, allowed = 0 <= number <= 1, "from 0 to 1"
            if not valid or isinstance(value, bool):
                raise OptionError(f"{name} is {value!r}; it must be {allowed}")

    def count(self, available: int) -> int | None:
        """The number of sentences asked for, if a number or a ratio was."""
        return max(1, int(self.ratio * available + 0.5)) if self.ratio else self.sentences
