"""Work in the background gives way to a click, and to nothing longer."""

import math

import pytest

from rubricspace import foreground


class Clock:
    now = 100.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def waited(monkeypatch):
    """Gives way after some seconds, on a clock of its own, and says for how long."""
    monkeypatch.setattr(foreground, "time", clock := Clock())
    monkeypatch.setattr(foreground, "_finished", math.inf)

    def give_way(after=0):
        clock.sleep(after)
        start = clock.now
        foreground.give_way()
        return clock.now - start

    return give_way


def test_nothing_waits_where_no_page_is_drawn(waited):
    assert waited() == 0 and not foreground.is_idle(0)


def test_it_waits_for_a_page_and_then_briefly_for_the_browser(waited):
    with foreground.drawing():
        for_the_page = waited()
    assert 0 < waited() < for_the_page < 1
    assert waited(after=1) == 0 and foreground.is_idle(1)


def test_a_long_page_does_not_hold_it_up(waited):
    with foreground.drawing():
        assert waited(after=1) == 0 and not foreground.is_idle(0)
