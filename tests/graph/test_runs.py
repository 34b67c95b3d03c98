from transit.network.runs import mark_of_both
from transit.network.tables import ALLOWED, BARRED, UNKNOWN


def test_of_two_wheelchair_marks_the_worse_holds():
    worst_first = BARRED, UNKNOWN, ALLOWED
    for at, worse in enumerate(worst_first):
        for other in worst_first[at:]:
            assert mark_of_both(worse, other) == mark_of_both(other, worse) == worse
