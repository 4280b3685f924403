"""The options in a bot's config.yml."""

from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta, Struct
from rasa.engine.graph import ExecutionContext, SchemaNode
from rasa.shared.exceptions import InvalidConfigException

from sayagain.errors import InputError
from sayagain.rasa.live_detector import LiveDetector
from sayagain.tracker.conventions import Conventions

DETECTOR = "RepetitionDetector"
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

    def conventions(self, language: str) -> Conventions:
        return Conventions(
            language=language,
            deny_intents=self.deny_intents,
            sensitive_slots=self.sensitive_slots,
            open_slots=self.open_slots,
        )

    def detector(self, values: dict[str, list[str]] | None = None) -> LiveDetector:
        try:
            return LiveDetector(
                self.model,
                values=values,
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
