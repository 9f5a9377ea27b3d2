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


x, r, d = np.zeros(n), b, b
while np.linalg.norm(r) >= 1e-8:
    Md = times_m(d)
    alpha = (r @ r) / (d @ Md)
    x = x + alpha * d
    new = r - alpha * Md
    d, r = new + (new @ new) / (r @ r) * d, new
rss = (x - b) @ (x - b)
print("first =", round(x[0], 4))
print("last =", round(x[-1], 4))
print("RSS =", round(rss, 4))
