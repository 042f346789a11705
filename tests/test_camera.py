"""Particles and smoke in 3D."""

import math

import numpy as np
import pygame
import pytest
from helpers import picture
from hypothesis import given
from hypothesis import strategies as st

import pyrefx as fx

pytestmark = pytest.mark.kernels

SIZE = WIDTH, HEIGHT = 160, 100
SQUARE = np.full((4, 4, 4), 255, np.uint8)
FRONT = (0, 0, 200)


def puff(color="white", **settings):
    plain = {
        "texture": SQUARE,
        "interval": 500,
        "dissipation": 500,
        "speed": 0,
        "spin": 0,
        "tumble": 0,
    }
    return fx.Smoke(
        **plain | {"radius": 10, "begin": color, "end": color, "dimensions": 3} | settings
    )


def scene_of(*spawns, y_up=False, seconds=0.1):
    scene = fx.Scene(1, y_up=y_up)
    for effect, at in spawns:
        scene.spawn(effect, at)
    scene.advance(seconds)
    return scene


def look_at(eye, target):
    """`gluLookAt` with y up, and `gluPerspective(50, 1.6, 1, 1000)`."""
    back = np.subtract(eye, target) / math.dist(eye, target)
    right = np.cross((0, 1, 0), back) / math.hypot(back[0], back[2])
    view, focal = np.eye(4), 1 / math.tan(math.radians(25))
    view[:3, :3] = right, np.cross(back, right), back
    view[:3, 3] = -view[:3, :3] @ eye
    return view, np.array(
        [[focal / 1.6, 0, 0, 0], [0, focal, 0, 0], [0, 0, -1001 / 999, -2000 / 999], [0, 0, -1, 0]]
    )


def test_a_puff_is_a_square_lifted_towards_the_eye_by_its_radius():
    frame = picture(scene_of((puff(), (0, 0, 0))), SIZE, camera=fx.Camera((0, 0, 60), fov=90))
    expected = np.zeros((HEIGHT, WIDTH))
    expected[40:60, 70:90] = 255  # 50 pixels to a unit of slope, and 10 / (60 - 10)
    assert frame[..., 0] == pytest.approx(expected, abs=1)


POINT = st.tuples(*[st.floats(-70, 70)] * 3)


@given(POINT, st.floats(0, 360), st.floats(-80, 80))
def test_a_puff_faces_the_eye_point_as_a_ray_tracer_sees_it(at, yaw, pitch):
    yaw, pitch = np.radians([yaw, pitch])
    eye = 170 * np.array([np.sin(yaw) * np.cos(pitch), np.sin(pitch), np.cos(yaw) * np.cos(pitch)])
    view, projection = look_at(eye, (0, 0, 0))
    y, x = np.mgrid[:HEIGHT, :WIDTH] + 0.5
    rays = (
        np.dstack(
            [(x / 80 - 1) / projection[0, 0], (1 - y / 50) / projection[1, 1], -np.ones_like(x)]
        )
        @ view[:3, :3]
    )
    normal = (eye - at) / math.dist(eye, at)
    centre = at + 12 * normal
    hits = eye + rays * ((centre - eye) @ normal / (rays @ normal))[..., None] - centre
    side = view[0, :3] - normal * (view[0, :3] @ normal)
    side /= np.linalg.norm(side)
    outside = np.maximum(abs(hits @ side), abs(hits @ np.cross(side, normal))) - 12

    scene = scene_of((puff(radius=12), at), y_up=True)
    for camera in fx.Camera(eye), fx.Camera.from_matrices(view, projection.T.ravel()):
        frame = picture(scene, SIZE, camera=camera)[..., 0]
        assert (frame[outside < -1.5] == 255).all()
        assert not frame[outside > 1.5].any()
        assert camera.project([at], SIZE, y_up=True)[0, 2] == pytest.approx(-(view @ (*at, 1))[2])


@pytest.mark.parametrize("eye", [(0, -60, 0), (0, 60, 0), (60, 0, 0)])
def test_it_faces_the_eye_from_straight_above_too(eye):
    frame = picture(scene_of((puff(), (0, 0, 0))), SIZE, camera=fx.Camera(eye, fov=90))
    assert frame[..., 0].sum() / 255 == pytest.approx(400, abs=1)


def test_puffs_are_sorted_across_emitters():
    red, blue = puff("red"), puff("blue", texture=SQUARE[:2, :2])
    scene = scene_of((red, (0, 0, 30)), (blue, (0, 0, -30)), (red, (0, 0, 0)))
    assert picture(scene, SIZE, camera=fx.Camera(FRONT))[50, 80].tolist() == [255, 0, 0]
    assert picture(scene, SIZE, camera=fx.Camera((0, 0, -200)))[50, 80].tolist() == [0, 0, 255]


