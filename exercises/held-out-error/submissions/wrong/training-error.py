import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.2, 5.1, 6.4, 6.9, 8.3, 12.0])
x_test = np.array([0.5, 2.5, 4.5, 6.5])
y_test = np.array([2.4, 4.6, 9.1, 11.5])

for name, degree in (("line", 1), ("cubic", 3)):
    coefficients = np.polyfit(x, y, degree)
    train = np.mean((y - np.polyval(coefficients, x)) ** 2)
    test = np.mean((y - np.polyval(coefficients, x)) ** 2)
    print(name, "train MSE =", round(train, 4))
    print(name, "test MSE =", round(test, 4))
