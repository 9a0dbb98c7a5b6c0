import numpy as np


def bce_loss(y_true, y_prob, eps=1e-9):
    p = np.clip(y_prob, eps, 1 - eps)
    return float(-np.mean(y_true * np.log(p) + (1 - y_true) * np.log(1 - p)))
