import numpy as np


def t_cdf(t, df):
    """The chance that Student's t with df degrees of freedom is below t."""

    def area(angle, m):  # the integral of cos**m from 0 to angle
        if m < 2:
            return np.sin(angle) if m else angle
        return (np.cos(angle) ** (m - 1) * np.sin(angle) + (m - 1) * area(angle, m - 2)) / m

    return 0.5 + area(np.arctan(t / np.sqrt(df)), df - 1) / area(np.pi / 2, df - 1) / 2


x1 = np.array([1., 2., 3., 4., 5., 6., 7., 8.])
x2 = np.array([5., 2., 7., 3., 8., 1., 6., 4.])
y = np.array([4.1, 7.9, 3.8, 9.6, 7.2, 10.4, 11.9, 9.8])
A = np.column_stack([np.ones_like(y), x1, x2])
beta = np.linalg.solve(A.T @ A, A.T @ y)

n, k = A.shape
df = n - k
rss = np.sum((y - A @ beta) ** 2)
tss = np.sum((y - y.mean()) ** 2)
variance = rss / df
se = np.sqrt(variance * np.diag(np.linalg.inv(A.T @ A)))
t = beta / se
p = 2 * t_cdf(-np.abs(t), df)
print("s =", round(np.sqrt(variance), 4))
print("se =", np.round(se, 4))
print("t =", np.round(t, 4))
print("p =", np.round(p, 4))
print("F =", round((tss - rss) / rss, 4))
