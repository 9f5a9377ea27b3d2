import numpy as np

x = np.array([1., 2., 4., 5., 7., 9., 10.])
y = np.array([3.2, 5.9, 6.4, 9.8, 10.1, 14.7, 14.2])
x_new = 8
T_STAR = 2.570581836  # for five degrees of freedom


def around(centre, variance):
    return [round(float(centre + side * T_STAR * variance**0.5), 4) for side in (-1, 1)]


(m, c), cov = np.polyfit(x - x_new, y, 1, cov=True)
s2 = np.var(y - m * x, ddof=2)
print("slope =", around(m, cov[0, 0]))
print("mean =", around(c, cov[1, 1]))
print("new observation =", around(c, cov[1, 1] + s2))
