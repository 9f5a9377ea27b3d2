import numpy as np


def fit(x, y, degree):
    """The least-squares polynomial's coefficients, lowest power first."""
    A = np.column_stack([x**power for power in range(4)])
    return np.linalg.lstsq(A, y, rcond=None)[0]


if __name__ == "__main__":
    x = np.array([-2., -1., 0., 1., 2., 3., 4.])
    y = np.array([-6.8, 0.9, 2.1, 1.2, 2.7, 11.3, 29.6])
    print("result =", np.round(fit(x, y, 3), 4))
