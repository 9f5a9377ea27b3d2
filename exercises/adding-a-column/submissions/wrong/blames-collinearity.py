import numpy as np

x = np.array([2., 3., 5., 6., 8., 9., 11., 12.])
z = np.array([14., 71., 8., 33., 52., 5., 27., 60.])
y = np.array([48., 55., 52., 66., 64., 77., 73., 85.])


def scores(*columns):
    A = np.column_stack([np.ones_like(y), *columns])
    n, p = A.shape
    rss = np.sum((y - A @ np.linalg.lstsq(A, y, rcond=None)[0]) ** 2)
    tss = np.sum((y - y.mean()) ** 2)
    return 1 - rss / tss, 1 - (rss / (n - p)) / (tss / (n - 1))


small, large = scores(x), scores(x, z)
print("R^2 without z =", round(small[0], 4))
print("R^2 with z =", round(large[0], 4))
print("adjusted without z =", round(small[1], 4))
print("adjusted with z =", round(large[1], 4))
print("answer: B")