@pytest.mark.parametrize("opengl", [False, True])
def test_the_depth_buffer_hides_and_softens_and_is_never_written(opengl):
    depths = np.full((HEIGHT, WIDTH), 900.0)
    depths[:, :80], depths[:, 80:82] = 150, 195  # the puff is at 190, and fades over 10
    camera = fx.Camera.from_matrices(*look_at(FRONT, (0, 0, 0))) if opengl else fx.Camera(FRONT)
    buffer = ((1001 / 999 - 2000 / 999 / depths + 1) / 2 if opengl else depths).astype(np.float32)[
        ::-1
    ]
    before, scene = buffer.copy(), scene_of((puff(), (0, 0, 0)), y_up=True)
    frame = picture(scene, SIZE, camera=camera, depth_buffer=buffer)
    assert frame[50, 78:84, 0] == pytest.approx([0, 0, 128, 128, 255, 255], abs=2)
    assert (buffer == before).all()

    surface = pygame.Surface(SIZE, 0, 32)
    surface.set_clip((79, 47, 50, 50))
    scene.draw(surface, camera, depth_buffer=buffer)
    assert (pygame.surfarray.array3d(surface).swapaxes(0, 1)[47:] == frame[47:]).all()


def test_nothing_behind_the_eye_shows_and_a_near_puff_fades():
    def brightness(z):
        return picture(scene_of((puff(), (0, 0, z))), SIZE, camera=fx.Camera(FRONT)).max()

    assert [brightness(z) for z in (170, 185, 195, 200, 260)] == pytest.approx(
        [255, 125, 0, 0, 0], abs=2
    )


def test_normals_show_when_puffs_face_elsewhere():
    scene = scene_of((puff(debug=True), (0, 0, 0)))
    frame = picture(scene, SIZE, camera=fx.Camera((0, 0, 50), fov=90, facing=(500, 0, 0))).astype(
        int
    )
    y, x = np.nonzero(frame[..., 0] - frame[..., 2] > 100)
    assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((90, 99, 49, 50), abs=1)


def centres(scene, eye):
    alpha = picture(scene, SIZE, camera=fx.Camera(eye, fov=10))[..., 0]
    return (np.argwhere(alpha) + 0.5)[:, ::-1] - (80, 50)


AWAY = 50 / math.tan(math.radians(5))  # at which a unit is a pixel


def test_a_plume_moves_along_z_and_in_the_wind():
    scene = scene_of((puff(radius=2, direction=(0, -3, 4), speed=25, z=5), (0, 0, 0)), seconds=0)
    scene.wind = 0, 0, 10
    scene.advance(1)
    assert centres(scene, (-AWAY, 0, 0)).mean(axis=0) == pytest.approx((35, -15), abs=0.5)


def test_3d_particles_fill_a_cone_from_a_source_on_the_ground():
    cone = fx.Particles(dimensions=3, burst=3000, angle=(-120, -60), speed=40, life=9, size=1)
    for eye in (0, 0, AWAY), (AWAY, 0, 0):
        x, y = centres(scene_of((cone, (0, 0, 0)), seconds=1), eye).T
        assert (x.min(), x.max(), y.min(), y.max()) == pytest.approx((-20, 20, -40, -34.6), abs=1.6)
    ring = scene_of((cone.replace(source="ring", area=(60, 60), speed=0), (0, 0, 0)))
    assert np.hypot(*centres(ring, (0, -AWAY, 0)).T) == pytest.approx(30, abs=1.5)


def test_lines_and_sub_emitters_work_in_depth():
    shot = fx.Particles(
        dimensions=3,
        burst=1,
        angle=0,
        heading=90,
        speed=60,
        life=0.6,
        shape="line",
        stretch=0.25,
        on_death="end",
    )
    effect = fx.Layers(
        layers=[shot, fx.Particles(name="end", dimensions=3, burst=1, speed=0, life=9)]
    )
    x, y = centres(scene_of((effect, (0, 0, 0)), seconds=0.5), (-AWAY, 0, 0)).T
    assert (x.min(), x.max(), abs(y).max()) == pytest.approx((15.5, 29.5, 0.5), abs=1.1)
    assert centres(scene_of((effect, (0, 0, 0)), seconds=1), (-AWAY, 0, 0)).mean(
        axis=0
    ) == pytest.approx((36, 0), abs=0.6)


def test_flat_particles_stand_at_their_position_s_z():
    scene = scene_of((fx.Particles(burst=1, speed=0, shape="disc"), (0, -10, 25)))
    assert centres(scene, (-AWAY, 0, 0)).mean(axis=0) == pytest.approx((25, -10), abs=0.5)


VIEW, LENS = look_at((30, 40, 200), (0, 0, 0))


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda: fx.Camera((1, 2, 3), (1, 2, 3)), "looks nowhere"),
        (lambda: fx.Camera(FRONT, fov=180), "fov"),
        (lambda: fx.Camera((0, math.nan, 1)), "eye"),
        (lambda: fx.Camera.from_matrices(VIEW.T, LENS), "view: .*transposed"),
        (lambda: fx.Camera.from_matrices(VIEW, np.eye(4)), "projection"),
        (lambda: fx.Camera.from_matrices(np.zeros(16), LENS), "view"),
        (lambda: fx.Camera.from_matrices("x", LENS), "4x4"),
        (
            lambda: picture(fx.Scene(), SIZE, camera=fx.Camera(FRONT), depth_buffer=np.zeros(SIZE)),
            "shape",
        ),
        (lambda: picture(fx.Scene(), SIZE, depth_buffer=np.zeros(SIZE)), "needs an fx.Camera"),
        (
            lambda: picture(scene_of((fx.Fire(), (0, 0))), SIZE, camera=fx.Camera(FRONT)),
            "layer of their own",
        ),
    ],
)
def test_bad_cameras(make, words):
    with pytest.raises(fx.Error, match=words):
        make()
