"""Time that passes only when nothing is left to do, and handlers that run in step with it."""

import asyncio
import selectors

import greenlet

EPOCH = 1_800_000_000.0


class _Skipping(selectors.SelectSelector):
    now = 0.0

    def select(self, timeout=None):
        assert timeout is not None, "everything waits, and for nothing"
        self.now += timeout
        return []


class Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._clock = _Skipping()
        super().__init__(self._clock)

    def time(self):
        return self._clock.now


class Greenlets:
    """Stands in for `Threads`, whose order the operating system would choose."""

    def __init__(self, count, name):
        pass

    def run(self, handler, *arguments):
        return asyncio.ensure_future(self._drive(greenlet.greenlet(handler), arguments))

    async def _drive(self, handler, arguments):
        value = handler.switch(*arguments)
        while not handler.dead:
            try:
                answer = await value
            except Exception as error:
                value = handler.throw(error)
            else:
                value = handler.switch(answer)
        return value

    @staticmethod
    def wait_for(talk):
        return greenlet.getcurrent().parent.switch(talk)


def spend(seconds):
    """A handler's work."""
    Greenlets.wait_for(asyncio.sleep(seconds))
