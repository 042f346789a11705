"""Generated rain and thunder, as samples, as WAV files, and through pygame's mixer."""

import functools
import io
import sys
import wave
import weakref
from typing import Any, BinaryIO

import numpy as np
import numpy.typing as npt

from .core import validation
from .core.atomic_write import replacing
from .core.errors import error_context
from .core.files import StrPath, as_path

Samples = npt.NDArray[np.float32]
"""Rows of left and right, from -1 to 1."""

_Array = npt.NDArray[Any]
_CLAPS = 3
_PIECES = 8
_MOST_CHANNELS = 16
_added_channels: list[int] = []


def rain(rate: int = 44100, seconds: float = 8.0, *, heavy: float = 0.5, seed: int = 0) -> Samples:
    """A loop whose end runs into its start. `heavy` goes from 0, a drizzle, to 1, a downpour."""
    rate, random = _rate(rate), _random(seed)
    count = round(rate * validation.number("seconds", seconds, 0.5, 60))
    heavy = validation.number("heavy", heavy, 0, 1)
    hertz = np.fft.rfftfreq(count, 1 / rate).astype(np.float32)

    # Every filter is a product of spectra, so all that rings past the end wraps round.
    far = _band(hertz, 500 - 250 * heavy, 7000) / (1 + hertz / 900) ** 0.55
    far += (0.1 + 0.3 * heavy) * _band(hertz, 70, 260)
    wash = _filtered(_noise(random, count), far)
    wash *= 1 + 0.07 * _unit(_filtered(_noise(random, count), _band(hertz, 0.25, 1.2, 4)))

    patter = _drops(random, count, rate, 250 + 900 * heavy, (900, 7500), rings=0.9, span=0.004)
    taps = _drops(random, count, rate, 22 + 30 * heavy, (350, 2200), rings=1.3, span=0.014)
    plinks = _drops(random, count, rate, 7, (1100, 3800), rings=16, span=0.06)
    near = _unit(patter) + 0.5 * _unit(taps) + 0.13 * _unit(plinks)

    times = np.arange(rate // 4) / rate
    echo = _noise(random, len(times)) * np.exp(-times / 0.045)
    echo *= 0.4 / np.sqrt((echo**2).sum(1, keepdims=True))
    echo[:, 0] = 1
    near = _filtered(near, np.fft.rfft(echo, count) * _band(hertz, 150, 9000))
    mixed = _unit((0.55 + 0.7 * heavy) * _unit(wash) + _unit(near))
    return _limited(0.1 * mixed)


def thunder(rate: int = 44100, *, seed: int = 0) -> Samples:
    """One clap of six seconds: a crack, then a roll that loses its treble as it dies away."""
    rate, random = _rate(rate), _random(seed)
    count = 6 * rate
    hertz = np.fft.rfftfreq(count, 1 / rate).astype(np.float32)
    times = np.arange(count, dtype=np.float32) / rate

    # Each bend of the bolt is heard at its own time. All bands swell at those same moments.
    arrivals = np.append(0, 5 * np.linspace(0, 1, 26) ** 1.7 * random.uniform(0.7, 1, 26))
    strengths = np.append(1.5, random.uniform(0.2, 1, 26))
    coarse = np.linspace(0, 6, 3000)
    ages = np.maximum(coarse - arrivals[:, None], 0)
    noise = np.fft.rfft(_noise(random, count))
    mixed = np.zeros((2, count), np.float32)
    for low, high, level, lasts in (
        (28, 90, 1.0, 5.0),
        (80, 220, 0.95, 3.5),
        (200, 600, 0.7, 1.6),
        (500, 1800, 0.5, 0.4),
        (1500, 6000, 0.3, 0.13),
    ):
        swells = strengths @ ((1 - np.exp(-ages * high / 8)) * np.exp(-ages * 6 / lasts**0.5))
        swells *= np.exp(-coarse / lasts) * np.minimum((6 - coarse) / 2, 1) ** 2
        knots = np.linspace(0, 6, high // 2)
        crackle = np.interp(coarse, knots, random.lognormal(0, 0.45, len(knots)))
        band = _unit(np.fft.irfft(noise * _band(hertz, low, high), count))
        mixed += level * band * np.interp(times, coarse, swells * crackle)
    mixed[1] = 0.75 * mixed[0] + 0.65 * mixed[1]
    return _limited(1.5 * mixed / np.abs(mixed).max())


def save_rain(
    path: StrPath, rate: int = 44100, seconds: float = 8.0, *, heavy: float = 0.5, seed: int = 0
) -> None:
    """Write `rain` as a 16-bit stereo WAV file."""
    _save(path, rain(rate, seconds, heavy=heavy, seed=seed), rate)


def save_thunder(path: StrPath, rate: int = 44100, *, seed: int = 0) -> None:
    """Write `thunder` as a 16-bit stereo WAV file."""
    _save(path, thunder(rate, seed=seed), rate)


class RainSound:
    """Plays rain and thunder while the game has pygame's mixer running, and is otherwise silent.

    It adds channels of its own to the mixer, so the game keeps all of its channels.
    """

    def __init__(self) -> None:
        self._sounds: list[Any] = []
        self._format = None
        self._claps = self._queued = 0
        self._channel: Any = None
        weakref.finalize(self, _stop, self._sounds)

    def prepare(self) -> None:
        """Make the sounds now, and not when they are first heard. Start the mixer before this."""
        mixer = _mixer()
        if mixer and mixer.get_init() != self._format:
            self.close()
            self._format = mixer.get_init()
            rate = min(max(mixer.get_init()[0], 8000), 48000)  # the mixer converts the rest
            self._sounds += [mixer.Sound(file=io.BytesIO(data)) for data in _files(rate)]

    def set_volume(self, volume: float) -> None:
        """How loud the rain is, from 0 to 1. Call it on every frame.

        The loop is queued a piece at a time, so it falls silent within two seconds of the last
        call: when the game pauses, or drops its scene.
        """
        volume = validation.number("volume", volume, 0, 1)
        if volume == 0:
            _stop(self._sounds[:_PIECES])
        elif _mixer():
            self.prepare()
            pieces = self._sounds[:_PIECES]
            for piece in pieces:
                piece.set_volume(volume)
            if not any(piece.get_num_channels() for piece in pieces):
                self._channel = _play(pieces[self._queued], 1.0)
            if self._channel and not self._channel.get_queue():
                self._queued = (self._queued + 1) % _PIECES
                self._channel.queue(pieces[self._queued])

    def thunder(self, volume: float = 1.0) -> None:
        """Play one clap. Claps differ, and may overlap."""
        if validation.number("volume", volume, 0, 1) and _mixer():
            self.prepare()
            _play(self._sounds[_PIECES + self._claps % _CLAPS], float(volume))
            self._claps += 1

    def close(self) -> None:
        """Stop, and free the sounds."""
        _stop(self._sounds)
        self._sounds.clear()
        self._format = None


def _mixer() -> Any:
    mixer = sys.modules.get("pygame.mixer")
    return mixer if mixer and mixer.get_init() else None


def _stop(sounds: list[Any]) -> None:
    if _mixer():
        for sound in sounds * 2:  # stopping one starts the one that is queued after it
            sound.stop()


def _play(sound: Any, volume: float) -> Any:
    """Returns its channel, or `None` if there is none to spare."""
    mixer = _mixer()
    count = mixer.get_num_channels()
    _added_channels[:] = [number for number in _added_channels if number < count]
    idle = [number for number in _added_channels if not mixer.Channel(number).get_busy()]
    if not idle:
        if len(_added_channels) >= _MOST_CHANNELS:
            return None
        mixer.set_num_channels(count + 1)
        _added_channels.append(count)
    channel = mixer.Channel(idle[0] if idle else count)
    channel.play(sound)
    channel.set_volume(volume)
    return channel


@functools.lru_cache(maxsize=1)
def _files(rate: int) -> list[bytes]:
    files = []
    for samples in (
        *np.array_split(rain(rate), _PIECES),
        *(thunder(rate, seed=seed) for seed in range(_CLAPS)),
    ):
        _write(file := io.BytesIO(), samples, rate)
        files.append(file.getvalue())
    return files


def _save(path: StrPath, samples: Samples, rate: int) -> None:
    path = as_path(path)
    with error_context(path), replacing(path) as file:
        _write(file, samples, rate)


def _write(file: BinaryIO, samples: Samples, rate: int) -> None:
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, rate, len(samples), "NONE", ""))
        writer.writeframes(np.rint(samples * 32767).astype(np.int16).tobytes())


