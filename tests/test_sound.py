import gc
import wave

import numpy as np
import pygame
import pytest
from helpers import python
from scipy import signal, stats

import pyrefx as fx
from pyrefx import sound


def power(samples, rate, low, high):
    hertz, density = signal.welch(samples[:, 0], rate, nperseg=4096)
    return density[(low <= hertz) & (hertz < high)].sum()


@pytest.mark.parametrize("rate", [8000, 22050, 48000])
def test_rain_is_steady_stereo_and_made_of_drops(rate):
    samples = sound.rain(rate, 4)
    assert (samples.shape, samples.dtype) == ((4 * rate, 2), np.float32)
    assert np.abs(samples).max() < 1
    loudness = samples.reshape(8, -1).std(1)
    assert 0.07 < loudness.min() <= loudness.max() < 0.13
    assert 0 < np.corrcoef(samples.T)[0, 1] < 0.6
    assert stats.kurtosis(samples[:, 0]) > 0.5  # plain noise has none
    assert power(samples, rate, 500, 8000) > 0.7 * power(samples, rate, 0, rate)


def test_the_seam_is_like_any_other_place():
    # Rain has almost nothing above 40 kHz, where a click has plenty.
    samples = sound.rain(192000, 0.5)[:, 0]
    treble = signal.butter(8, 70000, "high", fs=192000, output="sos")

    def click(loop):
        clicks = np.abs(signal.sosfilt(treble, np.tile(loop, 2)))
        return clicks[len(loop) - 50 : len(loop) + 50].max() / clicks[500 : len(loop) - 50].max()

    assert click(samples) < 1
    assert min(click(samples[:-cut]) for cut in (1000, 2000)) > 2


def test_seeds_repeat_and_heavy_rain_is_deeper():
    light, heavy = (sound.rain(22050, 2, heavy=heavy) for heavy in (0, 1))
    assert np.array_equal(light, sound.rain(22050, 2, heavy=0))
    assert not np.array_equal(light, sound.rain(22050, 2, heavy=0, seed=1))
    assert power(heavy, 22050, 0, 400) > 2 * power(light, 22050, 0, 400)


def test_thunder_cracks_then_rolls_away():
    samples = sound.thunder(22050)
    crack, roll = samples[:8000], samples[44100:88200]
    assert np.abs(samples[[0, -1]]).max() < 1e-3
    assert 0.5 < np.abs(samples).max() < 1
    assert crack.std() > roll.std() > 0.005
    treble = [power(s, 22050, 600, 9000) / power(s, 22050, 0, 600) for s in (crack, roll)]
    assert treble[0] > 5 * treble[1]


def test_saving(tmp_path):
    sound.save_rain(tmp_path / "rain.wav", 8000, 1, seed=3)
    with wave.open(str(tmp_path / "rain.wav")) as file:
        assert file.getparams()[:4] == (2, 2, 8000, 8000)
        saved = np.frombuffer(file.readframes(8000), np.int16).reshape(-1, 2)
    assert np.abs(saved / 32767 - sound.rain(8000, 1, seed=3)).max() < 1e-4
    with pytest.raises(fx.Error, match="seconds"):
        sound.save_rain(tmp_path / "rain.wav", seconds=1e6)
    with pytest.raises(fx.Error, match="nowhere"):
        sound.save_thunder(tmp_path / "nowhere/thunder.wav", 8000)
    assert [path.name for path in tmp_path.iterdir()] == ["rain.wav"]


@pytest.fixture
def mixer():
    pygame.mixer.init(8000)
    yield pygame.mixer
    pygame.mixer.quit()


def playing(mixer):
    channels = map(mixer.Channel, range(mixer.get_num_channels()))
    return [channel.get_sound() for channel in channels if channel.get_busy()]


@pytest.mark.parametrize(("size", "channels"), [(-16, 2), (8, 1), (32, 2), (16, 6)])
def test_it_plays_in_any_format_and_outlives_the_mixer(mixer, size, channels):
    rain = sound.RainSound()
    rain.set_volume(1)
    mixer.quit()
    rain.set_volume(0.5)
    rain.thunder()
    mixer.init(11025, size, channels, allowedchanges=0)
    for _ in range(3):
        rain.set_volume(0.5)
    (loop,) = playing(mixer)
    assert (loop.get_volume(), loop.get_length()) == (0.5, pytest.approx(1, abs=0.01))
    rain.set_volume(0)
    assert playing(mixer) == []


def test_the_games_sounds_keep_their_channels(mixer):
    rain = sound.RainSound()
    rain.set_volume(1)
    beep = mixer.Sound(buffer=bytes(8000))
    assert all(beep.play(-1) for _ in range(8))
    for _ in range(40):
        rain.thunder(0.5)
    assert beep.get_num_channels() == 8
    assert 10 < len(playing(mixer)) <= 24
    rain.close()
    assert playing(mixer) == [beep] * 8


def test_it_stops_when_collected(mixer):
    rain = sound.RainSound()
    rain.set_volume(1)
    assert len(playing(mixer)) == 1
    del rain
    gc.collect()
    assert playing(mixer) == []


def test_it_is_silent_without_pygame():
    code = (
        "import sys; from pyrefx.sound import RainSound as R; r = R(); r.prepare();"
        "r.set_volume(1); r.thunder(); r.close(); print('pygame' in sys.modules)"
    )
    assert python("-c", code).stdout == "False\n"


def test_the_mixer_plays_the_loop_without_a_gap_and_stops_when_it_is_left(tmp_path):
    script = """
import time, pygame, pyrefx as fx
pygame.mixer.init(8000, -16, 2, allowedchanges=0)
player = fx.sound.RainSound()
player.set_volume(1)
while pygame.mixer.get_busy():
    time.sleep(0.02)
"""
    disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "heard")}
    assert python("-c", script, environment=disk).returncode == 0
    heard = np.fromfile(tmp_path / "heard", np.int16).reshape(-1, 2)
    heard = heard[heard.any(axis=1).argmax() :]
    assert np.abs(heard[:16_000] / 32767 - sound.rain(8000)[:16_000]).max() < 1e-3
    assert not heard[16_000:].any()
