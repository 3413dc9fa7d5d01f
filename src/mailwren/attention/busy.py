"""Is the owner at their mail, busy with something else, or away? A dynamic network follows their activity.

Someone who leaves their mail alone at an hour when they usually tend it is probably busy, and at another hour away.
The tables are set by judgement, as no mailbox says when its owner was busy.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

from mailwren.attention.history import DAY, HOUR, WEEK
from mailwren.bayes import DynamicNetwork, Node, previous

STATES = ("free", "busy", "away")
_SLICE = 15 * 60
_SLICES = 16
_WEEKS = 4
_USUAL_DAYS = 5
MEMORY_SECONDS = _WEEKS * WEEK + DAY

NETWORK = DynamicNetwork(
    [
        Node("Hour", ("usual", "unusual")),
        Node(
            "Owner",
            STATES,
            ("Hour", previous("Owner")),
            [
                [[0.82, 0.16, 0.02], [0.12, 0.85, 0.03], [0.12, 0.08, 0.80]],
                [[0.72, 0.06, 0.22], [0.06, 0.64, 0.30], [0.02, 0.01, 0.97]],
            ],
        ),
        Node("Activity", ("some", "none"), ("Owner",), [[0.45, 0.55], [0.03, 0.97], [0.002, 0.998]]),
    ]
)


def owner_state(activity: Sequence[float], now: float) -> dict[str, float]:
    """The chance of each state. `activity` has the times, in order, at which the owner wrote or read mail.

    >>> state = owner_state([9_000, 9_900], now=10_000)
    >>> max(state, key=state.get)
    'free'
    """
    belief = NETWORK.filter()
    for back in reversed(range(_SLICES)):
        end = now - back * _SLICE
        if back % 4 == 3:
            usual = _is_usual(activity, end + _SLICE)
        active = bisect_right(activity, end) > bisect_right(activity, end - _SLICE)
        belief.step({"Hour": "usual" if usual else "unusual", "Activity": "some" if active else "none"})
    return belief.posterior("Owner")


def _is_usual(activity: Sequence[float], moment: float) -> bool:
    """Whether the owner often tends their mail at this time of day, and has lately done so on this day of the week."""

    def near(then: float, reach: float) -> bool:
        return bisect_right(activity, then + reach) > bisect_left(activity, then - reach)

    days = sum(near(moment - day * DAY, HOUR) for day in range(1, 7 * _WEEKS + 1))
    return days >= _USUAL_DAYS and any(near(moment - week * WEEK, 6 * HOUR) for week in range(1, _WEEKS + 1))
