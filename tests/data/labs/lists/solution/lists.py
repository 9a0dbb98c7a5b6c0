"""Two exercises on lists, with no floats."""


def position_of(words, word):
    """Return the index of the first `word` in `words`, or their number if there is none."""
    # BEGIN SOLUTION
    for index in range(len(words)):
        if words[index] == word:
            return index
    return len(words)
    # END SOLUTION


def longest_first(words):
    """Return a list of the words, from the longest to the shortest."""
    # BEGIN SOLUTION
    ordered = []
    for word in words:
        place = 0
        while place < len(ordered) and len(ordered[place]) > len(word):
            place += 1
        ordered.insert(place, word)
    return ordered
    # END SOLUTION
