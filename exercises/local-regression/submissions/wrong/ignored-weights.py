import numpy as np


def predict(x, y, x0, tau):
    """The value at x0 of the line that is fitted around x0."""
    w = np.exp(-((x - x0) ** 2) / (2 * tau**2))
    A = np.column_stack([np.ones_like(x), x])
    beta = np.linalg.solve(A.T @ A, A.T @ y)
    return beta[0] + beta[1] * x0


if __name__ == "__main__":
    x = np.array([0., 1., 2., 3., 4., 5., 6., 7.])
    y = np.array([0.3, 2.4, 4.1, 4.4, 3.6, 1.9, 1.1, 1.6])
    print("result =", round(predict(x, y, 2.5, 1.5), 4))
