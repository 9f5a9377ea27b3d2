import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.2, 5.1, 6.4, 6.9, 8.3, 12.0])
x_test = np.array([0.5, 2.5, 4.5, 6.5])
y_test = np.array([2.4, 4.6, 9.1, 11.5])

def errors(columns):
    A, B = np.vander(x, columns), np.vander(x_test, columns)
    beta = np.linalg.solve(A.T @ A, A.T @ y)
    return np.linalg.norm(y - A @ beta) ** 2 / 6, np.linalg.norm(y_test - B @ beta) ** 2 / 4


print("line train MSE = %.4f\nline test MSE = %.4f" % errors(2))
print("cubic train MSE = %.4f\ncubic test MSE = %.4f" % errors(4))
