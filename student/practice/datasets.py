"""The data of the experiments. X has one example in each row."""

import numpy as np
from sklearn.datasets import load_diabetes, load_iris, make_circles, make_moons
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

Data = tuple[np.ndarray, np.ndarray]


def split(X: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
    """Three quarters of X, the rest of X, and the same for y, with the classes kept in balance."""
    return train_test_split(X, y, test_size=0.25, random_state=42, stratify=y)


def circles() -> Data:
    return make_circles(n_samples=1200, factor=0.35, noise=0.06, random_state=42)


def xnor() -> Data:
    X = np.random.default_rng(42).uniform(-6, 6, size=(800, 2))
    return X, (X[:, 0] * X[:, 1] > 0).astype(int)


def moons(count: int, noise: float, seed: int) -> Data:
    X, y = make_moons(count, noise=noise, random_state=seed)
    return X, y.reshape(-1, 1)


def line() -> Data:
    X = np.linspace(-1, 2.5, 30).reshape(-1, 1)
    return X, 1.5 * X + 1 + np.random.default_rng(0).normal(0, 0.4, X.shape)


def standardised(train: np.ndarray, test: np.ndarray) -> Data:
    """The scaler learns from the training examples alone."""
    scaler = StandardScaler().fit(train)
    return scaler.transform(train), scaler.transform(test)


def iris() -> tuple[np.ndarray, ...]:
    """Petal lengths and widths, and one-hot species: X_train, X_test, Y_train, Y_test."""
    flowers, species = load_iris(return_X_y=True)
    parts = train_test_split(flowers[:, 2:], np.eye(3)[species], test_size=0.3, random_state=0)
    return *standardised(*parts[:2]), *parts[2:]


def diabetes() -> tuple[np.ndarray, ...]:
    """Ten measurements, and the progress of the disease: X_train, X_test, Y_train, Y_test."""
    patients, progress = load_diabetes(return_X_y=True)
    parts = train_test_split(patients, progress.reshape(-1, 1), test_size=0.3, random_state=0)
    return *standardised(*parts[:2]), *standardised(*parts[2:])
