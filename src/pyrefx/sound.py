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
_THUNDER_VARIANTS = 3
_RAIN_PIECES = 8
"""The rain's loop is cut into this many sounds, of one second each."""
_MAX_CHANNELS = 16
_added_channels: list[int] = []
"""The channels that have been added to pygame's mixer: at most `_MAX_CHANNELS`."""


def rain(rate: int = 44100, seconds: float = 8.0, *, heavy: float = 0.5, seed: int = 0) -> Samples:
    """A loop whose end runs into its start. `heavy` goes from 0, a drizzle, to 1, a downpour."""
    rate, random = _checked_rate(rate), _seeded_generator(seed)
    count = round(rate * validation.number("seconds", seconds, 0.5, 60))
    heavy = validation.number("heavy", heavy, 0, 1)
    hertz = np.fft.rfftfreq(count, 1 / rate).astype(np.float32)

    # Every filter multiplies a spectrum, so its tail wraps round to the start and the loop is
    # seamless. Distant rain is a wash of filtered noise, and near rain is single drops.
    wash_gains = _band_pass(hertz, 500 - 250 * heavy, 7000) / (1 + hertz / 900) ** 0.55
    wash_gains += (0.1 + 0.3 * heavy) * _band_pass(hertz, 70, 260)
    wash = _filtered(_white_noise(random, count), wash_gains)
    wash *= 1 + 0.07 * _normalized(
        _filtered(_white_noise(random, count), _band_pass(hertz, 0.25, 1.2, 4))
    )

    patter = _drops(
        random, count, rate, 250 + 900 * heavy, (900, 7500), decay_cycles=0.9, duration=0.004
    )
    taps = _drops(
        random, count, rate, 22 + 30 * heavy, (350, 2200), decay_cycles=1.3, duration=0.014
    )
    plinks = _drops(random, count, rate, 7, (1100, 3800), decay_cycles=16, duration=0.06)
    near = _normalized(patter) + 0.5 * _normalized(taps) + 0.13 * _normalized(plinks)

    times = np.arange(rate // 4) / rate
    echo = _white_noise(random, len(times)) * np.exp(-times / 0.045)
    echo *= 0.4 / np.sqrt((echo**2).sum(1, keepdims=True))
    echo[:, 0] = 1
    near = _filtered(near, np.fft.rfft(echo, count) * _band_pass(hertz, 150, 9000))
    mixed = _normalized((0.55 + 0.7 * heavy) * _normalized(wash) + _normalized(near))
    return _soft_clipped(0.1 * mixed)


def thunder(rate: int = 44100, *, seed: int = 0) -> Samples:
    """One clap of six seconds: a crack, then a roll that loses its treble as it dies away."""
    rate, random = _checked_rate(rate), _seeded_generator(seed)
    count = 6 * rate
    hertz = np.fft.rfftfreq(count, 1 / rate).astype(np.float32)
    times = np.arange(count, dtype=np.float32) / rate

    # The sound of each bend in the bolt arrives at its own time, and swells every frequency band.
    arrivals = np.append(0, 5 * np.linspace(0, 1, 26) ** 1.7 * random.uniform(0.7, 1, 26))
    strengths = np.append(1.5, random.uniform(0.2, 1, 26))
    coarse = np.linspace(0, 6, 3000)
    ages = np.maximum(coarse - arrivals[:, None], 0)
    noise = np.fft.rfft(_white_noise(random, count))
    mixed = np.zeros((2, count), np.float32)
    for low, high, level, decay in (
        (28, 90, 1.0, 5.0),
        (80, 220, 0.95, 3.5),
        (200, 600, 0.7, 1.6),
        (500, 1800, 0.5, 0.4),
        (1500, 6000, 0.3, 0.13),
    ):
        swells = strengths @ ((1 - np.exp(-ages * high / 8)) * np.exp(-ages * 6 / decay**0.5))
        swells *= np.exp(-coarse / decay) * np.minimum((6 - coarse) / 2, 1) ** 2
        knots = np.linspace(0, 6, high // 2)
        crackle = np.interp(coarse, knots, random.lognormal(0, 0.45, len(knots)))
        band = _normalized(np.fft.irfft(noise * _band_pass(hertz, low, high), count))
        mixed += level * band * np.interp(times, coarse, swells * crackle)
    mixed[1] = 0.75 * mixed[0] + 0.65 * mixed[1]
    return _soft_clipped(1.5 * mixed / np.abs(mixed).max())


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
        """The pieces of the rain's loop, and then the claps of thunder."""
        self._mixer_format = None
        self._claps_played = self._queued_piece = 0
        self._channel: Any = None
        weakref.finalize(self, _stop, self._sounds)

    def prepare(self) -> None:
        """Make the sounds now, and not when they are first heard. Start the mixer before this."""
        mixer = _mixer()
        if mixer and mixer.get_init() != self._mixer_format:
            self.close()
            self._mixer_format = mixer.get_init()
            rate = min(max(mixer.get_init()[0], 8000), 48000)  # the mixer converts the rest
            self._sounds += [mixer.Sound(file=io.BytesIO(data)) for data in _wav_files(rate)]

    def set_volume(self, volume: float) -> None:
        """How loud the rain is, from 0 to 1. Call it on every frame.

        The loop is queued a piece at a time, so it falls silent within two seconds of the last
        call: when the game pauses, or drops its scene.
        """
        volume = validation.number("volume", volume, 0, 1)
        if volume == 0:
            _stop(self._sounds[:_RAIN_PIECES])
        elif _mixer():
            self.prepare()
            pieces = self._sounds[:_RAIN_PIECES]
            for piece in pieces:
                piece.set_volume(volume)
            if not any(piece.get_num_channels() for piece in pieces):
                self._channel = _play(pieces[self._queued_piece], 1.0)
            if self._channel and not self._channel.get_queue():
                self._queued_piece = (self._queued_piece + 1) % _RAIN_PIECES
                self._channel.queue(pieces[self._queued_piece])

    def thunder(self, volume: float = 1.0) -> None:
        """Play one clap. Claps differ, and may overlap."""
        if validation.number("volume", volume, 0, 1) and _mixer():
            self.prepare()
            _play(
                self._sounds[_RAIN_PIECES + self._claps_played % _THUNDER_VARIANTS], float(volume)
            )
            self._claps_played += 1

    def close(self) -> None:
        """Stop, and free the sounds."""
        _stop(self._sounds)
        self._sounds.clear()
        self._mixer_format = None


def _mixer() -> Any:
    """pygame's mixer if the game has started it, or `None`. This never imports pygame."""
    mixer = sys.modules.get("pygame.mixer")
    return mixer if mixer and mixer.get_init() else None


def _stop(sounds: list[Any]) -> None:
    if _mixer():
        for sound in sounds * 2:  # twice, as stopping one starts the one that is queued after it
            sound.stop()


def _play(sound: Any, volume: float) -> Any:
    """Play a sound on an added channel, and return that channel, or `None` if all are busy."""
    mixer = _mixer()
    count = mixer.get_num_channels()
    _added_channels[:] = [number for number in _added_channels if number < count]
    idle = [number for number in _added_channels if not mixer.Channel(number).get_busy()]
    if not idle:
        if len(_added_channels) >= _MAX_CHANNELS:
            return None
        mixer.set_num_channels(count + 1)
        _added_channels.append(count)
    channel = mixer.Channel(idle[0] if idle else count)
    channel.play(sound)
    channel.set_volume(volume)
    return channel


@functools.lru_cache(maxsize=1)
def _wav_files(rate: int) -> list[bytes]:
    """A WAV file for each of the sounds that `RainSound` plays."""
    files = []
    for samples in (
        *np.array_split(rain(rate), _RAIN_PIECES),
        *(thunder(rate, seed=seed) for seed in range(_THUNDER_VARIANTS)),
    ):
        _write_wav(file := io.BytesIO(), samples, rate)
        files.append(file.getvalue())
    return files


def _save(path: StrPath, samples: Samples, rate: int) -> None:
    path = as_path(path)
    with error_context(path), replacing(path) as file:
        _write_wav(file, samples, rate)


def _write_wav(file: BinaryIO, samples: Samples, rate: int) -> None:
    with wave.open(file, "wb") as writer:
        writer.setparams((2, 2, rate, len(samples), "NONE", ""))
        writer.writeframes(np.rint(samples * 32767).astype(np.int16).tobytes())


def _checked_rate(rate: int) -> int:
    return validation.whole_in("rate", rate, 4000, 384000)


def _seeded_generator(seed: int) -> np.random.Generator:
    return np.random.default_rng(validation.whole("seed", seed) % 2**64)


def _white_noise(random: np.random.Generator, count: int) -> _Array:
    return random.standard_normal((2, count), np.float32)


def _band_pass(hertz: _Array, low: float, high: float, order: int = 2) -> _Array:
    """The gain of a Butterworth high-pass at `low` and low-pass at `high`."""
    rising = np.minimum(hertz / low, 100) ** order
    falling = np.minimum(hertz / high, 1000) ** order
    return rising / np.sqrt(1 + rising**2) / np.sqrt(1 + falling**2)


def _filtered(signal: _Array, gains: _Array) -> _Array:
    return np.fft.irfft(np.fft.rfft(signal) * gains, signal.shape[1])


def _normalized(signal: _Array) -> _Array:
    """The signal, scaled to a standard deviation of 1."""
    return signal / (signal.std() + 1e-20)


def _soft_clipped(signal: _Array) -> Samples:
    """Two rows of channels as `Samples`, with the peaks rounded off."""
    return np.ascontiguousarray(0.95 * np.tanh(signal.T), np.float32)


def _drops(
    random: np.random.Generator,
    count: int,
    rate: int,
    per_second: float,
    pitches: tuple[float, float],
    decay_cycles: float,
    duration: float,
) -> _Array:
    """The sounds of single drops: damped, rising tones at random times, pitches and pans.

    Each falls by a factor of e in `decay_cycles`, and is faded out by `duration` seconds.
    """
    shape = round(per_second * count / rate), 1
    times = np.arange(round(duration * rate), dtype=np.float32) / rate
    low, high = np.log(np.minimum(pitches, 0.3 * rate))
    pitch = np.exp(random.uniform(low, high, shape))
    cycles = pitch.astype(np.float32) * times
    rise = 1 + 0.04 * np.minimum(cycles / decay_cycles, 5)
    tones = (
        np.sin(2 * np.pi * cycles * rise) * np.exp(-cycles / decay_cycles) * (1 - times / duration)
    )
    # Loudness is 1 / distance, for drops that are spread evenly over a disc round the listener.
    tones /= np.sqrt(random.uniform(0.004, 1, shape))
    indices = (random.integers(0, count, shape) + np.arange(len(times))) % count
    pan = random.uniform(0.1, np.pi / 2 - 0.1, shape)
    gains = np.cos(pan), np.sin(pan)
    return np.stack([np.bincount(indices.ravel(), (tones * gain).ravel(), count) for gain in gains])
