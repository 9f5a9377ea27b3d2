from fractions import Fraction as F

x = [F(0), F(1), F(2), F(3)]
y = [F("1"), F("4"), F("4"), F("7")]
mx, my = sum(x) / 4, sum(y) / 4
sxy = sum((a - mx) * (b - my) for a, b in zip(x, y))
sxx, syy = sum((a - mx) ** 2 for a in x), sum((b - my) ** 2 for b in y)
print(f"beta0={round(float(my - sxy / sxx * mx), 4)}, beta1={round(float(sxy / sxx), 4)}")
print(f"R^2: {round(float(sxy**2 / sxx / syy), 4)}")
