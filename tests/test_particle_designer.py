import base64
import gzip
import io
import json
import plistlib
import zlib

import numpy as np
import pytest
from helpers import picture, places, started
from PIL import Image

import pyrefx as fx
from pyrefx import cli
from pyrefx.effect_files import loading


def packed():
    data = io.BytesIO()
    Image.new("RGBA", (4, 4), (255, 128, 0, 255)).save(data, "TIFF")
    return base64.b64encode(gzip.compress(data.getvalue(), mtime=0)).decode()


BASE = {
    "maxParticles": 100.0,
    "particleLifespan": 2,
    "duration": -1,
    "speed": 30,
    "angle": 90,
    "startParticleSize": 4,
    "finishParticleSize": -1,
    "blendFuncSource": 770,
    "blendFuncDestination": 1,
} | {
    f"{end}Color{channel}": 1
    for end in ("start", "finish")
    for channel in ("Red", "Green", "Blue", "Alpha")
}


def plist(folder, **values):
    values = BASE | {"textureFileName": "gone.png", "textureImageData": packed()} | values
    (folder / "a.plist").write_bytes(plistlib.dumps(values))
    return folder / "a.plist"


def pex_text(extra="", **values):
    plain = "".join(
        f'<{key} value="{value}"/>\n'
        for key, value in (BASE | values).items()
        if "Color" not in key
    )
    colors = "".join(
        f'<{end}Color red="1" green="1" blue="1" alpha="1"/>\n' for end in ("start", "finish")
    )
    texture = f'<texture name="gone.png" data="{packed()}"/>'
    body = f"<particleEmitterConfig>\n{texture}{plain}{colors}{extra}</particleEmitterConfig>"
    return f'<?xml version="1.0"?>\n{body}'


def pex(folder, extra="", **values):
    (folder / "a.pex").write_text(pex_text(extra, **values))
    return folder / "a.pex"


def first(path, seconds=1, **options):
    return tuple(places(started(fx.load(path, **options), seconds)[1])[0])


def test_which_way_is_up(tmp_path):
    up, down = pytest.approx((0, -30), abs=0.01), pytest.approx((0, 30), abs=0.01)
    assert first(plist(tmp_path)) == first(pex(tmp_path, yCoordFlipped=1)) == up
    assert first(plist(tmp_path, yCoordFlipped=-1)) == first(pex(tmp_path)) == down
    assert first(pex(tmp_path), y_up=True) == up
    assert first(plist(tmp_path, speed=0, gravityy=-60)) == down


def test_tangential_acceleration_turns_from_x_towards_the_file_s_y(tmp_path):
    assert first(pex(tmp_path, angle=0, tangentialAcceleration=20))[1] > 5
    assert first(plist(tmp_path, angle=0, tangentialAcceleration=20))[1] < -5


@pytest.mark.parametrize(("end", "radius"), [(20, 60), (-1, 100)])
def test_radial_mode(tmp_path, end, radius):
    values = {
        "emitterType": 1,
        "maxRadius": 100,
        "minRadius": end,
        "angle": 10,
        "rotatePerSecond": 20,
    }
    x, y = -radius * np.cos(np.radians(30)), -radius * np.sin(np.radians(30))
    assert first(pex(tmp_path, **values)) == pytest.approx((x, y), abs=0.01)
    assert first(plist(tmp_path, **values)) == pytest.approx((x, -y), abs=0.01)


def test_rate_area_and_a_life_of_zero(tmp_path):
    area = '<sourcePosition x="500" y="500"/><sourcePositionVariance x="10" y="0"/>'
    scene, handle = started(fx.load(pex(tmp_path, area, speed=0)), 1)
    assert handle.count == pytest.approx(50, abs=1)
    assert 8 < np.abs(places(handle)).max() <= 10
    assert picture(scene, (1, 1))[0, 0, 0] == 255
    full = fx.load(plist(tmp_path, particleLifespan=0, particleLifespanVariance=1))
    assert all(90 <= started(full, seconds)[1].count <= 100 for seconds in (0.05, 3))
    assert started(fx.load(plist(tmp_path, duration=0.5)), 2.6)[1].done


