y = [1, 4, 4, 7]
mx, my = (len(y) - 1) / 2, sum(y) / len(y)
sxy = sum((i - mx) * (v - my) for i, v in enumerate(y))
sxx = sum((i - mx) ** 2 for i in range(len(y)))
syy = sum((v - my) ** 2 for v in y)
print(f"beta0={round(my - sxy / sxx * mx, 4)}, beta1={round(sxy / sxx, 4)}")
print(f"R^2: {round(sxy * sxy / sxx / syy, 4)}")
