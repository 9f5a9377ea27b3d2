import numpy as np


def fit(x, y, degree):
    V = np.vander(x, degree + 1, increasing=True)
    return list(np.linalg.pinv(V) @ y)
