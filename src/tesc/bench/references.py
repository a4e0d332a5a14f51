"""What the link is measured against. Each runs in this process, on one thread."""

from collections.abc import Sequence

from tesc.bench.meter import Subject
from tesc.evaluation.scheme import Message
from tesc.link import Link
from tesc_shared.errors import Unavailable
from tesc_shared.messages import ChannelSettings
from tesc_transmitter.extraction import Extractor

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"

_BATCH = 32


def distilbert() -> Subject:
    """DistilBERT on the plain text, at its best: batches hold texts of like length, so little is padding."""
    import torch
    import transformers

    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(DISTILBERT)
        model = transformers.AutoModelForSequenceClassification.from_pretrained(DISTILBERT).eval()
    except OSError as error:
        raise Unavailable(f"Cannot download {DISTILBERT}. Check the connection to the Hugging Face hub.") from error

    def send(messages: Sequence[Message]) -> None:
        texts = sorted((message.text for message in messages), key=len)
        with torch.inference_mode():
            for start in range(0, len(texts), _BATCH):
                inputs = tokenizer(texts[start : start + _BATCH], padding=True, truncation=True, return_tensors="pt")
                model(**inputs).logits.argmax(-1).tolist()

    return Subject(send)


def deepsc(link: Link, channel: ChannelSettings) -> Subject:
    """The DeepSC baseline: encode, channel, rebuild the text, and run the sentiment model on it."""
    from tesc.baselines.deepsc import DeepSc
    from tesc.evaluation.setup import Setup

    scheme = DeepSc(Setup(link, link.task("sentiment")))
    return Subject(lambda messages: scheme.send(messages, channel, range(len(messages))))


def parse(extractor: Extractor) -> Subject:
    """Tokens, tags and dependencies: the floor for any link that sends triplets."""
    return Subject(lambda messages: extractor.parse([message.text for message in messages]))
