"""A campfire among arcade's own sprites, under its camera. Click for an explosion."""

import math

import arcade

import pyrefx as fx
from pyrefx.hosts.arcade import Renderer


class Game(arcade.Window):
    def __init__(self):
        super().__init__(960, 540, "pyrefx in arcade", resizable=True)
        self.background_color = 22, 20, 34
        self.camera = arcade.Camera2D(position=(0, 60), zoom=3)
        self.ground = arcade.SpriteList()
        self.ground.append(arcade.SpriteSolidColor(2000, 400, 0, -200, (44, 62, 48)))
        self.ground.append(arcade.SpriteSolidColor(30, 4, 0, 0, (96, 60, 38)))

        self.explosion = fx.load("explosion")
        self.scene = fx.Scene(y_up=True)
        self.scene.spawn(fx.load("campfire"), at=(0, 2))
        self.scene.spawn(fx.load("fountain"), at=(-100, 0))
        self.scene.spawn(fx.load("fireflies"), at=(90, 40))
        self.effects = Renderer()

    def on_update(self, dt):
        self.scene.update(dt)
        self.camera.position = 20 * math.sin(self.scene.time / 2), 60

    def on_draw(self):
        self.clear()
        self.camera.use()
        self.ground.draw()
        self.effects.draw(self.scene)

    def on_mouse_press(self, x, y, button, modifiers):
        self.scene.spawn(self.explosion, at=self.camera.unproject((x, y)).xy)

    def on_resize(self, width, height):
        self.camera.match_window()


Game()
arcade.run()
