import numpy as np

x = np.array([0., 1., 2., 3., 4., 6.])
y = np.array([10.3, 6.4, 4.9, 2.7, 2.2, 0.6])
a, b = 9.0, -0.3

for count in range(2):
    growth = np.exp(b * x)
    J = np.column_stack([growth, a * x * growth])
    step = np.linalg.lstsq(J, y - a * growth, rcond=None)[0]
    if count == 0:
        print("first step =", np.round(step, 4))
    a, b = a + step[0], b + step[1]
    if np.linalg.norm(step) < 1e-10:
        break
print("parameters =", np.round([a, b], 4))
print("RSS =", round(np.sum((y - a * np.exp(b * x)) ** 2), 4))
