"""Other extractors in front of the same filter and networks, which are not retrained for them."""

from collections.abc import Iterator
from typing import Any

from tesc.evaluation import carb as carb_scorer
from tesc.evaluation.cases import sample
from tesc.evaluation.setup import Setup
from tesc.evaluation.sweep import Plan, Sweep
from tesc.evaluation.triplet_scheme import Tesc
from tesc.link import Link
from tesc.reproduce.study import Study
from tesc_shared.errors import TescError, Unavailable
from tesc_shared.messages import ChannelSettings
from tesc_transmitter.extraction import Extractor
from tesc_transmitter.extraction.textacy_svo import TextacyExtractor

_VARIANTS: dict[str, tuple[type[Extractor], tuple[str, ...]]] = {
    "Clause and modifier rules (ours)": (Extractor, ("clause", "modifier")),
    "Clause rules alone": (Extractor, ("clause",)),
    "Modifier rules alone": (Extractor, ("modifier",)),
    "textacy and modifier rules (the paper's pairing)": (TextacyExtractor, ("clause", "modifier")),
    "textacy alone": (TextacyExtractor, ("clause",)),
}


def extractors(study: Study, task: str) -> dict[str, Any]:
    """Each variant at AWGN 5 dB. `covered` is the share of texts that give a triplet."""
    cases = sample(study.cases(task), study.sizes.sample)
    sweep = Sweep(cases, Plan(study.sizes.seeds, None if task == "sentiment" else -(-len(cases) // study.sizes.seeds)))
    variants = {}
    for title, extractor in _extractors(study):
        link = Link(extractor=extractor)
        link.tasks = link.transmitter.tasks = link.receiver.tasks = study.link.tasks  # loaded already
        setup = Setup(link, link.task(task))
        selected = [one for one in setup.select([case.message for case in cases]) if not isinstance(one, TescError)]
        point = sweep.measure(Tesc(setup), ChannelSettings("awgn", 5.0))
        variants[title] = {
            "covered": len(selected) / len(cases),
            "triplets": sum(len(one.selection.decisions) for one in selected) / len(cases),
            **{name: point[name] for name in ("accuracy", "accuracy_ci", "symbols")},
        }
    return {"messages": len(cases), "variants": variants}


def carb(study: Study) -> dict[str, Any]:
    """The clause triplets on the half of CaRB dev that the rules were not tuned on."""
    folder = study.data / "carb"
    if not folder.is_dir():
        raise Unavailable("It needs CaRB's dev_gold.tsv in a folder `carb` among the data.")
    scores = {
        title: carb_scorer.evaluate(extractor, folder)._asdict()
        for title, extractor in _extractors(study, only=("clause",))
    }
    return {"variants": scores}


def _extractors(study: Study, only: tuple[str, ...] | None = None) -> Iterator[tuple[str, Extractor]]:
    """The variants that are installed, all on the study's parser."""
    for title, (kind, sources) in _VARIANTS.items():
        if only in (None, sources):
            try:
                extractor = kind(sources=sources)
            except Unavailable:
                continue
            extractor.parser = study.extractor.parser
            yield title, extractor
