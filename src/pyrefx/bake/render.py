"""`fx.render`: turns a request into jobs, and runs them."""

import inspect
import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

from ..core.errors import Error
from ..core.files import StrPath
from . import outputs, sources, workers
from .job import Job, Progress, Written
from .options import Options, in_python
from .sources import Source


def render(
    source: Source | Iterable[Source],
    out: StrPath,
    *,
    progress: Progress | None = None,
    **options: Any,
) -> list[Path]:
    """Write an effect or a map as a picture, a sprite sheet, an animation or a video.

    `source` is a description, a preset's name or a path, or a list of them to go into the folder
    `out`. The ending of `out` chooses the format, and the options are those of `pyrefx render`.
    `progress` is called with 0 to 1. Returns the files. If some sources fail, the others are
    written before the error is raised.
    """
    is_many = isinstance(source, Iterable) and not isinstance(source, str | bytes)
    listed: Any = list(source) if is_many else [source]  # type: ignore[arg-type]
    with in_python():
        outcomes = run(
            listed, out, Options.for_render(options), progress or (lambda _fraction: None)
        )
        if failures := [str(each) for each in outcomes if isinstance(each, Error)]:
            raise Error("\n".join(failures))
    return [path for each in outcomes if isinstance(each, Written) for path in each.files]


_named_parameters = list(inspect.signature(render).parameters.values())[:-1]
render.__signature__ = inspect.signature(render).replace(  # type: ignore[attr-defined]
    parameters=_named_parameters
    + [
        inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=declared.default)
        for name, declared in Options.settings().items()
    ]
)


def run(
    given: Sequence[Source],
    out: StrPath,
    options: Options,
    progress: Progress,
    report: Callable[[workers.Outcome], object] = lambda _outcome: None,
) -> list[workers.Outcome]:
    """The outcome of each output. An error that stops all of them is raised instead."""
    if not given:
        raise Error("give a preset's name, an effect file or a map to render.")
    targets = outputs.choose(out, [sources.name_of(source) for source in given], options)
    inputs = [options.palette.path] if options.palette and options.palette.path else []
    if len(given) == 1 and not options.variants:
        report(written := Job(given[0], targets[0], options, inputs).run(progress))
        return [written]

    load_errors, jobs = list[workers.Outcome](), []
    seeded = [
        options.replace(seed=options.seed + number) for number in range(options.variants or 1)
    ]
    for source, target in zip(given, targets, strict=True):
        try:  # one source's output may be another's input, so all are read first
            with warnings.catch_warnings(action="ignore"):
                inputs += sources.load(source, options)[1]
        except Error as error:
            if len(given) == 1:
                raise
            inputs += sources.own_files(source)
            load_errors.append(_with_source_name(Job(source, target, options), error))
            report(load_errors[-1])
            continue
        jobs += [
            Job(source, target.variant(each.seed) if options.variants else target, each, inputs)
            for each in seeded
        ]
    outcomes: dict[int, workers.Outcome] = {}

    def finished(number: int, outcome: workers.Outcome) -> None:
        outcomes[number] = _with_source_name(jobs[number], outcome)
        report(outcomes[number])

    workers.run(jobs, progress, finished)
    return [*load_errors, *(outcomes[number] for number in range(len(jobs)))]


def _with_source_name(job: Job, outcome: workers.Outcome) -> workers.Outcome:
    """The outcome, saying which of several sources it is about."""
    if isinstance(outcome, Written):
        return outcome._replace(summary=f"{outcome.summary} from {job.name}")
    return outcome if str(outcome).startswith(f"{job.name}: ") else Error(f"{job.name}: {outcome}")
