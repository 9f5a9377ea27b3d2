from statistics import linear_regression

line = linear_regression([1, 2, 3, 4, 5], [2.1, 3.9, 6.2, 7.8, 10.1])
print("intercept={:.4f}, slope={:.4f}".format(line.intercept, line.slope))
