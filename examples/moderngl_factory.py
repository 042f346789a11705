"""A camera circles a factory floor, whose machines hide the plumes behind them.

pyglet only opens the window and supplies matrices; any other library for that will do.
"""

import math

import moderngl
import pyglet
from pyglet.math import Mat4, Vec3

import pyrefx as fx
from pyrefx.hosts.moderngl import Renderer

VERTEX = """#version 330 core
uniform mat4 camera;
uniform vec3 base, size;
out vec3 place;
void main() {  // a cube, as one strip of 14 corners
    vec3 corner = vec3((ivec3(0x287A, 0x02AF, 0x31E3) >> gl_VertexID) & 1);
    place = base + size * (corner - vec3(0.5, 0.0, 0.5));
    gl_Position = camera * vec4(place, 1.0);
}"""
FRAGMENT = """#version 330 core
uniform vec3 color;
in vec3 place;
out vec4 result;
void main() {
    vec3 normal = normalize(cross(dFdx(place), dFdy(place)));
    result = vec4(color * (0.65 + 0.35 * dot(normal, vec3(0.5, 0.8, 0.3))), 1.0);
}"""
BOXES = [  # the middle of its base, its size, and its colour
    ((0, -54, 0), (520, 4, 460), (0.36, 0.37, 0.42)),
    ((-110, -50, -50), (56, 50, 56), (0.62, 0.30, 0.22)),
    ((20, -50, -110), (30, 50, 30), (0.70, 0.68, 0.64)),
    ((95, -50, 40), (14, 50, 14), (0.45, 0.47, 0.52)),
    ((-70, -50, 62), (26, 60, 26), (0.25, 0.55, 0.45)),
    ((20, -50, 150), (110, 120, 40), (0.85, 0.65, 0.20)),
    ((170, -50, -60), (50, 150, 90), (0.25, 0.42, 0.70)),
]

window = pyglet.window.Window(960, 540, "pyrefx in moderngl", resizable=True)
context = moderngl.create_context()
program = context.program(VERTEX, FRAGMENT)
cube = context.vertex_array(program, [])
effects = Renderer(context)

scene = fx.Scene(y_up=True)
scene.spawn(fx.load("factory"), at=(0, 0, 0))
scene.advance(4)


@window.event
def on_draw():
    turn = scene.time / 4 - 0.7
    eye = Vec3(480 * math.sin(turn), 120, 480 * math.cos(turn))
    view = Mat4.look_at(eye, Vec3(0, 60, 0), Vec3(0, 1, 0))
    projection = Mat4.perspective_projection(window.aspect_ratio, 10, 3000, fov=45)

    context.viewport = 0, 0, *window.get_framebuffer_size()
    context.clear(0.34, 0.41, 0.55, 1)
    context.enable(moderngl.DEPTH_TEST)
    program["camera"] = projection @ view
    for base, size, color in BOXES:
        program["base"], program["size"], program["color"] = base, size, color
        cube.render(moderngl.TRIANGLE_STRIP, 14)
    effects.draw(scene, view=view, projection=projection)


pyglet.clock.schedule_interval(scene.update, 1 / 60)
pyglet.app.run()
