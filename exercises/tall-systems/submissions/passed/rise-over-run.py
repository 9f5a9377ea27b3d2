import numpy as np

x = np.array([1., 3., 4., 6.])
y = np.array([2., 7., 8., 15.])
A = np.column_stack([np.ones_like(x), x])

slope = (y[1] - y[0]) / (x[1] - x[0])
intercept = y[0] - slope * x[0]
misses = [float(round(b - intercept - slope * a, 4)) for a, b in zip(x, y)]
print(f"beta = [{intercept:.4f}, {slope:.4f}]")
print(f"misses = {misses}")
print("answer:", "C")
