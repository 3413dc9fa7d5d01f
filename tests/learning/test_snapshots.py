from dataclasses import dataclass

import numpy as np

from mailwren.learning.state import Array, from_arrays, to_arrays
from mailwren.store import snapshots


@dataclass
class State:
    large: Array
    small: Array


def test_a_large_array_is_used_in_place_and_learning_leaves_the_disk_alone(tmp_path):
    directory = snapshots.write_arrays(tmp_path, "", to_arrays(State(np.ones(1 << 18), np.ones(3))))
    restored = from_arrays(State, snapshots.read_arrays(directory))
    assert isinstance(restored.large.base, np.memmap)
    restored.large[0] = restored.small[0] = 2
    assert [array[0] for array in snapshots.read_arrays(directory).values()] == [1, 1]
