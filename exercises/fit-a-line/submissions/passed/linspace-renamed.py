import numpy as np

steps = np.linspace(0, 3, 4)
heights = np.array([1, 4, 4, 7])
b1, b0 = np.polyfit(steps, heights, 1)
total = 0
for i in range(4):
    total += (heights[i] - b0 - b1 * steps[i]) ** 2
print(f"beta0={b0:.4f}, beta1={b1:.4f}")
print(f"R^2: {1 - total / (4 * heights.var()):.4f}")
