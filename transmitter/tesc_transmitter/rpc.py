"""The transmitter's gRPC service."""

from grpc.aio import ServicerContext

from tesc_proto.v1 import transmitter_pb2 as pb
from tesc_proto.v1.transmitter_pb2_grpc import TransmitterServicer
from tesc_shared.errors import TescError
from tesc_shared.wire import errors, messages
from tesc_shared.wire.frames import read_each
from tesc_transmitter.pipeline import Pipeline
from tesc_transmitter.worker_proxy import WorkerProxy


class Servicer(TransmitterServicer):
    def __init__(self, pipeline: Pipeline, worker: WorkerProxy) -> None:
        self._pipeline, self._worker = pipeline, worker

    async def Send(self, request: pb.Request, context: ServicerContext) -> pb.Result:
        [outcome] = await self._pipeline.send(read_each(messages.read_request, [request]), context.time_remaining())
        if isinstance(outcome, TescError):
            await errors.abort(context, outcome)
        return messages.write_result(outcome)

    async def SendBatch(self, request: pb.Requests, context: ServicerContext) -> pb.Outcomes:
        try:
            messages.check_batch_size(len(request.requests))
        except TescError as error:
            await errors.abort(context, error)
        submissions = read_each(messages.read_request, request.requests)
        outcomes = await self._pipeline.send(submissions, context.time_remaining())
        return pb.Outcomes(outcomes=map(messages.write_outcome, outcomes))

    async def ListTasks(self, request: pb.ListTasksRequest, context: ServicerContext) -> pb.TaskList:
        try:
            return pb.TaskList(tasks=await self._worker.tasks())
        except TescError as error:
            await errors.abort(context, error)
