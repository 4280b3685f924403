"""Caches whose keys are callers' words. All are emptied when such words turn out to be secret."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeVar, cast
from weakref import WeakSet

Function = TypeVar("Function", bound=Callable[..., Any])

_caches: "WeakSet[Any]" = WeakSet()


def word_cache(size: int) -> Callable[[Function], Function]:
    def cached(function: Function) -> Function:
        _caches.add(remembering := lru_cache(maxsize=size)(function))
        return cast(Function, remembering)

    return cached


def forget_words() -> None:
    for cache in list(_caches):
        cache.cache_clear()
