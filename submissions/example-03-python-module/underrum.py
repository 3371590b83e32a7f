# Exempelgrupp 3: underrumsmetoden
import numpy as np


def train(A, labels, d):
    baser = {}
    for siffra in np.unique(labels):
        U, S, Vt = np.linalg.svd(A[:, labels == siffra], full_matrices=False)
        baser[siffra] = U[:, :d]
    return baser


def classify(baser, B):
    siffror = list(baser)
    residualer = [np.linalg.norm(B - U @ (U.T @ B), axis=0) for U in baser.values()]
    return np.array(siffror)[np.argmin(residualer, axis=0)]
