from math import exp

x = [0, 1, 2, 3, 4, 6]
y = [10.3, 6.4, 4.9, 2.7, 2.2, 0.6]
a, b, steps = 9, -0.3, []
while not steps or max(map(abs, steps[-1])) > 1e-9:
    rows = [(exp(b * t), a * t * exp(b * t), level - a * exp(b * t)) for t, level in zip(x, y)]
    (uu, uv, ur), (_, vv, vr), (_, _, rss) = [
        [sum(row[i] * row[j] for row in rows) for j in range(3)] for i in range(3)
    ]
    det = uu * vv - uv * uv
    steps.append(((vv * ur - uv * vr) / det, (uu * vr - uv * ur) / det))
    a, b = a + steps[-1][0], b + steps[-1][1]
print("first step = [%.4f, %.4f]" % steps[0])
print("parameters = [%.4f, %.4f]" % (a, b))
print("RSS = %.4f" % rss)
