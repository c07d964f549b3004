"""A collision mesh, read and hashed as docs/clients.md says."""

import hashlib
import itertools
import struct


def corners_of(parts):
    """The x, y and z of every corner, in one list."""
    numbers = []
    for part in parts:
        axes = [itertools.accumulate(part[axis::3]) for axis in range(3)]
        numbers += itertools.chain.from_iterable(zip(*axes))
    return numbers


def hash_of(numbers):
    return hashlib.sha256(struct.pack(f"<{len(numbers)}i", *numbers)).hexdigest()
