# Example group
import numpy as np
import matplotlib.pyplot as plt
from scipy.io import loadmat

data = loadmat("C:\\Users\\example\\Desktop\\uspsDigits.mat")
y = data["trainAns"].flatten()
y_test = data["testAns"].flatten()
X = data["trainDigits"].reshape(-1, len(y))
X_test = data["testDigits"].reshape(-1, len(y_test))

fig, (left, right) = plt.subplots(1, 2)
left.imshow(data["trainDigits"][:, :, 0])
plt.show()

U = [np.linalg.svd(X[:, y == i], full_matrices=False)[0] for i in range(10)]
for d in [5, 7, 9]:
    residuals = [np.linalg.norm(X_test - u[:, :d] @ u[:, :d].T @ X_test, axis=0) for u in U]
    predictions = np.argmin(residuals, axis=0)
    print(f"d = {d}: accuracy {100 * np.mean(predictions == y_test):.2f}%")
