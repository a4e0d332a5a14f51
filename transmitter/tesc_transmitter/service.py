"""The transmitter as a service."""

from functools import partial

from tesc_proto.v1.transmitter_pb2_grpc import add_TransmitterServicer_to_server
from tesc_shared.kb import KnowledgeBase
from tesc_shared.tasks import Tasks
from tesc_shared.wire.guard import MAX_BODY_BYTES
from tesc_shared.wire.metrics import Metrics
from tesc_shared.wire.rest import make_app
from tesc_shared.wire.server import Service
from tesc_shared.wire.settings import Settings
from tesc_transmitter.gateway import add_routes
from tesc_transmitter.pipeline import Pipeline
from tesc_transmitter.rpc import Servicer
from tesc_transmitter.stage import Transmitter
from tesc_transmitter.worker_proxy import WorkerProxy


async def build(settings: Settings) -> Service:
    """Load the parser and the default task. Whoever adds routes finds a stage in `app.state.transmitter`."""
    kb, metrics = KnowledgeBase(), Metrics()
    tasks, worker = Tasks(kb), await WorkerProxy.start(settings.log_level)
    pipeline = Pipeline(settings, kb, worker, metrics)
    await pipeline.warm()
    app = make_app("transmitter", "Send text over a simulated wireless link.", settings, metrics, pipeline.check)
    app.state.transmitter = Transmitter(tasks, worker)
    add_routes(app, pipeline, worker)
    register = partial(add_TransmitterServicer_to_server, Servicer(pipeline, worker))
    return Service(app, register, worker.watch, MAX_BODY_BYTES)
