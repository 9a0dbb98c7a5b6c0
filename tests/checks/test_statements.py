"""What a statement binds, and what counts as a stub."""

import ast

import pytest
from mlp_lab.checks.statements import is_stub, names_bound


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("def f():\n 'Doc.'\n raise NotImplementedError", True),
        ("def f(): ...", True),
        ("def f(): return 0", True),
        ("QUIZ: dict = {'q1': '', 'q2': ''}", True),
        ("QUIZ = {'q1': 'a', 'q2': ''}", False),
        ("def f(z):\n y = 1 / z\n raise NotImplementedError", False),
        ("def f(z): return z", False),
    ],
)
def test_a_stub_holds_no_work(code, expected):
    assert is_stub(ast.parse(code).body[0]) is expected


@pytest.mark.parametrize(
    ("code", "names"),
    [
        ("a, (b, *c) = d.e = f[g] = h", "a b c"),
        ("import a.b, c.d as e; from f import g; from h import *", "a e g"),
        ("def f(a):\n b = 1\nclass C:\n d = 1", "f C"),
        ("a = [(b := c) for c in d]", "a b"),
        ("for a in b:\n with c as d:\n  e += 1\n  del f", "a d e f"),
        ("try: pass\nexcept E as a: b = lambda c: c", "a b"),
    ],
)
def test_names_are_bound_in_the_statements_own_scope(code, names):
    assert names_bound(*ast.parse(code).body) == names.split()
