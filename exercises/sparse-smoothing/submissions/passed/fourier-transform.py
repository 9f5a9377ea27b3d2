import numpy as np

n = 1000
height = 2.5
lam = 3
i = np.arange(n)
b = height * np.sin(i / 50) + (7 * i % 11) / 10


def times_m(v):
    """The product of M and v, without forming M."""
    differences = np.diff(v)
    return v - lam**2 * np.diff(differences, prepend=0, append=0)


mirrored = np.fft.rfft(np.concatenate([b, b[::-1]]))
gain = 1 + (2 * lam * np.sin(np.pi * np.arange(n + 1) / (2 * n))) ** 2
smooth = np.fft.irfft(mirrored / gain)[:n]
misses = np.concatenate([smooth - b, lam * (smooth[1:] - smooth[:-1])])
print("first = %.4f" % smooth[0])
print("last = %.4f" % smooth[n - 1])
print("RSS = %.4f" % misses.dot(misses))
