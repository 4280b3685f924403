"""The tracker store of a bot inside this process."""

from rasa.core.tracker_store import InMemoryTrackerStore
from rasa.shared.core.domain import Domain
from rasa.shared.core.trackers import DialogueStateTracker


class MemoryStore(InMemoryTrackerStore):
    """Remembers the last full tracker that it rebuilt, since `Bot` reads each one twice.

    Rasa itself goes through `retrieve`, so it still works on a copy that has been through JSON.
    """

    def __init__(self) -> None:
        super().__init__(Domain.empty())
        self._last: tuple[str | None, DialogueStateTracker | None] = None, None

    async def retrieve_full_tracker(self, sender_id: str) -> DialogueStateTracker | None:
        if (saved := self.store.get(sender_id)) is not self._last[0]:
            self._last = saved, await super().retrieve_full_tracker(sender_id)
        return self._last[1]
