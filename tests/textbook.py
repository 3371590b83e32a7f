"""The methods and mistakes written the plain, slow way, with nothing from the product."""

import numpy as np


def subspace_residuals(train, labels, test, dim, basis=None, order=2):
    residuals = []
    for label in np.unique(labels):
        matrix = train[:, labels == label].astype(float)
        vectors = basis(matrix) if basis else np.linalg.svd(matrix, full_matrices=False)[0][:, :dim]
        solution = np.linalg.lstsq(vectors, test)[0]
        residuals.append(np.linalg.norm(test - vectors @ solution, ord=order, axis=0))
    return np.array(residuals)


def subspace(train, labels, test, dim, **options):
    return np.unique(labels)[subspace_residuals(train, labels, test, dim, **options).argmin(axis=0)]


def centroid(train, labels, test, centre=np.mean, order=2):
    classes = np.unique(labels)
    means = [centre(train[:, labels == label], axis=1)[:, None] for label in classes]
    return classes[np.argmin([np.linalg.norm(test - m, order, axis=0) for m in means], axis=0)]


def nearest(train, labels, test, order=2):
    return labels[[np.linalg.norm(train.T - sample, order, axis=1).argmin() for sample in test.T]]


def parts(problem):
    return problem.train, problem.train_labels, problem.test
