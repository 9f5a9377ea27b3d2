A = [[1, 9, 7], [8, 1, 2]]
B = [[3, 2, 1, 5], [5, 4, 7, 3], [6, 9, 6, 8]]
C = [[2, 5], [1, 3]]
D = [[4, 1], [7, 6]]


def product(left, right):
    return [[sum(a * b for a, b in zip(row, column)) for column in zip(*right)] for row in left]


print("AB =", product(A, B))
print("C + D =", [[c + d for c, d in zip(*rows)] for rows in zip(C, D)])
print("CD =", product(C, D))
