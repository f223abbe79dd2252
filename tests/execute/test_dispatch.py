"""Whichever shard ends first, a run stores the same games before a fault, and reports the same fault."""

import itertools
import threading

import pytest

import spiaggia
from folders import wait_until
from spiaggia.execute import threads
from spiaggia.execute.dispatch import dispatch


class Crew:
    """Ends its shards in a set order, some at a time. A task, its future and its shard are all one number."""

    def __init__(self, order, together, faults, most=99):
        self.order, self.together, self.faults, self.most = order, together, faults, most
        self.begun, self.dropped = [], []

    def capacity(self):
        return self.most

    def submit(self, task):
        self.begun.append(task)
        return task

    def wait(self, futures):
        return [number for number in self.order if number in futures][: self.together]

    def fetch(self, future):
        if future in self.faults:
            raise self.faults[future]
        return future

    def drop(self, future):
        self.dropped.append(future)


@pytest.mark.parametrize("together", [1, 2, 5])
def test_the_earliest_fault_is_raised_and_the_shards_before_it_are_saved(together):
    for order in itertools.permutations(range(5)):
        crew, saved = Crew(order, together, {n: spiaggia.BotError(f"shard {n}") for n in (2, 4)}), []
        with pytest.raises(spiaggia.BotError, match="shard 2"):
            dispatch(crew, range(5), saved.append)
        assert sorted(saved) in ([0, 1], [0, 1, 3])
        assert sorted(crew.dropped) == [0, 1, 2, 3, 4]


def test_no_shard_begins_after_a_fault():
    crew, saved = Crew([2, 1, 0], 1, {2: spiaggia.BotError("fault")}, most=3), []
    with pytest.raises(spiaggia.BotError):
        dispatch(crew, itertools.count(), saved.append)
    assert crew.begun == [0, 1, 2] and saved == [1, 0]


def test_a_broken_cluster_is_not_waited_for():
    crew, saved = Crew([2, 1, 0], 1, {2: OSError("gone")}), []
    with pytest.raises(OSError, match="gone"):
        dispatch(crew, range(3), saved.append)
    assert not saved and sorted(crew.dropped) == [0, 1, 2]


def test_threads_wait_for_an_earlier_shard_when_a_later_one_fails(monkeypatch):
    failed, saved = threading.Event(), []

    def play_bundle(bundle, check):
        [task] = bundle
        if task == 2:
            failed.set()
        wait_until(failed.is_set if task != 1 else lambda: saved)
        if task:
            raise spiaggia.BotError(f"shard {task}")
        return [task]

    monkeypatch.setattr(threads, "bundles", lambda tasks, threads: ([task] for task in tasks))
    monkeypatch.setattr(threads, "play_bundle", play_bundle)
    with pytest.raises(spiaggia.BotError, match="shard 1"):
        threads.on_threads(3, range(3), saved.append)
    assert saved == [0]
