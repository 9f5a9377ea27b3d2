import numpy as np

x = np.array([0., 1., 2., 3., 4., 6.])
y = np.array([10.3, 6.4, 4.9, 2.7, 2.2, 0.6])
a, b = 9.0, -0.3

J = np.column_stack([np.exp(b * x), a * x * np.exp(b * x)])
print("first step =", np.round(np.linalg.lstsq(J, y - a * np.exp(b * x), rcond=None)[0], 4))
b, log_a = np.polyfit(x, np.log(y), 1)
a = np.exp(log_a)
print("parameters =", np.round([a, b], 4))
print("RSS =", round(np.sum((y - a * np.exp(b * x)) ** 2), 4))
