title: Rank and collinearity
position: 3
chapter: Matrices
prompt: |
  The product $Av$ mixes the columns of $A$, with the entries of $v$ as the amounts. Columns
  are *collinear* when one of them is a mix of the others. That column brings nothing new,
  and the *rank* counts only the columns that do.

  Look at the starter's matrix. Its first two columns add up to five times the third, so

  $$A \begin{pmatrix} 1 \\ 1 \\ -5 \end{pmatrix} = 0$$

  and any multiple of that vector can be added to $v$ without changing $Av$. This is why
  collinear predictors ruin a regression: different coefficients give the same predictions,
  and no data can choose between them.

  **Task.** Print the rank of $A$ after `rank =`. Then print the two mixes $Au$ and $Av$
  after `Au =` and `Av =`, and compare them. All are whole numbers. Your script will also be
  run on matrices of other ranks.
data:
  A: [[1, 4, 1], [2, 3, 1], [3, 2, 1]]
  u: [2, 1, 3]
  v: [3, 2, -2]
starter: |
  import numpy as np

  A = np.array([[1, 4, 1], [2, 3, 1], [3, 2, 1]])
  u = np.array([2, 1, 3])
  v = np.array([3, 2, -2])

  # Print the rank of A, then Au and Av.
expected_stdout: |
  rank = 2
  Au = [ 9 10 11]
  Av = [ 9 10 11]
reference: {method: matrix, results: {k: rank(A), Au: A @ u, Av: A @ v}}
output: |
  rank = {{ k }}
  Au = {{ Au }}
  Av = {{ Av }}
hidden:
  cases:
    - {u: [4, -1, 2], v: [1, 5, 6]}
    - {A: [[2, 7, 1], [5, 3, 1], [4, 9, 1]], u: [1, 3, -4], v: [6, 2, 5]}
    - {A: [[2, 6, 4], [1, 3, 2], [3, 9, 6]], u: [5, 2, 1], v: [-3, 4, 2]}
    - {A: [[3, 1, 5], [2, 4, 10], [6, 1, 8]], u: [2, 7, 3], v: [1, -2, 4]}
  example: {A: [[1, 2, 3], [2, 4, 6], [4, 8, 12]], u: [3, 1, 1], v: [1, 2, 3]}
hints:
  - The shape of A will not tell you its rank. That depends on the numbers in it.
  - Search the manual of `np.linalg` for "rank". Row reduction by hand works too.
  - A matrix times a vector uses the same operator as a matrix times a matrix.
solution: |
  import numpy as np

  A = np.array([[1, 4, 1], [2, 3, 1], [3, 2, 1]])
  u = np.array([2, 1, 3])
  v = np.array([3, 2, -2])

  print("rank =", np.linalg.matrix_rank(A))
  print("Au =", A @ u)
  print("Av =", A @ v)
