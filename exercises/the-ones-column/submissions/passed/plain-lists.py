x = [1, 2, 4, 5, 8]
y = [3, 4, 13, 8, 14]
answer = "B"

mx, my = sum(x) / 5, sum(y) / 5
slope = sum((a - mx) * b for a, b in zip(x, y)) / sum((a - mx) ** 2 for a in x)
line = [my + slope * (a - mx) for a in x]
print("fitted =", [round(value, 4) for value in line])
print("residuals =", [round(b - value, 4) for b, value in zip(y, line)])
print("answer:", answer)
