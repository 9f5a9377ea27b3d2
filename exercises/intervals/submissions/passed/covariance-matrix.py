import numpy as np


def t_quantile(share, df):
    """The value that Student's t with df degrees of freedom is below with this chance."""

    def area(angle, m):  # the integral of cos**m from 0 to angle
        if m < 2:
            return np.sin(angle) if m else angle
        return (np.cos(angle) ** (m - 1) * np.sin(angle) + (m - 1) * area(angle, m - 2)) / m

    angle, target = 0.0, (2 * share - 1) * area(np.pi / 2, df - 1)
    for _ in range(30):  # Newton's method
        angle += (target - area(angle, df - 1)) / np.cos(angle) ** (df - 1)
    return np.sqrt(df) * np.tan(angle)


x = np.array([1., 2., 4., 5., 7., 9., 10.])
y = np.array([3.2, 5.9, 6.4, 9.8, 10.1, 14.7, 14.2])
x_new = 8
slope, intercept = np.polyfit(x, y, 1)

A = np.column_stack([np.ones(7), x])
beta, (rss,), *_ = np.linalg.lstsq(A, y, rcond=None)
covariance = rss / 5 * np.linalg.inv(A.T @ A)
for label, row, noise in (("slope", [0, 1], 0), ("mean", [1, x_new], 0), ("new observation", [1, x_new], rss / 5)):
    half = -t_quantile(0.025, 5) * np.sqrt(row @ covariance @ row + noise)
    print(f"{label} = [{row @ beta - half:.4f}, {row @ beta + half:.4f}]")
