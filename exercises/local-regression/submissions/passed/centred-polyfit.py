import numpy as np


def predict(x, y, x0, tau):
    offsets = x - x0
    return np.polyfit(offsets, y, 1, w=np.exp(-((offsets / tau) ** 2) / 4))[1]
