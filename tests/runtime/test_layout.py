from unittest.mock import AsyncMock

from nats.js.api import StreamConfig
from nats.js.errors import NotFoundError

from puzzlebus.runtime.jetstream.layout import EVENTS, Layout
from puzzlebus.runtime.settings import Settings


async def test_a_missing_stream_is_noted_though_another_process_makes_it_first():
    js, missing = AsyncMock(), {EVENTS}

    js.stream_info.return_value.config = StreamConfig(max_age=60, num_replicas=1)

    async def stream_info(name):
        if name in missing:
            missing.remove(name)
            raise NotFoundError
        return js.stream_info.return_value

    js.stream_info.side_effect = stream_info
    layout = Layout(js, Settings())
    await layout.ensure()
    js.add_stream.assert_not_called()
    assert layout.found_missing == {EVENTS}
