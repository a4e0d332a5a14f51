"""What channel and receiver record about a round. They do so once its replies are on their way."""

from collections.abc import Sequence

from tesc_shared.errors import TescError
from tesc_shared.frames import Arrival, Reply
from tesc_shared.wire import logs
from tesc_shared.wire.metrics import Metrics


def record_round(
    verb: str, arrivals: Sequence[Arrival | TescError], replies: Sequence[Reply | TescError], metrics: Metrics
) -> None:
    """Count each frame, and count and log each message that ended with this round."""
    ids, outcomes = [], []
    for arrival, reply in zip(arrivals, replies, strict=True):
        if isinstance(arrival, Arrival):
            metrics.frame(arrival.header, arrival.state.snr_db)
        if isinstance(reply, TescError) or not reply.more:
            ids.append(arrival.header.id if isinstance(arrival, Arrival) else "-")
            outcomes.append(reply)
    metrics.outcomes(outcomes)
    logs.outcomes(verb, ids, outcomes)
