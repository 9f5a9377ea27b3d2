xs = [1, 2, 3]
ys = [3, 5, 8]
n, sx, sxx = len(xs), sum(xs), sum(a * a for a in xs)
sy, sxy = sum(ys), sum(a * b for a, b in zip(xs, ys))
det = n * sxx - sx * sx
print("AtA =", [[n, sx], [sx, sxx]])
print("Aty =", [sy, sxy])
print("beta =", [round((sxx * sy - sx * sxy) / det, 4), round((n * sxy - sx * sy) / det, 4)])
