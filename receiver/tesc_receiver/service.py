"""The receiver as a service."""

import asyncio
import time
from functools import partial

from tesc_proto.v1.receiver_pb2_grpc import add_ReceiverServicer_to_server
from tesc_receiver.database import results
from tesc_receiver.rest import add_routes
from tesc_receiver.rpc import Servicer
from tesc_receiver.store import Store
from tesc_shared.errors import Unavailable
from tesc_shared.kb import KnowledgeBase
from tesc_shared.wire.logs import log
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.rest import make_app
from tesc_shared.wire.server import Service
from tesc_shared.wire.settings import Settings

_DAY_S = 86_400
_SWEEP_S = 60


async def build(settings: Settings) -> Service:
    """Open the store and load the default task."""
    store, metrics = Store(settings.database), Metrics()
    servicer = Servicer(settings, KnowledgeBase(), store, metrics)
    app = make_app("receiver", "What the receiver made of each message.", settings, metrics, servicer.check)
    add_routes(app, store)
    expiry = partial(expire, store, settings.retention_days * _DAY_S) if settings.retention_days else None
    return Service(app, partial(add_ReceiverServicer_to_server, servicer), expiry)


async def expire(store: Store, retention_s: float) -> None:
    """Keep deleting the results that are older than the retention."""
    while True:
        try:
            if count := await asyncio.to_thread(store.delete, [results.c.time < time.time() - retention_s]):
                log.info("deleted %d results past their retention", count)
        except Unavailable as error:
            log.warning("%s", error)
        await asyncio.sleep(min(retention_s, _SWEEP_S))
