import numpy as np

x = np.array([1., 2., 4., 5., 8.])
y = np.array([3., 4., 13., 8., 14.])

y_hat = np.polyval(np.polyfit(x, y, 1), x)
print(f"fitted = {y_hat.round(4)}\nresiduals = {(y - y_hat).round(4)}\nanswer: B")
