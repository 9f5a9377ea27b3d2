import numpy as np


def fit(x, y, degree):
    return np.polyfit(x, y, degree)[::-1]
