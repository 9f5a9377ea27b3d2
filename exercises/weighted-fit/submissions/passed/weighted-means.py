import numpy as np

x = np.array([1., 2., 3., 4., 5., 6.])
y = np.array([2.9, 5.2, 6.8, 10.1, 9.7, 15.8])
sigma = np.array([0.2, 0.3, 0.2, 0.8, 1.1, 1.5])
A = np.column_stack([np.ones_like(x), x])

def mean(values):
    return np.average(values, weights=sigma**-2)


slope = mean((x - mean(x)) * (y - mean(y))) / mean((x - mean(x)) ** 2)
intercept = mean(y) - slope * mean(x)
print("beta = [%.4f, %.4f]" % (intercept, slope))
print("chi-squared = %.4f" % sum(((y - intercept - slope * x) / sigma) ** 2))
