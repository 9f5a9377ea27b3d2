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


off = -float(lam**2)
diagonal = [1 - off] + [1 - 2 * off] * (n - 2) + [1 - off]
x = b.tolist()
for k in range(1, n):
    factor = off / diagonal[k - 1]
    diagonal[k] -= factor * off
    x[k] -= factor * x[k - 1]
x[-1] /= diagonal[-1]
for k in range(n - 2, -1, -1):
    x[k] = (x[k] - off * x[k + 1]) / diagonal[k]
print(f"first = {x[0]:.4f}\nlast = {x[-1]:.4f}\nRSS = {b @ (b - x):.4f}")
