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

residuals = y - A @ beta
s = np.std(residuals, ddof=3)
errors = s * np.linalg.norm(np.linalg.pinv(A), axis=1)
r2 = 1 - residuals.var() / y.var()
print(f"s = {s:.4f}")
print(f"se = {errors.round(4)}")
print(f"t = {(beta / errors).round(4)}")
print(f"p = {(2 - 2 * t_cdf(abs(beta / errors), 5)).round(4)}")
print(f"F = {r2 / 2 / ((1 - r2) / 5):.4f}")
