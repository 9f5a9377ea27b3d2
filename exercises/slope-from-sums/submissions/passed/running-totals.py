points = [(1, 3), (2, 5), (3, 8)]
n = len(points)
sx = sy = sxx = sxy = 0
for a, b in points:
    sx, sy, sxx, sxy = sx + a, sy + b, sxx + a * a, sxy + a * b
sxx -= sx * sx / n
sxy -= sx * sy / n
print(f"Sxx = {sxx:.4f}")
print(f"Sxy = {sxy:.4f}")
print(f"slope = {sxy / sxx:.4f}")
print(f"intercept = {(sy - sxy / sxx * sx) / n:.4f}")
