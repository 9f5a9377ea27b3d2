x = [0, 1, 2, 3]
y = [1, 4, 4, 7]
mx, my = sum(x) / 4, sum(y) / 4
covariance = sum((a - mx) * (b - my) for a, b in zip(x, y)) / 3
slope = covariance / (sum((a - mx) ** 2 for a in x) / 4)
intercept = my - slope * mx
rss = sum((b - intercept - slope * a) ** 2 for a, b in zip(x, y))
print(f"beta0={intercept:.4f}, beta1={slope:.4f}")
print(f"R^2: {1 - rss / sum((b - my) ** 2 for b in y):.4f}")
