from base import NaiveMLP


def train(self, X, y, epochs=10, verbose=True):
    for epoch in range(epochs):
        before = self.loss(X, y)
        kept = {}
        for tag in self._all_param_tags():
            old, best = self._get_param(tag), before
            for move in (-self.step, self.step):
                self._set_param(tag, old + move)
                trial = self.loss(X, y)
                if trial < best:
                    best, kept[tag] = trial, old + move
            self._set_param(tag, old)
        for tag, value in kept.items():
            self._set_param(tag, value)
        after = self.loss(X, y)
        if verbose:
            print(f"epoch {epoch + 1}: {after:.5f}")
        if abs(after - before) < 1e-12:
            break

NaiveMLP.train = train
