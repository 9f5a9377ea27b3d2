from fractions import Fraction

x = [4, 4.5, 5, 5.5, 6, 6.5, 7]
y = [33, 42, 45, 51, 53, 61, 62]
exact = [Fraction(value) for value in x]
n, s, ss = len(exact), sum(exact), sum(v * v for v in exact)
det = n * ss - s * s
inverse = [[ss / det, -s / det], [-s / det, n / det]]
moment = [sum(y), sum(a * b for a, b in zip(exact, y))]
print("inverse =", [[round(float(v), 4) for v in row] for row in inverse])
print("beta =", [round(float(a * moment[0] + b * moment[1]), 4) for a, b in inverse])
