# Example group 5, translated line by line from MATLAB
import numpy as np


def train(A, labels, d):
    return [np.linalg.svd(A[:, labels == i])[0][:, 1:d + 1] for i in range(10)]


def classify(bases, b):
    r = [np.linalg.norm(b - U @ (U.T @ b)) for U in bases]
    return np.argmin(r)
