A = [[1, 4, 1], [2, 3, 1], [3, 2, 1]]
u = [2, 1, 3]
v = [3, 2, -2]

rows, rank = A, 0
for j in range(3):
    pivot = next((row for row in rows if row[j]), None)
    if pivot:
        rows = [[a * pivot[j] - b * row[j] for a, b in zip(row, pivot)] for row in rows]
        rank += 1
print("rank =", rank)
print("Au =", [sum(a * b for a, b in zip(row, u)) for row in A])
print("Av =", [sum(a * b for a, b in zip(row, v)) for row in A])
