"""Rasa's training cache, of which one kind of entry goes stale when the pipeline grows."""

import os
import shutil
from pathlib import Path


def drop_misplaced_classifiers(bot: Path) -> None:
    """Makes Rasa train any LogisticRegressionClassifier afresh.

    That classifier's file is named after its place in the pipeline. Once it has moved, Rasa would
    pack the cached file into a model that cannot find it.
    """
    cache = bot / os.environ.get("RASA_CACHE_DIRECTORY", ".rasa/cache")
    for file in list(cache.glob("*/train_LogisticRegressionClassifier*")):
        shutil.rmtree(file.parent)