def _rate(rate: int) -> int:
    return validation.whole_in("rate", rate, 4000, 384000)


def _random(seed: int) -> np.random.Generator:
    return np.random.default_rng(validation.whole("seed", seed) % 2**64)


def _noise(random: np.random.Generator, count: int) -> _Array:
    return random.standard_normal((2, count), np.float32)


def _band(hertz: _Array, low: float, high: float, order: int = 2) -> _Array:
    """The gain of a Butterworth high-pass at `low` and low-pass at `high`."""
    rising = np.minimum(hertz / low, 100) ** order
    falling = np.minimum(hertz / high, 1000) ** order
    return rising / np.sqrt(1 + rising**2) / np.sqrt(1 + falling**2)


def _filtered(signal: _Array, gains: _Array) -> _Array:
    return np.fft.irfft(np.fft.rfft(signal) * gains, signal.shape[1])


def _unit(signal: _Array) -> _Array:
    return signal / (signal.std() + 1e-20)


def _limited(signal: _Array) -> Samples:
    return np.ascontiguousarray(0.95 * np.tanh(signal.T), np.float32)


def _drops(
    random: np.random.Generator,
    count: int,
    rate: int,
    per_second: float,
    pitches: tuple[float, float],
    rings: float,
    span: float,
) -> _Array:
    """Damped, rising tones that last about `rings` cycles, at random times, places and pitches."""
    shape = round(per_second * count / rate), 1
    times = np.arange(round(span * rate), dtype=np.float32) / rate
    low, high = np.log(np.minimum(pitches, 0.3 * rate))
    pitch = np.exp(random.uniform(low, high, shape))
    cycles = pitch.astype(np.float32) * times
    rise = 1 + 0.04 * np.minimum(cycles / rings, 5)
    tones = np.sin(2 * np.pi * cycles * rise) * np.exp(-cycles / rings) * (1 - times / span)
    tones /= np.sqrt(random.uniform(0.004, 1, shape))  # evenly spread over the ground round us
    places = (random.integers(0, count, shape) + np.arange(len(times))) % count
    side = random.uniform(0.1, np.pi / 2 - 0.1, shape)
    ears = np.cos(side), np.sin(side)
    return np.stack([np.bincount(places.ravel(), (tones * ear).ravel(), count) for ear in ears])
