"""What every host must do with a scene, against pictures worked out from the documented rules."""

import hosts
import numpy as np
import pytest
from helpers import block, image_effect
from hosts import BACKGROUND

import pyrefx as fx

RED, GREEN, BLUE, ORANGE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 128, 0)
KINDS = hosts.Array, hosts.Pygame, hosts.Moderngl, hosts.Pyglet, hosts.Arcade


@pytest.fixture(scope="module", params=KINDS, ids=lambda kind: kind.__name__.lower())
def host(request):
    with hosts.opened(request.param) as host:
        yield host


def expected(*boxes):
    pixels = np.full((*hosts.SIZE[::-1], 3), BACKGROUND, np.uint8)
    for color, left, top, width, height in boxes:
        pixels[top : top + height, left : left + width] = color
    return pixels


def dot(color, size=4, **settings):
    still = {"burst": 1, "rate": 0, "life": 9, "speed": 0, "shape": "block"}
    return fx.Particles(**still, size=size, color=fx.Palette([color]), **settings)


@pytest.mark.parametrize("y_up", [False, True])
@pytest.mark.parametrize("far", [0, 1_000_000, -1_000_000])
@pytest.mark.parametrize("fraction", [0, 0.5, 0.9])
def test_a_picture_is_upright_and_in_place(host, y_up, far, fraction):
    scene, down = fx.Scene(1, y_up), -1 if y_up else 1
    corners = [[(*RED, 255), (*GREEN, 255)], [(*BLUE, 255), (*ORANGE, 255)]]
    scene.spawn(image_effect(corners), (far + 30.7, down * (far + 20.2)), scale=3)
    scene.spawn(dot(ORANGE), (far + 60.7, down * (far + 50.2)))
    scene.advance(0.1)
    shown = host.show(scene, (far + 10 + fraction, down * (far + 5 + fraction)))
    boxes = (RED, 17, 12), (GREEN, 20, 12), (BLUE, 17, 15), (ORANGE, 20, 15)
    assert (shown == expected(*((*box, 3, 3) for box in boxes), (ORANGE, 48, 43, 4, 4))).all()


def test_order_layers_and_depths(host):
    scene = fx.Scene(1)
    scene.spawn(block(RED), (10, 10), layer="front")
    scene.spawn(dot(GREEN), (12, 10), depth=5)
    scene.spawn(block(BLUE), (14, 10))
    scene.advance(0.1)
    red, green, blue = (RED, 8, 8, 4, 4), (GREEN, 10, 8, 4, 4), (BLUE, 12, 8, 4, 4)
    assert (host.show(scene) == expected(blue, green, red)).all()
    assert (host.show(scene, layer="front") == expected(red)).all()
    assert (host.show(scene, layer=0, depth=(1, 9)) == expected(green)).all()
    assert (host.show(scene, layer="unused") == expected()).all()


@pytest.mark.parametrize("make", [block, dot])
@pytest.mark.parametrize(
    ("blend", "color"),
    [
        ("alpha", (120, 75, 35)),
        ("add", (140, 100, 70)),
        ("multiply", (36, 35, 35)),
        ("screen", (124, 90, 70)),
        ("copy", (100, 50, 0)),
    ],
)
def test_blend_modes(host, make, blend, color):
    scene = fx.Scene(1)
    scene.spawn(make((200, 100, 0, 128), blend=blend), (10, 10))
    scene.advance(0.1)
    assert np.abs(host.show(scene) - expected((color, 8, 8, 4, 4)).astype(int)).max() <= 1


def test_a_tint_multiplies(host):
    scene = fx.Scene(1)
    scene.spawn(block("white"), (10, 10), tint=ORANGE)
    scene.spawn(dot("white"), (20, 10), tint=ORANGE)
    scene.advance(0.1)
    assert (host.show(scene) == expected((ORANGE, 8, 8, 4, 4), (ORANGE, 18, 8, 4, 4))).all()


def test_actors_and_filters_show_over_the_frame(host):
    scene = fx.Scene(1)
    scene.add(np.array([[RED] * 2, [BLUE] * 2], np.uint8), (11, 12))
    assert (host.show(scene) == expected((RED, 10, 10, 2, 1), (BLUE, 10, 11, 2, 1))).all()
    scene.spawn(fx.filters.Fade(color="black", start=0.5, end=0.5))
    halved = expected((RED, 10, 10, 2, 1), (BLUE, 10, 11, 2, 1)) / 2
    assert np.abs(host.show(scene) - halved).max() <= 1.5
