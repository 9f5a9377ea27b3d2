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

def left_over(target, columns):
    return np.linalg.lstsq(columns, target, rcond=None)[1][0]


spare = len(y) - len(beta)
s2 = left_over(y, A) / spare
table = {"se": [], "t": [], "p": []}
for j, b in enumerate(beta):
    se = (s2 / left_over(A[:, j], np.delete(A, j, axis=1))) ** 0.5
    table["se"].append(se)
    table["t"].append(b / se)
    table["p"].append(1 - abs(t_cdf(b / se, spare) - t_cdf(-b / se, spare)))
print("s =", round(s2**0.5, 4))
for label, row in table.items():
    print(label, "=", [round(float(value), 4) for value in row])
print("F =", round((left_over(y, A[:, :1]) - left_over(y, A)) / 2 / s2, 4))
