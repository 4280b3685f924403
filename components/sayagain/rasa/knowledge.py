"""What sayagain's parts know about the bot in which they run."""

from dataclasses import dataclass

from rasa.engine.graph import ExecutionContext
from rasa.engine.storage.storage import ModelStorage

from sayagain.logs.conventions import Conventions
from sayagain.rasa.settings import DETECTOR, DetectorOptions, find_node, read_options
from sayagain.rasa.vocabulary import Vocabulary


@dataclass(frozen=True)
class Knowledge:
    """The detector's options and vocabulary, which the policy and `Alternatives` share."""

    options: DetectorOptions
    vocabulary: Vocabulary
    conventions: Conventions

    @classmethod
    def load(cls, storage: ModelStorage, context: ExecutionContext) -> "Knowledge | None":
        """None unless the model is a trained one that has the detector."""
        node = find_node(context, DETECTOR)
        if node is None or node.resource is None:
            return None
        options = read_options(node.config, DetectorOptions, DETECTOR)
        vocabulary = Vocabulary.load(storage, node.resource)
        return cls(options, vocabulary, options.conventions(vocabulary.language))
