import numpy as np


def fit(x, y):
    b1, b0 = np.polyfit(x, y, 1)
    return b0, b1, np.corrcoef(x, y)[0, 1] ** 2


assert np.allclose(fit([0, 1, 2, 3], [1, 3, 5, 7]), (1, 2, 1))
b0, b1, r2 = fit(x=[0, 1, 2, 3], y=[1, 4, 4, 7])
print(f"beta0={b0:.4f}, beta1={b1:.4f}\nR^2: {r2:.4f}")
