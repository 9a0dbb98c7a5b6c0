from hypothesis import given
from hypothesis import strategies as st
from lists import longest_first, position_of

from mlp_lab import agrees

words = st.sampled_from(["a", "of", "the", "unit", "layer", "neuron"])


@agrees(position_of, public=2, draws=30)
@given(words=st.lists(words, min_size=2, max_size=6), word=words)
def first_position(words, word):
    """The result is the first position of the word, or else the length."""
    return position_of(list(words), word)


@agrees(position_of, examples=[{"words": [], "word": "a"}])
def no_words(words, word):
    """With no words, the result is 0."""
    return position_of(words, word)


@agrees(longest_first, public=2, draws=30)
@given(words=st.lists(words, min_size=3, max_size=6, unique=True))
def by_length(words):
    """The longest word comes first."""
    return longest_first(list(words))
