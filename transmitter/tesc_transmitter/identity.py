"""A message's id, and what an idempotency key does to it."""

import hashlib
import json
import os
from dataclasses import astuple, replace

from tesc_shared.messages import Request
from tesc_shared.wire.messages import Submission


def identify(submission: Submission) -> tuple[str, Request]:
    """The id under which the receiver stores the result, and the request to send.

    With a key, both id and noise follow from key and request together. So a retry is the same message on
    any replica, with nothing to remember, and a key used again for another request names another message.
    The receiver, which never sees the key, learns neither the text nor the seed from the id.
    """
    request, key = submission
    if key is None:
        return os.urandom(16).hex(), request
    digest = hashlib.sha256(json.dumps([key, astuple(request)]).encode()).digest()
    if request.channel.seed is None:
        request = replace(request, channel=replace(request.channel, seed=int.from_bytes(digest[16:24]) >> 1))
    return digest[:16].hex(), request
