"""A batch on this machine: one row after another, with one `Researcher`."""

from deep_researcher.batch.causes import cause_of
from deep_researcher.batch.results import FINISHED, Results
from deep_researcher.researcher.api import Researcher


def run_here(researcher: Researcher, results: Results) -> None:
    finished = {info.run for info in researcher.runs() if info.status in FINISHED}
    # What is finished goes on the index page first. The rest go by model, so that each loads once.
    order = sorted(results.items, key=lambda i: (i.run not in finished, i.settings.model or ""))
    for item in order:
        researcher.settings = item.settings
        try:
            report = researcher.run(item.topic, out=results.path(item), run_id=item.run)
        except Exception as error:  # noqa: BLE001 (it is listed, and the other rows go on)
            results.failed(item, cause_of(error))
        else:
            results.finished(item, report, earlier=item.run in finished)
