"""Prints the seconds that NumPy takes to score a record's envelope spectra, in the same pieces and bands.

It does less than Tundish: no features, velocity, kurtosis or shaft lines, and no call.
"""

import sys
import timeit

import numpy as np
from numpy.typing import NDArray
from scipy import fft

# Of the simulated bearing.
ORDERS = np.array([4.971, 7.029, 5.662, 0.414])
PADDING = 4


def score_piece(piece: NDArray[np.float32], rate: float, shaft_hz: float) -> NDArray[np.float32]:
    bins = fft.rfft(piece - piece.mean())
    white = bins / np.maximum(np.abs(bins), 1e-15)
    seconds = len(piece) / rate
    top = int(5.1 * ORDERS.max() * shaft_hz * seconds)
    hz = shaft_hz * ORDERS[:, None, None] * np.linspace(0.985, 1.015, 101)[:, None] * np.arange(1, 6)
    best = np.zeros(len(ORDERS), np.float32)
    for parts in (1, 2, 4, 8):
        width = (len(white) - 1) // parts
        if parts > 1 and width < 1.5 * top:
            break
        starts = range(0, len(white) - width, width // 2 if parts == 2 else width)
        length = fft.next_fast_len(width + top)
        power = np.abs(fft.ifft([white[start : start + width] for start in starts], length)) ** 2
        block = max(1, length // (3 * top))
        envelope = power[:, : length // block * block].reshape(len(power), -1, block).mean(axis=2)
        size = fft.next_fast_len(PADDING * envelope.shape[1], real=True)
        spectra = np.abs(fft.rfft(envelope - envelope.mean(axis=1, keepdims=True), size)) ** 2
        places = np.rint(hz * seconds * size * block / length).astype(int)
        near = np.lib.stride_tricks.sliding_window_view(spectra[:, : places.max() + 400], 320, axis=1)
        floor = np.median(near[:, ::80, ::2], axis=2) / np.log(2)
        lines = spectra[:, places] / floor[:, np.clip((places - 120) // 80, 0, floor.shape[1] - 1)]
        best = np.maximum(best, np.log1p(lines).mean(axis=3).max(axis=(0, 2)))
    return best


def strongest(samples: NDArray[np.float32], rate: float, shaft_hz: float) -> int:
    length = fft.prev_fast_len(min(len(samples), int(64 * rate / shaft_hz)), real=True)
    count = int(np.clip(np.ceil(len(samples) / length - 0.25), 1, 16))
    starts = np.linspace(0, len(samples) - length, count).astype(int)
    return int(np.argmax(np.sum([score_piece(samples[s : s + length], rate, shaft_hz) for s in starts], axis=0)))


def main() -> None:
    samples = np.loadtxt(sys.argv[1], np.float32, skiprows=1)
    rate, shaft_hz = float(sys.argv[2]), float(sys.argv[3]) / 60
    if strongest(samples, rate, shaft_hz) != 1:
        sys.exit("the peer missed the inner race")
    print(np.median(timeit.repeat(lambda: strongest(samples, rate, shaft_hz), number=1, repeat=9)))


if __name__ == "__main__":
    main()
