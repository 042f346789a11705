"""A tile world at dusk in a pyglet window, under the window's view. Click for a storm."""

import math
from importlib.resources import files

import pyglet
from pyglet.math import Mat4, Vec3

import pyrefx as fx
from pyrefx.hosts.pyglet import Renderer

window = pyglet.window.Window(960, 540, "pyrefx in pyglet", resizable=True)
label = pyglet.text.Label("Click for a storm", 12, 12)
effects = Renderer(window)

world = fx.World(files("pyrefx") / "demo/map/village.tmx")
world.hour = 18


@window.event
def on_draw():
    window.clear()
    left = 300 + 200 * math.sin(world.time / 8)
    window.view = Mat4.from_scale(Vec3(2, 2, 1)) @ Mat4.from_translation(Vec3(-left, -40, 0))
    effects.draw(world)
    window.view = Mat4()
    label.draw()


@window.event
def on_mouse_press(x, y, button, modifiers):
    world.set_weather(None if world.weather else "storm")


pyglet.clock.schedule_interval(world.update, 1 / 60)
pyglet.app.run()
