import pickle

import pytest

from verify.kernel.terms import ONE, variable

x = variable("x")


def test_a_term_cannot_be_changed():
    with pytest.raises(AttributeError, match="immutable"):
        (x + 1).args = (x, x)
    assert (x + 1).args == (x, ONE)


def test_a_relation_is_neither_true_nor_false_in_python():
    with pytest.raises(TypeError, match="no truth value"):
        bool(x < x + 1)


def test_a_term_comes_back_from_a_pickle_as_the_same_object():
    assert pickle.loads(pickle.dumps(x / x)) is x / x
