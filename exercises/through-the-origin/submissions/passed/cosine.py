from math import hypot

load = [1, 2, 4, 5, 7, 8]
stretch = [3.4, 4.1, 9.6, 10.2, 16.3, 15.9]
cosine = sum(a * b for a, b in zip(load, stretch)) / hypot(*load) / hypot(*stretch)
k = cosine * hypot(*stretch) / hypot(*load)
print("slope =", round(k, 4))
print("sum of residuals =", round(sum(b - k * a for a, b in zip(load, stretch)), 4))
print("R^2 =", round(cosine**2, 4))
