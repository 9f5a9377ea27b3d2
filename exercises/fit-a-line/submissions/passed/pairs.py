points = [(0, 1), (1, 4), (2, 4), (3, 7)]
n = len(points)
sx, sy = sum(p[0] for p in points), sum(p[1] for p in points)
sxx = sum(a * a for a, _ in points)
sxy = sum(a * b for a, b in points)
b1 = (n * sxy - sx * sy) / (n * sxx - sx**2)
b0 = (sy - b1 * sx) / n
r2 = 1 - sum((b - b0 - b1 * a) ** 2 for a, b in points) / sum((b - sy / n) ** 2 for _, b in points)
print("beta0=%.4f, beta1=%.4f" % (b0, b1))
print("R^2: %.4f" % r2)
