import numpy as np


def predict(x, y, x0, tau):
    w = np.exp(-((x - x0) ** 2) / (2 * tau**2))
    return w @ y / w.sum()
