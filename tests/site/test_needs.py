"""What an exercise's box takes from earlier cells."""

from tools.web.needs import free_names, providing, statements

EARLIER = """
%matplotlib inline
import numpy as np
from scipy import stats
Q = "replaced"
k = 2
Q = np.zeros((k, k))
for i in range(k):
    Q[i, i] = 1
print(stats.norm(), Q)
"""


def test_it_gets_the_last_definition_with_what_that_needs_and_nothing_else():
    needed = free_names(statements("x = 3\nanswer = x * Q.sum()"))
    code = providing(needed, statements(EARLIER))
    exec(code, names := {})
    assert names["Q"].tolist() == [[1, 0], [0, 1]]
    assert not any(word in code for word in ("replaced", "stats", "matplotlib"))
