"""The `reading` task's parts."""

from functools import cached_property

from tesc_shared.tasks.base import Task
from tesc_shared.tasks.reading.filter import ReadingFilter
from tesc_shared.tasks.reading.ranker import Ranker
from tesc_shared.tasks.reading.reader import PassageReader


class ReadingTask(Task):
    """Coded mode only: the answer is a stretch of the passage, so its exact words must arrive."""

    modes = ("coded",)
    needs_question = True
    reads_text = True

    @cached_property
    def filter(self) -> ReadingFilter:
        return ReadingFilter(Ranker.load(self.bundle), self.bundle.config["price"])

    @cached_property
    def reader(self) -> PassageReader:
        return PassageReader(self.bundle.config["calibration"])
