import numpy as np

x = np.array([1., 2., 3.])
y = np.array([3., 5., 8.])

(sxx, sxy), _ = np.cov(x, y) * (len(x) - 1)
results = {"Sxx": sxx, "Sxy": sxy, "slope": sxy / sxx, "intercept": np.mean(y - sxy / sxx * x)}
for label, value in results.items():
    print(label, "=", round(value, 4))
