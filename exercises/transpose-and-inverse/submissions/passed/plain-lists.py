A = [[1, 2], [3, 5], [4, 9]]
M = [[4, 7], [2, 6]]
det = M[0][0] * M[1][1] - M[0][1] * M[1][0]
adjugate = [[M[1][1], -M[0][1]], [-M[1][0], M[0][0]]]
print("transpose =", [list(column) for column in zip(*A)])
print("determinant =", det)
print("inverse =", [[round(entry / det, 4) for entry in row] for row in adjugate])