def test_variances_are_half_ranges_drawn_apart_at_each_end(tmp_path):
    effect = fx.load(
        plist(
            tmp_path,
            startParticleSizeVariance=1,
            finishParticleSize=9,
            FinishParticleSizeVariance=-2,
        )
    )
    assert effect.size == fx.Curve((3, 5), (7, 11), independent=True)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [(770, 1, 164), (770, 772, 164), (770, 771, 114), (1, 771, 114), (1, 1, 228), (772, 1, 228)],
)
def test_blend_factors_follow_opengl(tmp_path, source, target, expected):
    path = plist(
        tmp_path,
        maxParticles=1,
        speed=0,
        startColorAlpha=0.5,
        finishColorAlpha=0.5,
        blendFuncSource=source,
        blendFuncDestination=target,
    )
    assert picture(started(fx.load(path), 0.1)[0], (1, 1), (0, 100, 0))[0, 0, 1] == pytest.approx(
        expected, abs=1
    )


def test_a_blend_that_we_lack_is_named(tmp_path):
    with pytest.warns(UserWarning, match="772/774.*'add'"):
        fx.load(plist(tmp_path, blendFuncSource=772, blendFuncDestination=774))


@pytest.mark.parametrize(
    "save",
    [
        lambda text: ("\r\n" + text.replace("\n", "\r\n")).encode("utf-8-sig"),
        lambda text: text.replace("particleLifespan", "PARTICLELIFESPAN").encode("utf-16"),
    ],
)
def test_files_as_people_save_them(tmp_path, save):
    (tmp_path / "B.PEX").write_bytes(save(pex_text()))
    assert fx.load(tmp_path / "B.PEX") == fx.load(pex(tmp_path))


def test_a_named_texture_is_found_beside_the_file(tmp_path):
    Image.new("RGB", (3, 3)).save(tmp_path / "dot.png")
    path = plist(tmp_path, textureImageData="", textureFileName="C:\\art\\Dot.PNG")
    assert fx.load(path).texture.size == (3, 3)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"textureImageData": packed()[:-24]}, "texture: the embedded image: is damaged"),
        ({"textureImageData": base64.b64encode(gzip.compress(b"no"))}, "texture: .*damaged"),
        ({"textureImageData": ""}, "texture: .*gone.png: no such file"),
        ({"maxParticles": 1e12}, "maxParticles: .*4,000,000"),
        ({"speed": "fast"}, "speed: expected a number"),
        ({"particleLifespan": 0}, "particleLifespan"),
        ({"emitterType": 7}, "emitterType"),
    ],
)
def test_bad_files(tmp_path, values, words):
    with pytest.raises(fx.Error, match=f"a.plist: {words}"):
        fx.load(plist(tmp_path, **values))


def test_a_stated_emission_rate_is_used_up_to_the_capacity(tmp_path):
    effect = fx.load(plist(tmp_path, emissionRate="200", maxParticles=50, particleLifespan=5))
    assert started(effect, 0.2)[1].count == pytest.approx(40, abs=4)
    assert started(effect, 1)[1].count == 50
    assert fx.load(plist(tmp_path, emissionRate=0)).rate == 50


@pytest.mark.parametrize("duration", [0, 0.001])
def test_a_very_short_emitter_runs_for_one_frame(tmp_path, duration):
    effect = fx.load(plist(tmp_path, duration=duration, emissionRate=600))
    assert started(effect, 0.5)[1].count == pytest.approx(10, abs=1)


@pytest.mark.parametrize("mode", [0, 1])
@pytest.mark.parametrize(("kind", "x"), [(None, 0), (0, 0), (1, 0), (2, 100)])
def test_only_grouped_particles_move_with_the_emitter(tmp_path, mode, kind, x):
    stated = {} if kind is None else {"positionType": kind}
    scene, handle = started(fx.load(plist(tmp_path, emitterType=mode, **stated)), 0.2)
    handle.position = 100, 0
    scene.advance(0.1)
    assert places(handle)[0][0] == pytest.approx(x, abs=0.01)


def png(size):
    data = io.BytesIO()
    Image.new("RGB", size, "white").save(data, "PNG")
    return data.getvalue()


def lit_size(path):
    """The width and height of what is drawn after a tenth of a second."""
    lit = picture(started(fx.load(path), 0.1)[0], (100, 100), camera=(-50, -50))[..., 0] > 128
    return lit.any(axis=0).sum(), lit.any(axis=1).sum()


