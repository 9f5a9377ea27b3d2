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

n = len(x)
s = np.sqrt(np.sum((y - intercept - slope * x) ** 2) / (n - 2))
sxx = np.sum((x - x.mean()) ** 2)
h = 1 / n + (x_new - x.mean()) ** 2 / sxx
reach = t_quantile(0.975, n - 2) * np.array([-1, 1])
estimate = intercept + slope * x_new
print("slope =", np.round(slope + reach * s / np.sqrt(sxx), 4))
print("mean =", np.round(estimate + reach * s * np.sqrt(h), 4))
print("new observation =", np.round(estimate + reach * s * np.sqrt(h), 4))
