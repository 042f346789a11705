"""Turns a fire's description into the tables that its kernels read."""

import math
import weakref
from typing import Any

import numpy as np
import numpy.typing as npt

from ...assets.palette import Palette, as_palette
from ...core.clock import RATE
from ...draw import indexed_image
from ...engine import noise
from ...engine.pool import LoopNeeds, Plan, PointLight, Pool, palette_table
from ...native.jit import Kernel
from . import Fire, kernels, propagation
from .grid import MAX_LEAN
from .looping import LoopingFirePool
from .pool import FirePool
from .records import HIDDEN, LANES, MIXED, RANDOM, STEADY, TURBULENT, FireParams, FireRow

Floats = npt.NDArray[np.floating[Any]]

_SEEDS = {"solid": STEADY, "random": RANDOM, "turbulent": TURBULENT, "mixed": MIXED}

_maps: "weakref.WeakValueDictionary[Any, npt.NDArray[np.uint8]]" = weakref.WeakValueDictionary()
"""Those in use, by their width and tongue. Most changes to a flame leave them as they are."""


class FirePlan(Plan):
    is_flame = True

    effect: Fire

    def __init__(self, effect: Fire) -> None:
        self.effect, self.layout = effect, effect.layout
        layout, (width, height) = self.layout, self.layout.size
        self.box = -(width // 2), -height, width - width // 2, 0
        self.pitch = -(-layout.columns // LANES) * LANES
        self.hottest = effect.levels - 1 if effect.style == "scatter" else 255
        self.palettes = palette_table(_palette(effect).resized(self.hottest + 1).colors)
        self.point_light = (
            _lamp(effect, self.palettes[0, : self.hottest + 1]) if effect.light else None
        )
        self.tongue = max(2, (effect.tongue or 0) / effect.pixel or 0.82 * layout.height**0.71)
        # With `copy` the box itself shows, so there is no need to keep the flames inside it.
        self._contained = effect.blend != "copy"
        self._walled = self._contained and not effect.tile
        spans = layout.kind == "line" and layout.width == layout.columns
        self._wraps = effect.tile or (spans and not self._contained)

        self.rules = np.zeros(1, FireParams)
        self.rows = np.zeros(layout.rows + HIDDEN, FireRow)
        self.drift = np.zeros(2 * layout.columns + self.pitch, np.int16)
        self._set(
            columns=layout.columns,
            rows=layout.rows,
            tile=self._wraps,
            rise=layout.rise,
            fade=max(effect.fade * RATE, 1e-6),
            drag=effect.drag / (layout.rise * effect.pixel),
            max_lean=min(0.6 * layout.columns / layout.height, MAX_LEAN)
            if self._walled
            else MAX_LEAN,
            opacity=effect.opacity,
        )
        self._place_source()
        self._cap_edges()
        {"flame": self._plan_flame, "blur": self._plan_blur, "scatter": self._plan_scatter}[
            effect.style
        ]()
        self._set(spell=max(7 * self.rules["grain"].item() - 6, 1))

        crossing = (
            layout.rows / layout.rise / effect.rate * (1.6 if effect.style == "scatter" else 1.2)
        )
        self.warm_up, self.history_seconds = crossing * (effect.start == "lit"), crossing
        self.step = kernels.STEPS[effect.style]

    def kernels(self) -> list[Kernel]:
        return [indexed_image.paint, kernels.tend, self.step]

    def new_pool(self) -> Pool:
        return FirePool(self)

    def looping_pool(self, period: float) -> Pool:
        return LoopingFirePool(self, period)

    def _set(self, **rules: Any) -> None:
        for name, value in rules.items():
            self.rules[name] = value

    def _place_source(self) -> None:
        layout = self.layout
        shape = self._source_shape()
        left = max(0, min(layout.columns // 2 - layout.width // 2, layout.columns - layout.width))
        top = layout.rows if layout.kind == "line" else layout.rows - len(shape)
        self.source = np.zeros((layout.rows + HIDDEN - top, self.pitch), np.uint8)
        self.source[: len(shape), left : left + layout.width] = shape * self.hottest + 0.5
        self.source_rows = range(top, layout.rows + 1)
        self.source_columns = range(left, left + layout.width)
        self._set(source_top=top, source_left=left, source_right=left + layout.width)

    def _source_shape(self) -> Floats:
        """The strength of the source, from 0 to 1."""
        layout = self.layout
        if layout.shape is not None:
            return layout.shape[:, : layout.width] / np.float32(255)
        across = np.abs(np.arange(layout.width) - (layout.width - 1) / 2)
        if layout.kind == "line":
            spans = layout.width == layout.columns and not self._walled
            inside = (layout.width / 2 - across) / min(0.6 * self.tongue, layout.width / 3)
            return np.tile(
                np.ones(layout.width) if spans else np.sqrt(inside.clip(0, 1)), (HIDDEN, 1)
            )
        # A disc is squashed if it would be most of the fire.
        rows = max(1, min(round(min(layout.width, 0.34 * layout.height + 1)), layout.rows))
        down = np.arange(rows)[:, None] - (rows - 1) / 2
        squared = (across / (layout.width / 2 + 0.2)) ** 2 + (down / (rows / 2 + 0.2)) ** 2
        return np.asarray((1.45 * (1 - squared)).clip(0, 1))

    def _cap_edges(self) -> None:
        """Limit the heat near the box's edges, down to none at the edges themselves."""
        layout = self.layout
        self.caps = np.zeros(self.pitch, np.uint8)
        self.caps[: layout.columns], self.rows["cap"] = 255, 255
        if self._walled and layout.columns > 2:
            x = np.arange(layout.columns)
            room = self.source_columns.start if layout.shape is not None else layout.columns / 8
            margin = max(1, min(0.5 * self.tongue, room))
            self.caps[x] = self.hottest * (np.minimum(x, x[::-1]) / margin).clip(0, 1)
        if self._contained and layout.rows > 1:
            margin = max(1, 0.35 * min(layout.height, self.source_rows.start))
            self.rows["cap"] = self.hottest * (np.arange(len(self.rows)) / margin).clip(0, 1)

    def _plan_blur(self) -> None:
        effect, height = self.effect, self.layout.height
        self.maps = propagation.white_noise()
        # Random seeds average 128, but a shape's many rows of them add up to full heat.
        steady = effect.seeds == "solid" or self.layout.kind != "line"
        natural = (250 if steady else 195 if effect.seeds == "mixed" else 150) / height
        self._set(
            neighbors=effect.neighbors,
            seeds=_SEEDS[effect.seeds],
            grain=effect.grain or max(1, round(0.3 * math.sqrt(height))),
            cooling=natural if effect.cooling is None else effect.cooling,
            dither=0xFFFF * (effect.cooling is None),
        )

    def _plan_scatter(self) -> None:
        effect = self.effect
        self.maps = propagation.white_noise()
        loss = self.hottest * (1 - 0.1 * effect.flicker) / self.layout.height
        if effect.decay:
            whole = math.floor(effect.decay)
            loss = whole - whole * (whole + 1) / (2 * effect.decay)
        grain = effect.grain or max(1, round(1.1 * math.sqrt(self.layout.height)))
        self._set(cooling=loss, flicker=effect.flicker, grain=grain)

    def _plan_flame(self) -> None:
        effect, layout, rows = self.effect, self.layout, self.rows
        above = layout.rows - 0.5 - np.arange(len(rows)).clip(max=layout.rows - 1)
        # Flames start all over a text or picture, so all of it counts as a little way up.
        floor = 0.0 if layout.shape is None else 0.2
        up = np.maximum(
            (above - (0 if layout.shape is None else len(layout.shape))) / layout.height, floor
        )

        pace = 0.45 + 1.05 * np.minimum(up, 1) ** 0.7  # hot gas speeds up as it rises
        rows["rise"] = layout.rise * pace
        rows["travel"] = np.cumsum(1 / pace[::-1])[::-1]
        mean_loss = 255 * layout.rise / layout.height / (1.3 + 0.1 * effect.ragged**2)
        late = 1 + 16 * np.maximum(up - 0.6, 0) ** 1.6  # so that the last wisps die near the height
        rows["cooling"] = mean_loss * late * np.minimum(above / rows["rise"], 1)
        rows["warp"] = 0.6 * effect.curl * rows["rise"] * np.minimum(1.6 * up + 0.15, 1)
        rows["flank"] = 60000 * np.minimum(1.5 * up, 1)
        slope = np.minimum(0.25 + 1.5 * up, 1)
        rows["bend"], rows["bent"] = rows["rise"] * slope, np.cumsum(slope[::-1])[::-1]

        if layout.shape is None and (self._walled or layout.width < layout.columns):
            # Heat is drawn inwards: all of a narrow fire's, and near the ends of a wide one.
            # The table runs a box's width past each side, since the axis leans with the wind.
            axis = layout.columns + self.source_columns.start + (layout.width - 1) / 2
            x = np.arange(len(self.drift)) - axis
            outward = (np.abs(x) - max(0, layout.width / 2 - 0.5 * layout.height)).clip(0)
            pull = (1.5 * effect.taper * outward / layout.height).clip(max=0.99)
            self.drift[:] = 32768 * np.sign(x) * pull

        length = min(2 ** math.ceil(math.log2(max(13 * self.tongue, 512))), 4096)
        key = self._map_width, self.tongue
        if (maps := _maps.get(key)) is None:
            pair = self.flame_map(False, length, 1), self.flame_map(True, length, 2)
            maps = _maps[key] = np.array(pair)
        self.maps = maps
        self._set(period=self.maps.shape[2] - LANES, map_rows=length)
        self._set(softness=256 * effect.softness + 0.5, ragged=290 * effect.ragged)

    @property
    def _map_width(self) -> int:
        columns = self.layout.columns
        return columns if self._wraps else 64 * math.ceil(max(columns, 256) / 64)

    def flame_map(self, warps: bool, rows: int, seed: int) -> npt.NDArray[np.uint8]:
        """A cooling map or a warp map. Each row runs on for `LANES` past its period across."""
        across, tongue = self._map_width, self.tongue
        tall, wide = (2.4 * tongue, 5.5 * tongue) if warps else (3.1 * tongue, tongue)
        octaves = (1, 0.6) if warps else (1, 0.45, 0.2, 0.08)
        cells = noise.smooth(seed, (rows, across), (min(tall, rows), wide), octaves)
        period = across * math.ceil(LANES / across)
        return np.pad(cells, ((0, 0), (0, period - across + LANES)), "wrap")

    def loop_needs(self) -> LoopNeeds:
        return LoopNeeds(min(max(1, 1.5 * self.warm_up), 3))

    def steady_changes(self, period: float, seconds: float, kept: float) -> dict[str, Any]:
        start = self.effect.start
        return {"delay": 0, "start": "lit" if start == "match" else start}

    @property
    def settling_time(self) -> float:
        return self.warm_up


def _lamp(effect: Fire, colors: npt.NDArray[np.uint8]) -> PointLight:
    """Its light is the colour of its hotter half, made as bright as can be and a little whiter."""
    hot = colors[len(colors) // 3 :].astype(float)
    color = (hot[:, :3] * hot[:, 3:]).sum(axis=0) + 1e-9
    red, green, blue = (0.3 + 0.7 * color / color.max()).tolist()
    height, width = effect.layout.height * effect.pixel, effect.layout.width * effect.pixel
    radius, length = (44 + 1.6 * height) * effect.light, max(width - height, 0) / 2
    return PointLight(radius, length, 0.25 * height, red, green, blue, 1, effect.fade * RATE)


def _palette(effect: Fire) -> Palette:
    palette = as_palette(effect.palette)
    if effect.colors:
        palette = palette.resized(effect.colors)
    if effect.blend != "copy" and palette.colors[0, 3]:
        # A long ramp fades in. A short palette is pixel art, and keeps hard edges.
        palette = palette.transparent(len(palette) // 4 if len(palette) > 64 else 1)
    return palette
