import numpy as np

x = np.array([1., 2., 3., 4., 5.])
y = np.array([2.1, 3.9, 6.2, 7.8, 10.1])

c, b, a = np.polyfit(x, y, 2)
text = f"quadratic fit: {a:.4f}"
for value, power in ((b, "x"), (c, "x^2")):
    text += f" {'-' if value < 0 else '+'} {abs(value):.4f}{power}"
print(text)
