import matplotlib.pyplot as plt
import numpy as np

x = np.array([0., 1., 2., 3.])
y = np.array([1., 4., 4., 7.])

slope, intercept = np.polyfit(x, y, 1)
fitted = intercept + slope * x

plt.scatter(x, y, label="data")
plt.plot(x, fitted, color="tab:red", label="least squares")
plt.vlines(x, y, fitted, color="grey", linestyle=":")
plt.xlabel("x")
plt.ylabel("y")
plt.legend()
plt.savefig("C:/Users/mei/Desktop/fit.png")
plt.show()

r2 = 1 - np.sum((y - fitted) ** 2) / np.sum((y - y.mean()) ** 2)
print(f"beta0={round(intercept, 4)}, beta1={round(slope, 4)}")
print(f"R^2: {round(r2, 4)}")
