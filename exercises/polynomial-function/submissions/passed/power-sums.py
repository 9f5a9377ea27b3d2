import numpy as np


def fit(xs, ys, d):
    powers = range(d + 1)
    gram = [[sum(v ** (i + j) for v in xs) for j in powers] for i in powers]
    moment = [sum(w * v**i for v, w in zip(xs, ys)) for i in powers]
    return tuple(np.linalg.solve(gram, moment))
