"""The names of points, sizes and boxes. All are in pixels."""

from typing import Any

PointLike = Any
"""What a game gives: two numbers, or in 3D three, as a tuple, list, `pygame.Vector2` or array."""

Point = tuple[float, float]
Pixel = tuple[int, int]
Size = tuple[int, int]

Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""
Bounds = tuple[float, float, float, float]
"""A `Box` that may have fractions."""
Rect = tuple[float, float, float, float]
"""Left, top, width and height."""
