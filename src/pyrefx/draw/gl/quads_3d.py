"""Lists the quads of a 3D view. Shaders turn them to face the eye."""

from typing import Any

from ...native.jit import inline
from ...native.memory import array_at
from ..billboards import projection
from ..primitives import Record
from .records import ADDRESS, NORMAL, QUAD, DeepStruct, StyleStruct


@inline
def _fill(
    quad: Record, lens: Record, batch: Record, style_at: int, seen: Any
) -> tuple[bool, int, float]:
    """A quad's note is its blend function."""
    centre, along, (width, height, cos, sin, frame), lift, color, is_normal = seen
    style = array_at(style_at, 1, StyleStruct)[0]
    for axis in range(3):
        quad.centre[axis], quad.along[axis] = centre[axis], along[axis]
    quad.cos, quad.sin, quad.is_tail = cos, sin, batch.points > 0
    quad.width, quad.height, quad.lift, quad.color = width, height, lift, color
    if is_normal:
        quad.look = NORMAL
        return True, 0, 0.0
    quad.look = QUAD | style.flags | style.levels + frame * style.frame_words << ADDRESS
    return centre[2] + abs(lift) > lens.near, style.blend, 0.0


list_quads = projection.lister(DeepStruct, _fill)
