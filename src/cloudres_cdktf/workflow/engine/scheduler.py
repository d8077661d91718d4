"""Running one job per stack, in dependency order and side by side.

Jobs run in threads. Their events and questions are handled in the caller's thread, one at a time, so
a prompt is never written over.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from queue import Empty, SimpleQueue
from typing import TypeVar

from cloudres_cdktf.terraform import Interruption
from cloudres_cdktf.workflow.model.results import Event, Progress, StackResult

T = TypeVar("T")

_STOPPING = "Stopping. Waiting for Terraform to finish what it has begun and save its state."


class Scheduler:
    def __init__(self, interruption: Interruption, on_event: Callable[[Event], None]) -> None:
        self._interruption = interruption
        self._on_event = on_event
        self._calls: SimpleQueue[Callable[[], object]] = SimpleQueue()
        self._asking = self._calling = False
        self._failure: BaseException | None = None

    def emit(self, event: Event) -> None:
        if self._calling:
            self._calls.put(partial(self._on_event, event))
        else:
            self._on_event(event)

    def ask(self, question: Callable[[], bool]) -> bool:
        """From a job: have the caller's thread answer. Once interrupted, the answer is no."""
        answer: Future[bool] = Future()

        def put_question() -> None:
            granted = False
            try:
                self._asking = True
                granted = not self._interruption.requested and question()
                self._asking = False
            except KeyboardInterrupt:
                self._interruption.request()
            finally:
                self._asking = False
                answer.set_result(granted)

        self._calls.put(put_question)
        return answer.result()

    def call(self, work: Callable[[], T]) -> T:
        """Run `work` in a thread while this one passes its events on."""
        with self._interruption.catching_signals(self._on_signal), ThreadPoolExecutor(1) as pool:
            self._calling = True
            future = pool.submit(work)
            future.add_done_callback(lambda _: self._calls.put(lambda: None))
            while not (future.done() and self._calls.empty()):
                try:
                    self._next_call()()
                except BaseException as error:
                    # The caller's own callback failed. Terraform still has to stop in good order.
                    self._failure = self._failure or error
                    self._interruption.request()
        self._calling = False
        if self._failure:
            raise self._failure
        return future.result()

    def _next_call(self) -> Callable[[], object]:
        """Wakes now and then: a signal that lands on another thread is handled only when this one runs."""
        try:
            return self._calls.get(timeout=0.2)
        except Empty:
            return lambda: None

    def _on_signal(self) -> None:
        self.emit(Progress(None, _STOPPING))
        if self._asking:
            self._asking = False
            raise KeyboardInterrupt

    def each(
        self, before: Mapping[str, Sequence[str]], job: Callable[[str], StackResult], parallelism: int
    ) -> dict[str, StackResult]:
        """From within `call`. `before` gives each stack's prerequisites, and is in a workable order."""
        results: dict[str, StackResult] = {}
        pending = dict(before)
        finished: SimpleQueue[Future[StackResult]] = SimpleQueue()
        limit, running = parallelism if parallelism > 0 else len(before), 0

        def record(result: StackResult) -> None:
            results[result.stack] = result
            self.emit(result)

        with ThreadPoolExecutor(limit) as pool:
            while pending or running:
                for name, needs in list(pending.items()):
                    if running == limit or not all(need in results for need in needs):
                        continue
                    del pending[name]
                    stopped = [need for need in needs if not results[need].ok]
                    if stopped or self._interruption.requested:
                        causes = tuple(need for need in stopped if results[need].status != "skipped")
                        record(StackResult(name, "skipped", blocked_by=causes))
                    else:
                        running += 1
                        pool.submit(job, name).add_done_callback(finished.put)
                if running:
                    running -= 1
                    record(finished.get().result())
        return {name: results[name] for name in before}
