import pandas as pd

points = pd.DataFrame({"x": [0, 1, 2, 3], "y": [1, 4, 4, 7]})

beta1 = points["x"].cov(points["y"]) / points["x"].var()
beta0 = points["y"].mean() - beta1 * points["x"].mean()
points["residual"] = points["y"] - (beta0 + beta1 * points["x"])
r2 = 1 - points["residual"].var() / points["y"].var()

print(f"beta0={round(beta0, 4)}, beta1={round(beta1, 4)}")
print(f"R^2: {round(r2, 4)}")
