import numpy as np

x = np.array([2., 3., 5., 7., 9.])
y = np.array([4., 5., 7., 10., 15.])
x_new = 8

slope = np.cov(x, y, ddof=0)[0, 1] / np.var(x)


def predict(hours):
    return y.mean() + slope * (hours - x.mean())


print("beta =", np.round([predict(0), slope], 4))
print("prediction =", round(predict(x_new), 2))
