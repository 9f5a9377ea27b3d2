import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.2, 5.1, 6.4, 6.9, 8.3, 12.0])
x_test = np.array([0.5, 2.5, 4.5, 6.5])
y_test = np.array([2.4, 4.6, 9.1, 11.5])

from numpy.polynomial import Polynomial

models = {"line": Polynomial.fit(x, y, 1), "cubic": Polynomial.fit(x, y, 3)}
parts = {"train": list(zip(x, y)), "test": list(zip(x_test, y_test))}
for name, model in models.items():
    for part, points in parts.items():
        mse = sum((b - model(a)) ** 2 for a, b in points) / len(points)
        print(f"{name} {part} MSE = {mse:.4f}")
