import numpy as np

x = np.array([1., 3., 4., 6.])
y = np.array([2., 7., 8., 15.])
A = np.column_stack([np.ones_like(x), x])

line = np.polyfit(x[:2], y[:2], 1)
choice = "C"
print("beta =", line[::-1].round(4))
print("misses =", (y - np.polyval(line, x)).round(4))
print(f"answer: {choice}")
