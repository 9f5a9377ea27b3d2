from math import exp


def predict(xs, ys, at, width):
    s0 = s1 = s2 = t0 = t1 = 0
    for x, y in zip(xs, ys):
        d = x - at
        w = exp(-0.5 * (d / width) ** 2)
        s0, s1, s2, t0, t1 = s0 + w, s1 + w * d, s2 + w * d * d, t0 + w * y, t1 + w * d * y
    return (s2 * t0 - s1 * t1) / (s0 * s2 - s1 * s1)
