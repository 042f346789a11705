"""Fixed random tables for effects to read. They are the same on every run and machine."""

import numpy as np
import numpy.typing as npt


def smooth(
    seed: int, shape: tuple[int, int], wavelength: tuple[float, float], octaves: tuple[float, ...]
) -> npt.NDArray[np.uint8]:
    """Smooth noise that tiles both ways, with mean 128 and standard deviation 40.

    `wavelength` is that of the first octave, along y and then x. `octaves` gives the weight of each
    octave, whose wavelength is half that of the one before. The noise is made as a spectrum with
    random phases, which is then transformed.
    """
    rows, columns = shape
    cutoff = 2.5 * 2 ** (len(octaves) - 1)  # higher frequencies are too faint to matter
    freq_y = np.fft.fftfreq(rows) * wavelength[0]
    freq_x = np.fft.rfftfreq(columns) * wavelength[1]
    used_rows, freq_x = np.abs(freq_y) < cutoff, freq_x[freq_x < cutoff]
    y_squared, x_squared, falloff = (
        freq_y[used_rows, None] ** 2,
        freq_x**2,
        0.25 ** np.arange(len(octaves)),
    )
    # Each octave is a bell curve, so it is the product of one along y and one along x.
    bells = (
        np.exp(-y_squared * falloff) * (falloff * octaves),
        np.exp(-falloff[:, None] * x_squared),
    )
    amplitude = np.sqrt(y_squared + x_squared) * np.einsum("ij,jk", *bells)
    spectrum = np.zeros((rows, len(freq_x)), np.complex64)
    phases = (2 * np.pi * uniform(seed, amplitude.size)).astype(np.float32).reshape(amplitude.shape)
    spectrum[used_rows] = amplitude.astype(np.float32) * (np.cos(phases) + 1j * np.sin(phases))
    spectrum[0] = 0  # every column has the same mean, so scrolling shows no stripes
    field = np.fft.irfft(np.fft.ifft(spectrum, axis=0), columns)
    field *= 40 / max(float(field[:: 1 + rows // 256].std()), 1e-30)
    field += 128.5
    return field.clip(0, 255, out=field).astype(np.uint8)


def uniform(seed: int, count: int) -> npt.NDArray[np.float64]:
    """`count` numbers from 0 up to 1."""
    # NumPy keeps a bit generator's raw stream the same from version to version.
    return (np.random.PCG64(seed).random_raw(count) >> np.uint64(11)) / 2**53
