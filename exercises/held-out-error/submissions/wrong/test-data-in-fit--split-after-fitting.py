import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.2, 5.1, 6.4, 6.9, 8.3, 12.0])
x_test = np.array([0.5, 2.5, 4.5, 6.5])
y_test = np.array([2.4, 4.6, 9.1, 11.5])

all_x, all_y = np.concatenate([x, x_test]), np.concatenate([y, y_test])
for name, columns in (("line", 2), ("cubic", 4)):
    A = np.vander(all_x, columns)
    squares = (all_y - A @ np.linalg.lstsq(A, all_y, rcond=None)[0]) ** 2
    print(f"{name} train MSE = {squares[:6].mean():.4f}")
    print(f"{name} test MSE = {squares[6:].mean():.4f}")
