"""Fixed random tables for effects to read. They are the same on every run and machine."""

import numpy as np
import numpy.typing as npt


def smooth(
    seed: int, shape: tuple[int, int], feature: tuple[float, float], octaves: tuple[float, ...]
) -> npt.NDArray[np.uint8]:
    """Noise that wraps both ways, with mean 128 and deviation 40.

    `feature` is the wavelength down and across; `octaves` weighs that and each halving of it.
    """
    rows, columns = shape
    top = 2.5 * 2 ** (len(octaves) - 1)  # past this frequency, nothing is left
    down = np.fft.fftfreq(rows) * feature[0]
    across = np.fft.rfftfreq(columns) * feature[1]
    used, across = np.abs(down) < top, across[across < top]
    tall, wide, falls = down[used, None] ** 2, across**2, 0.25 ** np.arange(len(octaves))
    # Each octave is a bell curve, and so the product of one down and one across.
    bells = np.exp(-tall * falls) * (falls * octaves), np.exp(-falls[:, None] * wide)
    strength = np.sqrt(tall + wide) * np.einsum("ij,jk", *bells)
    spectrum = np.zeros((rows, len(across)), np.complex64)
    turns = (2 * np.pi * uniform(seed, strength.size)).astype(np.float32).reshape(strength.shape)
    spectrum[used] = strength.astype(np.float32) * (np.cos(turns) + 1j * np.sin(turns))
    spectrum[0] = 0  # no column is colder than another in the long run
    field = np.fft.irfft(np.fft.ifft(spectrum, axis=0), columns)
    field *= 40 / max(float(field[:: 1 + rows // 256].std()), 1e-30)
    field += 128.5
    return field.clip(0, 255, out=field).astype(np.uint8)


def uniform(seed: int, count: int) -> npt.NDArray[np.float64]:
    """`count` numbers from 0 up to 1."""
    # NumPy keeps a bit generator's raw stream the same from version to version.
    return (np.random.PCG64(seed).random_raw(count) >> np.uint64(11)) / 2**53
