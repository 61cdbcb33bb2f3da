"""Grouping equal keys, which is how repeated words, names and phrases are found."""

import numpy as np

from gistgraph.graph import Ints

_INDEX_BITS = 26  # Room for two items for each character of the longest document.
_MIX = np.int64(0x5851F42D4C957F2D)


class Groups:
    """Items grouped by key.

    Attributes:
        order: The items, group by group, and in their own order within a group.
        starts: Where each group starts in `order`.
        counts: The size of each group.
        of: Each item's group.
        rank: How many items of its group come before each item.
    """

    __slots__ = ("counts", "of", "order", "rank", "starts")

    def __init__(self, keys: Ints) -> None:
        # One plain sort of (hash, index) is several times as fast as a stable argsort.
        index = np.arange(len(keys))
        packed = (keys * _MIX >> _INDEX_BITS << _INDEX_BITS) | index
        packed.sort()
        self.order: Ints = packed & (2**_INDEX_BITS - 1)
        packed >>= _INDEX_BITS
        opens = np.ones(len(keys) + 1, bool)
        np.not_equal(packed[1:], packed[:-1], out=opens[1:-1])
        bounds = opens.nonzero()[0]
        self.starts: Ints = bounds[:-1]
        self.counts: Ints = bounds[1:] - self.starts
        group = index[: len(self.starts)].repeat(self.counts)
        self.of: Ints = np.empty_like(index)
        self.of[self.order] = group
        self.rank: Ints = np.empty_like(index)
        self.rank[self.order] = index - self.starts[group]

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def first(self) -> Ints:
        """The first item of each group."""
        return self.order[self.starts]

    def links(self, reach: int) -> tuple[Ints, Ints]:
        """Pairs (earlier, later) of items that are at most `reach` apart within a group."""
        rank = self.rank[self.order]
        later = [(rank >= step).nonzero()[0] for step in range(1, reach + 1)]
        earlier = [places - step for step, places in enumerate(later, 1)]
        return self.order[np.concatenate(earlier)], self.order[np.concatenate(later)]


def pair_keys(first: Ints, second: Ints) -> Ints:
    """A key for each ordered pair."""
    return (first ^ (first >> 31)) * _MIX + second


def phrase_keys(keys: Ints, owner: Ints, length: int) -> Ints:
    """A key for the phrase of `length` words that starts at each word.

    Where the phrase would run past the end of its `owner`, such as a sentence, the key is one
    that nothing else has.
    """
    count = max(len(keys) - length + 1, 0)
    phrases = keys[:count]
    for step in range(1, length):
        phrases = pair_keys(phrases, keys[step : step + count])
    result = np.arange(len(keys))
    np.copyto(result[:count], phrases, where=owner[:count] == owner[length - 1 :])
    return result
