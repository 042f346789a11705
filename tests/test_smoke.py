"""Plumes: the law, and textures."""

import numpy as np
import pytest
from helpers import picture, places, started
from PIL import Image

import pyrefx as fx

pytestmark = pytest.mark.kernels

SQUARE = np.full((4, 4, 4), 255, np.uint8)
SIZE, MIDDLE = (120, 120), (60, 60)


def puff(**settings):
    """One plain, upright, still square."""
    plain = {"texture": SQUARE, "interval": 500, "speed": 0, "spin": 0, "tumble": 0, "radius": 10}
    return fx.Smoke(**plain | {"begin": "white", "end": "white", "threshold": 0} | settings)


def measured(scene, at=MIDDLE):
    """The radius, opacity and colour of the square at this place."""
    frame = picture(scene, SIZE, (0, 0, 0, 0)).astype(int)
    alpha = frame[at[1], at[0], 3]
    return frame[at[1], :, 3].sum() / max(alpha, 1) / 2, alpha / 255, frame[at[1], at[0], :3]


@pytest.mark.parametrize(
    ("t", "radius", "opacity"), [(0.1, 10.002, 0.9999), (0.5, 11.25, 0.9375), (0.9, 23.122, 0.3439)]
)
def test_the_fourth_power_law(t, radius, opacity):
    effect = puff(expansion=3, dissipation=4, density=2, begin=(200, 0, 100), end=(0, 100, 100))
    actual = measured(started(effect, 2 * t, MIDDLE)[0])
    assert actual[:2] == (pytest.approx(radius, abs=0.02), pytest.approx(opacity, abs=0.003))
    assert actual[2] == pytest.approx((200 * (1 - t), 100 * t, 100), abs=2)


def test_a_timed_plume_thins_out_and_is_gone_by_its_end():
    # Births come as `left` adds up: the second is at 1 s, when (1 - 1/8) / interval = 1.
    effect = puff(
        dissipation=2,
        density=1,
        duration=4,
        interval=0.875,
        speed=100,
        direction=(1, 0),
        expansion=11,
    )
    scene, handle = started(effect, 1.5, (10, 60))
    assert places(handle) == pytest.approx(np.array([[60, 60]]), abs=0.05)
    assert measured(scene)[:2] == pytest.approx((10 + 100 * 0.4**4, 1 - 0.4**4), abs=0.02)
    scene.advance(0.48)
    assert handle.count == 1
    scene.advance(0.04)
    assert handle.count == 0
    scene.advance(2.05)
    assert handle.done


def test_a_dense_timed_plume_does_not_pop():
    scene, handle = started(fx.Smoke(duration=2, interval=0.002), 1)
    counts = []
    while not handle.done:
        counts.append(handle.count)
        scene.update(1 / 60)
    assert 58 <= len(counts) <= 62
    assert np.abs(np.diff([*counts, 0])).max() < counts[0] / 10
    assert counts[-1] < counts[0] / 50


def test_puffs_go_straight_and_drift_in_the_wind():
    scene, handle = started(puff(direction=(3, -4), speed=50))
    scene.wind = 7, 0
    scene.advance(2)
    assert places(handle) == pytest.approx(np.array([[74, -80]]), abs=0.01)


def test_it_stops_and_starts():
    scene, handle = started(fx.Smoke(interval=0.1, dissipation=1), 2.05)
    handle.stop()
    scene.advance(0.5)
    assert handle.count == 5
    handle.start()
    scene.advance(0.3)
    assert handle.count == 5
    handle.stop()
    scene.advance(2)
    assert handle.done
    handle.start()
    scene.advance(0.45)
    assert (handle.count, len(scene)) == (5, 1)


def test_the_threshold_drops_faint_pixels_and_edges_are_clamped():
    ramp = np.array([[[255, 255, 255, 0], [255, 255, 255, 255]]] * 2, np.uint8)

    def row(threshold):
        scene, _ = started(puff(texture=ramp, radius=20, threshold=threshold), 0.1, MIDDLE)
        return picture(scene, SIZE)[60, 40:80, 0]

    expected = np.interp(np.arange(40) + 0.5, (10, 30), (0, 255))
    assert row(0) == pytest.approx(expected, abs=1.5)
    assert row(0.5) == pytest.approx(np.where(expected >= 127.5, expected, 0), abs=1.5)


@pytest.mark.parametrize("texture", ["smoke", "fire"])
def test_generated_textures_vary_and_have_no_edge(texture):
    frames = [
        picture(started(puff(texture=texture, radius=40), 0.1, MIDDLE, seed=seed)[0], SIZE)
        for seed in range(40)
    ]
    assert len({frame.tobytes() for frame in frames}) == 8
    assert not any(frame[[20, 99]].any() or frame[:, [20, 99]].any() for frame in frames)


def test_the_debug_view_shows_the_square():
    frame = picture(started(puff(texture="smoke", debug=True, radius=16), 0.1, MIDDLE)[0], SIZE)[
        ..., 0
    ]
    assert min(frame[44, 44], frame[75, 50], frame[60, 60]) > 4 * frame[50, 50] > frame[43, 43]


@pytest.mark.parametrize("mode", ["L", "RGB", "RGBA"])
def test_sgi_textures(tmp_path, mode):
    image = Image.fromarray(np.arange(24, dtype=np.uint8).reshape(2, 3, 4) * 10).convert(mode)
    image.save(tmp_path / "puff.bw", "SGI")
    assert (
        fx.Smoke(texture=tmp_path / "puff.bw").texture.pixels == np.asarray(image.convert("RGBA"))
    ).all()


@pytest.mark.parametrize("packed", [False, True])
def test_an_sgi_texture_of_grey_and_alpha(tmp_path, packed):
    head = bytes([1, 218, packed, 1, 0, 3, 0, 2, 0, 1, 0, 2]).ljust(512, b"\0")
    body = bytes([10, 20, 200, 200])
    if packed:
        body = np.array([528, 532, 4, 3], ">u4").tobytes() + bytes([0x82, 10, 20, 0, 2, 200, 0])
    (tmp_path / "puff.la").write_bytes(head + body)
    assert fx.Smoke(texture=tmp_path / "puff.la").texture.pixels.tolist() == [
        [[10, 10, 10, 200], [20, 20, 20, 200]]
    ]


def test_sgi_corpus(corpus):
    paths = [path for path in (corpus / "sgi").rglob("*.*") if "_upstream" not in path.name]
    assert len(paths) > 5
    for path in paths:
        if path.name == "clouds.bw":
            with pytest.raises(fx.Error, match=r"clouds\.bw: is not a picture"):
                fx.Smoke(texture=path)
        else:
            assert len(np.unique(fx.Smoke(texture=path).texture.pixels)) > 2, path


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"texture": "gone.png"}, "texture: gone.png: no such file"),
        ({"texture": "smok"}, "Did you mean 'smoke'"),
        ({"direction": (0, 0)}, "direction: is zero"),
        ({"direction": (0, 1, 1)}, "dimensions"),
        ({"interval": 0}, "interval"),
        ({"density": 0}, "density"),
        ({"interval": 0.00001, "dissipation": 600}, "limits"),
    ],
)
def test_bad_smoke(settings, words):
    with pytest.raises(fx.Error, match=words):
        fx.Smoke(**settings)