@pytest.mark.parametrize("variance", [0, 0.5])
def test_rotation_is_dir_turns_a_particle_the_way_that_it_is_launched(tmp_path, variance):
    values = {"maxParticles": 1, "emissionRate": 1000, "startParticleSize": 32}
    values |= {"textureImageData": png((16, 2)), "angleVariance": variance}
    assert lit_size(plist(tmp_path, rotationIsDir=False, **values)) == pytest.approx((32, 4), abs=1)
    # The start rotation gives way to the direction, and only its change is kept.
    values |= {"rotationStart": 45, "rotationEnd": 45}
    assert lit_size(plist(tmp_path, rotationIsDir=True, **values)) == pytest.approx((4, 32), abs=1)


def test_rotation_is_dir_under_forces(tmp_path):
    effect = fx.load(plist(tmp_path, rotationIsDir="true", gravityx=99, rotationEnd=30))
    assert (effect.align, effect.rotation) == (False, fx.Curve(-90, -60))
    with pytest.warns(UserWarning, match="a.plist: rotationIsDir"):
        fx.load(plist(tmp_path, rotationIsDir=1, gravityx=99, angleVariance=20))


def test_the_size_in_a_plist_is_the_longer_side(tmp_path):
    values = {"maxParticles": 1, "emissionRate": 1000, "startParticleSize": 32}
    path = plist(tmp_path, textureImageData=png((4, 16)), **values)
    assert lit_size(path) == pytest.approx((8, 32), abs=1)


def test_a_config_name_makes_the_radial_values_whole(tmp_path):
    values = {"emitterType": 1, "maxRadius": 9.9, "minRadius": 2.5, "rotatePerSecond": -0.9}
    effect = fx.load(plist(tmp_path, configName="a", **values))
    assert (effect.orbit_radius, effect.orbit) == (fx.Curve(9, 2), 0)
    assert fx.load(plist(tmp_path, **values)).orbit == 0.9


def test_the_blend_factors_of_each_player(tmp_path):
    def blend(write, source, target):
        effect = fx.load(write(tmp_path, blendFuncSource=source, blendFuncDestination=target))
        return effect.blend, effect.premultiplied

    assert blend(plist, 2, 4) == blend(plist, 1, 771) == ("alpha", False)
    assert blend(plist, 2, 1) == ("add", False)
    assert blend(pex, 1, 771) == ("alpha", True)


@pytest.mark.parametrize("compress", [bytes, zlib.compress, gzip.compress])
@pytest.mark.parametrize(
    "spell", [bytes, base64.encodebytes, lambda data: base64.b64encode(data).rstrip(b"=")]
)
def test_every_form_of_embedded_image(tmp_path, compress, spell):
    for width in 7, 8, 9:
        data = spell(compress(png((width, 2))))
        path = plist(tmp_path, textureImageData=data if spell is bytes else data.decode())
        assert fx.load(path).texture.size == (width, 2)


def test_each_place_for_a_texture_stands_in_for_the_other(tmp_path):
    (tmp_path / "gone.png").write_bytes(png((3, 3)))
    assert fx.load(plist(tmp_path)).texture.size == (3, 3)
    assert fx.load(pex(tmp_path)).texture.size == (4, 4)
    (tmp_path / "b.pex").write_text(pex_text().replace(packed(), packed()[:40]))
    assert fx.load(tmp_path / "b.pex").texture.size == (3, 3)
    (tmp_path / "gone.png").write_text("damaged")
    assert fx.load(plist(tmp_path)).texture.size == (4, 4)


TRIM = {"trimX": 1, "trimY": 2, "width": 5, "height": 3}


