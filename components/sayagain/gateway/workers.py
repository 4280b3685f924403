"""Ears in processes of their own, because a recogniser holds the interpreter lock as it works."""

import asyncio
import multiprocessing
import os
import signal
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from multiprocessing.synchronize import Barrier

from sayagain.gateway.context import Context
from sayagain.gateway.ear import Ear, Heard, Models
from sayagain.speech.spectra import Floats

_SPAWN = multiprocessing.get_context("spawn")
_all_ready: Barrier


class Workers:
    def __init__(self, models: Models, count: int) -> None:
        self._models = models
        self._count = count

    async def start(self) -> None:
        """Returns once every worker is warm. Raises InputError if a model cannot be loaded."""
        ready = _SPAWN.Barrier(self._count)
        self._pool = ProcessPoolExecutor(self._count, _SPAWN, _enrol, (ready,))
        started = [self._pool.submit(_warm_up, self._models) for _ in range(self._count)]
        await asyncio.gather(*map(asyncio.wrap_future, started))

    async def hear(self, samples: Floats, context: Context) -> Heard:
        """If a worker dies, the turn is tried once more on fresh ones."""
        pool = self._pool
        try:
            return await self._submit(samples, context)
        except BrokenProcessPool:
            if pool is self._pool:
                await self.start()
            return await self._submit(samples, context)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _submit(self, samples: Floats, context: Context) -> "asyncio.Future[Heard]":
        return asyncio.wrap_future(self._pool.submit(_hear, self._models, samples, context))


def _enrol(ready: Barrier) -> None:
    global _all_ready
    _all_ready = ready
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


@cache
def _ear(models: Models) -> Ear:
    return Ear(models)


def _warm_up(models: Models) -> None:
    try:
        _ear(models).warm_up()
    finally:
        # Waiting here makes each worker take exactly one of these jobs.
        _all_ready.wait()


def _hear(models: Models, samples: Floats, context: Context) -> Heard:
    return _ear(models).hear(samples, context)
