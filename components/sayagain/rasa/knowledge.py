"""What sayagain's parts know about the bot in which they run."""

from dataclasses import dataclass
from weakref import WeakValueDictionary

from rasa.engine.graph import ExecutionContext
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.domain import Domain

from sayagain.detector import turns_remembered
from sayagain.rasa.history import SharedHistory
from sayagain.rasa.settings import DETECTOR, DetectorOptions, find_node, read_options
from sayagain.rasa.vocabulary import Vocabulary
from sayagain.tracker.conventions import Conventions


@dataclass(frozen=True)
class Knowledge:
    """The detector's options and what it learned, which the policy and `Alternatives` share."""

    options: DetectorOptions
    vocabulary: Vocabulary
    conventions: Conventions
    domain: Domain
    history: SharedHistory


_by_model: "WeakValueDictionary[str, Knowledge]" = WeakValueDictionary()


def load_knowledge(storage: ModelStorage, context: ExecutionContext) -> Knowledge | None:
    """None unless the model is a trained one that has the detector."""
    node = find_node(context, DETECTOR)
    if node is None or node.resource is None:
        return None
    if (knowledge := _by_model.get(context.model_id)) is None:
        options = read_options(node.config, DetectorOptions, DETECTOR)
        vocabulary = Vocabulary.load(storage, node.resource)
        conventions = options.conventions(vocabulary.language)
        history = SharedHistory(conventions, turns_remembered(options.window, options.max_attempts))
        knowledge = Knowledge(options, vocabulary, conventions, _trained_domain(storage), history)
        _by_model[context.model_id] = knowledge
    return knowledge


def _trained_domain(storage: ModelStorage) -> Domain:
    """The model's domain. A component that asked Rasa for it would break `rasa train nlu`."""
    try:
        with storage.read_from(Resource("domain_provider")) as folder:
            return Domain.from_path(folder)
    except ValueError:  # A model of the NLU alone.
        return Domain.empty()
