import numpy as np

x = np.array([2., 3., 5., 7., 9.])
y = np.array([4., 5., 7., 10., 15.])
x_new = 8

line = np.poly1d(np.polyfit(x, y, 1))
print(f"beta = [{line[0]:.4f} {line[1]:.4f}]")
print(f"prediction = {line(x_new):.2f}")
