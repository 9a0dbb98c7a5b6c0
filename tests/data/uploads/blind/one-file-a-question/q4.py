from base import NaiveMLP


def _all_param_tags(self):
    for l, W in enumerate(self.W):
        for j in range(W.shape[1]):
            yield ("b", l, j)
            for i in range(W.shape[0]):
                yield ("W", l, i, j)

NaiveMLP._all_param_tags = _all_param_tags


def _get_param(self, tag):
    arrays = self.W if tag[0] == "W" else self.b
    return arrays[tag[1]][tuple(tag[2:])]

NaiveMLP._get_param = _get_param


def _set_param(self, tag, val):
    arrays = self.W if tag[0] == "W" else self.b
    arrays[tag[1]][tuple(tag[2:])] = val

NaiveMLP._set_param = _set_param
