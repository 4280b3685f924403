"""The options in a bot's config.yml."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from rasa.engine.graph import ExecutionContext, SchemaNode
from rasa.shared.exceptions import InvalidConfigException

from sayagain.dialogue.state import EVERY_MOVE
from sayagain.errors import InputError
from sayagain.rasa.live_detector import LiveDetector
from sayagain.repair.field import Description, Fields, description_of
from sayagain.tracker.conventions import Conventions

ALTERNATIVES, DETECTOR, POLICY = "Alternatives", "RepetitionDetector", "RepairPolicy"
Options = TypeVar("Options", bound=Struct)


class DetectorOptions(Struct, frozen=True, forbid_unknown_fields=True):
    mode: Literal["act", "observe"] = "act"
    intent: Literal["always", "when_stuck", "never"] = "when_stuck"
    model: str | None = None
    speech_model: str | None = None
    window: Annotated[int, Meta(ge=1)] = 3
    gray: tuple[float, float] | None = None
    prior: float | None = None
    max_attempts: Annotated[int, Meta(ge=2)] = 3
    affirm_intents: frozenset[str] = frozenset({"affirm"})
    deny_intents: frozenset[str] = frozenset({"deny"})
    sensitive_slots: frozenset[str] = frozenset()
    open_slots: frozenset[str] = frozenset()
    slots: dict[str, Any] = {}

    def descriptions(self) -> dict[str, Description]:
        return {name: description_of(name, about) for name, about in self.slots.items()}

    def conventions(self, language: str) -> Conventions:
        return Conventions(
            language=language,
            affirm_intents=self.affirm_intents,
            deny_intents=self.deny_intents,
            sensitive_slots=self.sensitive_slots,
            open_slots=self.open_slots,
        )

    def detector(
        self, fields: Fields | None = None, moves: frozenset[str] = EVERY_MOVE
    ) -> LiveDetector:
        """Without `fields`, it knows only the slots that the options describe."""
        try:
            return LiveDetector(
                self.model,
                values=fields or self.slots,
                moves=moves,
                window=self.window,
                gray=self.gray,
                prior=self.prior,
                max_attempts=self.max_attempts,
            )
        except InputError as error:
            raise InvalidConfigException(f"sayagain.rasa.{DETECTOR}: {error}") from None


class PolicyOptions(Struct, frozen=True, forbid_unknown_fields=True):
    priority: int = 7
    on_escalate: str = "utter_repair_escalate"
    on_late_correction: str | None = None


class AlternativesOptions(Struct, frozen=True, forbid_unknown_fields=True):
    rivals: Annotated[int, Meta(ge=1, le=20)] = 6


def read_options(config: dict[str, Any], kind: type[Options], component: str) -> Options:
    try:
        return msgspec.convert(config, kind)
    except msgspec.ValidationError as error:
        known = ", ".join(kind.__struct_fields__)
        raise InvalidConfigException(
            f"sayagain.rasa.{component} in config.yml: {error}. Its options are: {known}."
        ) from None


def find_node(context: ExecutionContext, component: str) -> SchemaNode | None:
    """A component's place in the model's graph, which holds its options and its trained data."""
    nodes = context.graph_schema.nodes.values()
    return next((node for node in nodes if node.uses.__name__ == component), None)