@pytest.mark.parametrize("frame", [TRIM, {"userData": TRIM}], ids=["Creator 2", "Creator 3"])
def test_a_cocos_creator_texture_is_found_by_its_uuid(tmp_path, frame):
    art, effects = tmp_path / "assets/art", tmp_path / "assets/effects"
    art.mkdir(parents=True)
    effects.mkdir()
    (art / "a.png.meta").write_text("[damaged")
    (art / "dot.png").write_bytes(png((8, 8)))
    meta = {"uuid": "12-ab", "subMetas": {"f9": {"uuid": "12-ab@f9"} | frame}}
    (art / "dot.png.meta").write_text(json.dumps(meta))
    bare = {"textureFileName": "", "textureImageData": ""}
    assert fx.load(plist(effects, spriteFrameUuid="12-ab@f9", **bare)).texture.size == (5, 3)
    assert fx.load(plist(effects, textureUuid="12-ab", **bare)).texture.size == (8, 8)
    with pytest.warns(UserWarning, match="spriteFrameUuid: .*'34-cd'"):
        assert fx.load(plist(effects, spriteFrameUuid="34-cd", **bare)).shape == "glow"


@pytest.mark.parametrize(
    ("element", "speed"),
    [("<integer>25.0</integer>", 25), ("<real/>", 0), ("<string> 2.5E1 </string>", 25)],
)
def test_numbers_that_a_strict_property_list_would_not_have(tmp_path, element, speed):
    path = plist(tmp_path)
    path.write_text(path.read_text().replace("<integer>30</integer>", element))
    assert fx.load(path).speed == speed


@pytest.mark.parametrize(
    ("key", "value", "setting", "expected"),
    [
        ("speed", "12.5f", "speed", 12.5),
        ("speed", float("nan"), "speed", 0),
        ("speed", 1e7, "speed", 100_000),
        ("gravityy", 1e7, "gravity", (0, -100_000)),
        ("duration", 1e9, "duration", 1_000_000),
        ("particleLifespan", 9999, "life", 3600),
        ("startColorRed", 255, "red", fx.Curve(10, 1)),
    ],
)
def test_odd_values_are_mended_and_named(tmp_path, key, value, setting, expected):
    with pytest.warns(UserWarning, match=f"a.plist: {key}"):
        assert getattr(fx.load(plist(tmp_path, **{key: value})), setting) == expected


def test_what_starling_plays_is_played(tmp_path):
    assert fx.load(pex(tmp_path, particleLifespan=0)).life == 0.01
    with pytest.warns(UserWarning, match="emitterType"):
        assert fx.load(pex(tmp_path, emitterType=7)).speed == 30
    (tmp_path / "b.pex").write_text(pex_text().replace('<duration value="-1"/>', ""))
    assert fx.load(tmp_path / "b.pex").duration is None


def test_a_binary_property_list(tmp_path):
    path = plist(tmp_path, emissionRate=7)
    expected = fx.load(path)
    path.write_bytes(plistlib.dumps(plistlib.loads(path.read_bytes()), fmt=plistlib.FMT_BINARY))
    assert (fx.load(path), expected.rate) == (expected, 7)


def convert(source, out):
    cli.app(["convert", str(source), str(out)], result_action="return_value")
    return loading.read(out)


def test_convert_keeps_everything_and_harms_no_other_picture(tmp_path):
    source = plist(tmp_path, finishParticleSize=9, startColorVarianceRed=0.3, rotationEnd=90)
    (tmp_path / "out-texture.png").write_text("mine")
    assert (
        convert(source, tmp_path / "out.toml")
        == convert(source, tmp_path / "out.toml")
        == fx.load(source)
    )
    assert (tmp_path / "out-texture.png").read_text() == "mine"
    assert len(list(tmp_path.glob("*.png"))) == 2


@pytest.mark.filterwarnings("ignore:.*(blend factors|rotationIsDir)")
def test_corpus(corpus, tmp_path):
    paths = [path for path in (corpus / "particles").rglob("*") if path.suffix in loading.IMPORTED]
    heights = {}
    for path in paths:
        effect = fx.load(path)
        scene, handle = started(effect, 1.5 if effect.duration is None else 0.15)
        assert picture(scene, (400, 400), camera=(-200, -200)).any(), path
        assert convert(path, tmp_path / f"{path.name}.toml") == effect
        heights[path.name] = places(handle)[:, 1].mean()
    assert len(heights) == 45
    for name in (
        "fire.pex",
        "Blue Flame.pex",
        "BoilingFoam.plist",
        "ButterFly.plist",
        "ButterFlyYFlipped.plist",
        "JasonChoi_rising up.pex",
    ):
        assert heights[name] < -10, name
    assert heights["BurstPipe.plist"] > 10
