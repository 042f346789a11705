"""Descriptions drawn from the declarations play safely. CI also runs this with bounds checks."""

import typing

import numpy as np
import pygame
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import pyrefx as fx
from pyrefx.effects.base import Filter

LARGEST = {"size": 90, "height": 150, "width": 150, "font_size": 40, "orbit": 40, "delay": 0.1}
LARGEST |= {"rate": 240, "burst": 200, "capacity": 300, "prewarm": 0.1, "at": 40, "tile": 12}
MASK = np.arange(35, dtype=np.uint8).reshape(5, 7) * 7


def values(name, declared, kind):
    parts, high = typing.get_args(kind), LARGEST.get(name, declared.high)
    if typing.get_origin(kind) is typing.Literal:
        return st.sampled_from(parts)
    if typing.get_origin(kind) is tuple:
        return st.tuples(*(values(name, declared, part) for part in parts))
    if parts:
        return st.one_of([values(name, declared, part) for part in parts])
    if kind in (int, float):
        return (st.integers if kind is int else st.floats)(declared.low, high)
    return {bool: st.booleans(), str: st.text("Ag \n", max_size=4)}.get(kind, st.none())


def varying(name, declared):
    number = st.floats(max(declared.low, -99), 99) | st.floats(
        declared.low, LARGEST.get(name, declared.high)
    )
    ranged = number | st.lists(number, min_size=2, max_size=2).map(sorted)
    curves = st.fixed_dictionaries({"curve": st.lists(ranged, min_size=2, max_size=4)})
    return ranged | curves if "curve" in declared.words else ranged


def tables(kind, **special):
    plain = {
        name: values(name, declared, declared.kind)
        for name, declared in kind.settings().items()
        if declared.read is None
    }
    plain |= {
        name: varying(name, declared)
        for name, declared in kind.settings().items()
        if declared.words
    }
    return st.fixed_dictionaries({}, optional=plain | special)


PALETTES = st.sampled_from(
    [*fx.Palette.names(), fx.Palette(["red"]), fx.Palette.sines().resized(700)]
)
KINDS = {
    fx.Fire: tables(fx.Fire, palette=PALETTES, picture=st.just(MASK)),
    fx.Plasma: tables(fx.Plasma, palette=PALETTES, waves=st.lists(tables(fx.Wave), max_size=3)),
    fx.Cycle: tables(fx.Cycle, ranges=st.lists(tables(fx.CycleRange), max_size=2)).map(
        lambda table: table | {"picture": MASK}
    ),
    fx.Particles: tables(
        fx.Particles,
        color=PALETTES,
        picture=st.just(MASK),
        texture=st.just(MASK),
        attractors=st.lists(tables(fx.Attractor), max_size=2),
    ).map(lambda table: {"capacity": 300} | {key: table[key] for key in table if key[:3] != "on_"}),
    fx.Smoke: tables(
        fx.Smoke, texture=st.sampled_from(["fire", MASK]), interval=st.floats(0.01, 9)
    ),
    fx.Room: tables(
        fx.Room, walls=st.just(MASK > 200), fixtures=st.lists(tables(fx.Fixture), max_size=3)
    ),
    fx.Water: tables(
        fx.Water,
        mask=st.just(MASK % 3),
        key=st.sampled_from(["transparent", ["black", (0, 0, 0x55)]]),
        texture=st.sampled_from(["ripples", MASK, MASK[:1, :1]]),
    ),
    fx.Grass: tables(
        fx.Grass,
        mask=st.just(MASK % 3),
        overlay=st.just(MASK),
        palette=PALETTES,
        height=st.floats(2, 96),
    ),
    fx.Shadows: tables(fx.Shadows),
    fx.Weather: tables(fx.Weather, roofs=st.just(MASK % 3)),
    fx.Daylight: tables(fx.Daylight, palette=PALETTES),
}
POINTS = st.tuples(st.floats(-60, 120), st.floats(-60, 120))


@pytest.mark.parametrize("kind", KINDS)
@given(
    data=st.data(), depth=st.sampled_from([8, 16, 24, 32]), scale=st.just(1) | st.floats(0, 1000)
)
def test_it_plays_within_a_guarded_target(kind, data, depth, scale):
    table, effect = data.draw(KINDS[kind]), None
    while effect is None:
        try:
            effect = kind(**table)
        except fx.Error:  # settings that do not fit together: drop them one by one
            assume(table.pop(next(iter(table)), None) is not MASK or kind is not fx.Cycle)
    assume(np.ptp(effect.plans()[0].box or 0) < 1500 and getattr(effect, "capacity", 1))
    parent = pygame.Surface((81, 70), 0, depth)
    parent.fill(0x55)
    scene = fx.Scene(1)
    scene.set_solids(MASK % 3, 9)
    handles = [scene.spawn(effect, data.draw(POINTS), scale=scale) for _ in range(3)]
    if isinstance(effect, Filter):
        scene.add(np.dstack([MASK] * 4), data.draw(POINTS)).scale = scale
        scene.sprites = [(np.dstack([MASK] * 4), data.draw(POINTS))]
        scene.spawn(fx.load("torch"), data.draw(POINTS), scale=min(scale, 9))
        scene.spawn(fx.Light(radius=data.draw(st.floats(1, 4096))), scale=scale)
    for _ in range(3):
        scene.wind = data.draw(st.tuples(st.floats(-1e5, 1e5), st.just(0)))
        handles[0].position, handles[1].intensity = data.draw(POINTS), data.draw(st.floats(0, 100))
        if kind is fx.Fire:
            handles[2].ignite(data.draw(POINTS), data.draw(st.floats(0, 500)))
            handles[0].douse(data.draw(POINTS))
        if kind in (fx.Water, fx.Grass):
            handles[2].disturb(data.draw(POINTS), data.draw(st.floats(0, 20)))
        if kind is fx.Room:
            handles[2].stir(data.draw(POINTS), data.draw(POINTS), data.draw(st.floats(0, 500)))
        scene.update(0.2)
        if kind in (fx.Particles, fx.Smoke):
            eye = (*data.draw(POINTS), data.draw(st.floats(0.1, 200)))
            depths = np.full((50, 61), 90.0)
            scene.draw(parent.subsurface((10, 10, 61, 50)), fx.Camera(eye), depth_buffer=depths)
        scene.draw(parent.subsurface((10, 10, 61, 50)), data.draw(POINTS))
    parent.fill(0x55, (10, 10, 61, 50))
    assert len(np.unique(pygame.surfarray.array2d(parent))) == 1
