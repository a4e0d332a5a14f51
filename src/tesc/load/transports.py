"""A load test's calls, over gRPC and over REST. Both take the token and TLS settings from the environment."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import asdict
from typing import Any

from tesc.client import Client
from tesc.load.driver import Answered, Call
from tesc_shared.errors import BadInput, TescError, Unavailable
from tesc_shared.messages import Request
from tesc_shared.wire import errors, security
from tesc_shared.wire.settings import Settings

_CONNECTIONS = 900  # under the usual limit of 1,024 open files; a call that waits for one is timed all the same


@asynccontextmanager
async def grpc_calls(address: str | None, timeout_s: float) -> AsyncIterator[Call]:
    """Calls to the transmitter's gRPC at host:port."""
    with Client(address, timeout_s=timeout_s) as client:

        async def call(requests: Sequence[Request]) -> list[Answered | TescError]:
            results = await asyncio.wrap_future(client.submit(requests))
            return [r if isinstance(r, TescError) else Answered(r.answer, r.symbols, r.mode) for r in results]

        yield call


@asynccontextmanager
async def rest_calls(url: str, timeout_s: float) -> AsyncIterator[Call]:
    """Calls to the transmitter's gateway."""
    import aiohttp

    if not url.startswith(("http://", "https://")):
        raise BadInput("The REST address must start with http:// or https://, such as http://127.0.0.1:8000.")
    settings = Settings.read()
    connector = aiohttp.TCPConnector(limit=_CONNECTIONS, ssl=security.client_context(settings) or True)
    timeout = aiohttp.ClientTimeout(total=timeout_s)
    headers = dict(security.bearer(settings.token))
    async with aiohttp.ClientSession(connector=connector, timeout=timeout, headers=headers) as session:

        async def call(requests: Sequence[Request]) -> list[Answered | TescError]:
            messages = list(map(asdict, requests))
            path, body = ("", messages[0]) if len(messages) == 1 else ("/batch", {"messages": messages})
            try:
                async with session.post(f"{url.rstrip('/')}/v1/messages{path}", json=body) as response:
                    reply = {} if response.status == 404 else await response.json()
                return [_read(outcome) for outcome in reply.get("results") or [reply] * len(messages)]
            except TimeoutError:
                raise Unavailable(f"{url} did not answer within {timeout_s:g} s.") from None
            except (aiohttp.ContentTypeError, KeyError, ValueError, AttributeError):
                raise Unavailable(f"{url} does not answer as a transmitter does. Check the address.") from None
            except aiohttp.ClientError:
                raise Unavailable(f"{url} cannot be reached. Start the services with `tesc up`.") from None

        yield call


def _read(body: dict[str, Any]) -> Answered | TescError:
    if "error" in body:
        return errors.from_code(body.get("code", ""), body["error"])
    return Answered(body["answer"], body["symbols"], body["mode"])
