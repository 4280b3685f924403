"""The last turns of a live call, read at a cost that does not grow with the tracker."""

from itertools import islice

from rasa.shared.core.constants import ACTION_TWO_STAGE_FALLBACK_NAME
from rasa.shared.core.events import Event, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from sayagain.tracker import record as stored
from sayagain.tracker.conventions import Conventions
from sayagain.tracker.reader import CALL_BOUNDARIES, CallReader

_MAX_EVENTS = 1_000


def read_recent(tracker: DialogueStateTracker, conventions: Conventions, turns: int) -> CallReader:
    """A reader that has followed at least the last `turns` caller turns and what came after.

    It reads raw events, because Rasa's applied events omit turns within a form and turns that
    fell back, which are the very ones that callers repeat.
    """
    events, first_index = _tail(tracker, turns)
    records = [event.as_dict() for event in events]
    set_later = {record["name"] for record in records if record["event"] == "slot"}
    held = {
        name: slot.value
        for name, slot in tracker.slots.items()
        if name not in set_later and slot.value != slot.initial_value
    }
    reader = CallReader(conventions, held, first_index)
    for record in records:
        reader.read(record)
    return reader


class SharedHistory:
    """Reads a tracker once for all the components that one message passes through."""

    def __init__(self, conventions: Conventions, turns: int) -> None:
        self._conventions, self._turns = conventions, turns
        self._latest: tuple[DialogueStateTracker, Event | None, CallReader] | None = None

    def read(self, tracker: DialogueStateTracker) -> CallReader:
        latest, newest = self._latest, tracker.events[-1] if tracker.events else None
        if latest and latest[0] is tracker and latest[1] is newest:
            return latest[2]
        reader = read_recent(tracker, self._conventions, self._turns)
        self._latest = tracker, newest, reader
        return reader

    def take(self, tracker: DialogueStateTracker) -> CallReader:
        """For the last component, after which nothing of the call is held."""
        reader = self.read(tracker)
        self._latest = None
        return reader


def is_left_alone(tracker: DialogueStateTracker) -> bool:
    """Whether a handover or Rasa's own fallback dialogue is running."""
    return tracker.is_paused() or tracker.active_loop_name == ACTION_TWO_STAGE_FALLBACK_NAME


def is_injected(event: UserUttered) -> bool:
    return bool(event.parse_data.get(stored.KEY, {}).get("injected"))


def _tail(tracker: DialogueStateTracker, turns: int) -> tuple[list[Event], int]:
    """The events from one turn before those wanted, and that turn's number in the call."""
    events: list[Event] = []
    heard: set[object] = set()
    total = None
    for event in islice(reversed(tracker.events), _MAX_EVENTS):
        if event.type_name in CALL_BOUNDARIES or (total and len(heard) > turns):
            break
        if len(heard) <= turns:
            events.append(event)
        # Rasa's events are abstract classes, for which isinstance is slow.
        if event.type_name == "user" and not is_injected(event):
            heard.add(event.message_id or id(event))
            # Stored turns know their number. Button turns after them have to be counted.
            if total is None and stored.KEY in event.parse_data:
                total = event.parse_data[stored.KEY].get("turn", 0) + len(heard)
    return events[::-1], (total or len(heard)) - min(len(heard), turns + 1)
