"""GIF's compression. Pillow's takes about twice as long, and it is most of an export's work."""

import numpy as np
import numpy.typing as npt
from numpy import uint8, uint16, uint32

from ...native.jit import INT, array, int64, kernel
from ...native.memory import array_at, stack_array, start_of

Bytes = npt.NDArray[uint8]

_CODES = 4096
_BLOCK = 255


@kernel(array(uint8), INT, array(uint16), array(uint8))
def encode(entries: Bytes, bits: int, tree: npt.NDArray[uint16], out: Bytes) -> int:
    """Returns the number of bytes written. `tree` is all zero, before and after.

    At `entry << 12 | code`, it holds the code for that code's string followed by that entry.
    """
    places, clear = stack_array(_CODES, uint32), 1 << bits
    free, width = clear + 2, bits + 1
    pending, held, size = clear, width, 0
    code, count = int64(entries[0]), len(entries)
    for i in range(1, count + 1):
        entry = int64(entries[i]) if i < count else 0
        place = entry << 12 | code
        if tree[place] and i < count:
            code = int64(tree[place])
            continue
        pending |= code << held
        held += width
        if free < _CODES:
            tree[place], places[free] = free, place
            width += free == 1 << width
            free += 1
        else:
            pending |= clear << held
            held += width
            for used in range(clear + 2, free):
                tree[places[used]] = 0
            free, width = clear + 2, bits + 1
        array_at(start_of(out) + size, 1, uint32)[0] = pending
        size += held >> 3
        pending >>= held & ~7
        held &= 7
        code = entry
    for used in range(clear + 2, free):
        tree[places[used]] = 0
    array_at(start_of(out) + size, 1, uint32)[0] = pending | clear + 1 << held
    return size + (held + width + 7 >> 3)


class Compressor:
    def __init__(self) -> None:
        encode.prepare()
        self._tree = np.zeros(256 * _CODES, uint16)

    def __call__(self, entries: Bytes, bits: int) -> bytes:
        """A frame's data, for entries of this many bits, with its blocks' lengths and its end."""
        out = np.empty(2 * entries.size + 16, uint8)
        size = encode.run(entries.ravel(), bits, self._tree, out)
        whole, rest = divmod(size, _BLOCK)
        blocks = np.full((whole, 1 + _BLOCK), _BLOCK, uint8)
        blocks[:, 1:] = out[: size - rest].reshape(whole, _BLOCK)
        last = bytes([rest]) + out[size - rest : size].tobytes() if rest else b""
        return bytes([bits]) + blocks.tobytes() + last + b"\0"
