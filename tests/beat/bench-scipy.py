#!/usr/bin/env python3
"""Times the cases of bench-beat with NumPy and SciPy on one thread: bench-scipy.py ROWS"""
import sys
import time

import numpy as np
from scipy import fft, signal

CASES = [(64, 512), (100, 800), (64, 509), (1024, 8192), (16384, 131072)]


def by_spectrogram(z, window, nfft):
    """The usual way, which holds the whole spectrogram."""
    _, _, power = signal.spectrogram(z, window="hann", nperseg=window, nfft=nfft,
                                     noverlap=window - window // 8, return_onesided=False,
                                     scaling="spectrum")
    return power.argmax(axis=0)


def by_blocks(z, window, nfft):
    """A faster way, in blocks that stay in the cache."""
    windows = np.lib.stride_tricks.sliding_window_view(z, window)[::window // 8]
    taper = signal.get_window("hann", window)
    size = max(1, 2**15 // nfft)
    peaks = []
    for first in range(0, len(windows), size):
        block = windows[first:first + size]
        spectra = fft.fft((block - block.mean(axis=1, keepdims=True)) * taper, nfft)
        peaks.append((spectra.real**2 + spectra.imag**2).argmax(axis=1))
    return np.concatenate(peaks)


def best_time(function, *arguments):
    times = []
    for _ in range(3):
        start = time.perf_counter()
        function(*arguments)
        times.append(time.perf_counter() - start)
    return min(times)


def main():
    rows = int(sys.argv[1])
    t = np.arange(rows)
    noise = np.random.default_rng(1).random((2, rows))
    z = np.exp(1j * np.pi * t * (t / rows - 1)) + noise[0] + 1j * noise[1]
    for window, nfft in CASES:
        print(f"spectrogram {best_time(by_spectrogram, z, window, nfft):.4f} s, "
              f"blocks {best_time(by_blocks, z, window, nfft):.4f} s  window={window} nfft={nfft}",
              flush=True)


if __name__ == "__main__":
    main()
