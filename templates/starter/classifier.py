"""Fill in the two functions, then run: grader check classifier.py"""


def train(A, labels, d):
    """Return a model, in any form that classify understands.

    A has one training sample in each column, and labels has the class of each.
    d is the dimension of the subspaces. The other methods need not use it.
    """
    raise NotImplementedError("train is not written yet")


def classify(model, B):
    """Return one label for each column of B."""
    raise NotImplementedError("classify is not written yet")
