import itertools

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from tesc.training.source_prior import fit_prior
from tesc_shared.coding.codec import Codec
from tesc_shared.coding.range_coder import Reader, Writer
from tesc_shared.errors import BundleError
from tesc_shared.kb import Bundle, Manifest
from tesc_shared.messages import ChannelSettings
from tesc_shared.phy.channel import propagate
from tesc_shared.phy.combining import Observation
from tesc_shared.tasks.base import Content
from tesc_shared.triplets import Triplet

FIELDS = st.text(max_size=12) | st.text(" aAbB.'é日\n", max_size=12) | st.sampled_from(["", "Mary", "the garden"])
CONTENTS = st.builds(
    Content,
    st.lists(st.tuples(FIELDS, FIELDS, FIELDS).map(lambda fields: Triplet(*fields)), max_size=10).map(tuple),
    st.none() | FIELDS,
)


def story(name, verb, room):
    return Content((Triplet(name, verb, f"the {room}"),), f"Where is {name}?")


def bundle_of(folder, contents):
    texts = [Content.plain(content.triplets[0].text + ".", content.question) for content in contents]
    return Bundle.write(folder, Manifest("toy", "toy", {}), fit_prior(contents, texts))


@pytest.fixture(scope="module")
def codec(tmp_path_factory):
    facts = itertools.product(["Mary", "John", "Sandra", "Daniel"], ["went to", "is in"], ["garden", "office"])
    return Codec(bundle_of(tmp_path_factory.mktemp("bundle"), [story(*fact) for fact in facts] * 20))


def across(codec, contents, snr_db):
    words = codec.encode(contents, codec.rate(ChannelSettings()))
    ys, _ = propagate([word.symbols for word in words], ChannelSettings(snr_db=snr_db), np.arange(len(words)))
    return codec.decode([Observation(y, np.ones(len(y), "f4"), w.code_size) for y, w in zip(ys, words, strict=True)])


@settings(max_examples=120)
@given(st.lists(st.tuples(st.lists(st.floats(1e-9, 1), min_size=2, max_size=5), st.integers(0, 4)), max_size=60))
def test_the_range_coder_spends_the_information_and_a_bit(steps):
    steps = [(np.array(weights, np.float32), symbol % len(weights)) for weights, symbol in steps]
    writer = Writer()
    for step in steps:
        writer.code(*step)
    reader = Reader(writer.bits())
    assert [reader.code(weights, 0) for weights, _ in steps] == [symbol for _, symbol in steps]
    assert len(writer.bits()) <= 1.1 - sum(np.log2(weights[symbol] / weights.sum()) for weights, symbol in steps)


def test_a_very_unlikely_last_symbol_can_be_coded():
    for weights in np.random.default_rng(0).random((100, 4096), np.float32):
        weights[-2:] = 1e-12
        writer = Writer()
        writer.code(weights, 4095)
        assert Reader(writer.bits()).code(weights, 0) == 4095


@settings(max_examples=120)
@given(CONTENTS)
@example(Content((Triplet("McDONALD's iPhone", " İ ß ", "🙂 שלום\0"),), "WHY?"))
def test_any_content_is_restored_exactly(codec, content):
    bits = codec.source.compress(content)
    assert codec.source.decompress(bits) == content
    assert codec.source.decompress(np.concatenate([bits, np.zeros(40, np.uint8)])) == content


@given(st.binary(max_size=60))
@example(bytes(400))
@example(b"\xff" * 400)
def test_arbitrary_bits_end_in_content_or_none(codec, data):
    content = codec.source.decompress(np.unpackbits(np.frombuffer(data, np.uint8)))
    assert content is None or len(content.triplets) <= 100 + 80 * len(data)


def test_a_typical_message_costs_little_more_than_its_information(codec):
    assert len(codec.source.compress(story("John", "is in", "office"))) <= 9  # 4 bits, 1 for "triplets", 1 to end


def test_repeating_within_a_message_is_cheap(codec):
    first, second = Triplet("Zyxwv Quork", "greets", "Fjord"), Triplet("Zyxwv Quork", "greets", "Mary")
    one, both = (len(codec.source.compress(Content(triplets))) for triplets in [(first,), (first, second)])
    assert both < 1.4 * one


def test_content_crosses_without_its_places_in_the_text(codec):
    sent = Content((Triplet("Mary", "is in", "Łódź", "modifier", 3, ((0, 4),)),), "Where?")
    long = Content.plain("Mary went to the garden. Ünïcode, too! " * 200)
    assert across(codec, [sent, long], 20) == [Content((Triplet("Mary", "is in", "Łódź"),), "Where?"), long]


def test_noise_gives_nothing_even_for_content_that_was_read_before(codec):
    contents = [story("Mary", "is in", "garden")] * 50
    assert across(codec, contents, 20) == contents
    assert across(codec, contents, -30) == [None] * 50


def test_symbols_counts_the_codewords_and_the_header_adds_nothing(codec):
    contents = [Content.plain("word " * count) for count in range(1, 40)]
    words = codec.encode(contents, 34)
    assert codec.symbols(contents, 34) == [len(word.symbols) for word in words]
    assert len({word.code_size for word in words}) == len({len(word.symbols) for word in words})


@pytest.mark.parametrize("count", [0, 1])
def test_a_prior_from_next_to_nothing_still_works(tmp_path, count):
    content = story("Mary", "is in", "garden")
    assert across(Codec(bundle_of(tmp_path, [content] * count)), [content], 20) == [content]


def test_a_bundle_without_a_prior_says_so(tmp_path):
    with pytest.raises(BundleError, match="no prior"):
        Codec(Bundle.write(tmp_path, Manifest("toy", "toy", {}), {}))
