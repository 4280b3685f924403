"""`sayagain test`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

_Paths = Annotated[
    list[Path], Argument(metavar="PATH...", help="Test files, or folders with *.calls.yml files.")
]


def test(
    paths: _Paths,
    bot: Annotated[
        Path | None, Option(help="The bot's folder. Default: the one that the test lies in.")
    ] = None,
    model: Annotated[
        Path | None, Option(help="A trained model, or a folder of them. Default: train the bot.")
    ] = None,
    actions: Annotated[
        str | None,
        Option(metavar="URL", help="An action server. Default: run the bot's actions in process."),
    ] = None,
    server: Annotated[
        list[str] | None,
        Option(
            metavar="URL",
            help="A running Rasa server. Its token goes in RASA_AUTH_TOKEN. "
            "With --compare, give a second one that runs the bot without sayagain.",
        ),
    ] = None,
    only: Annotated[
        str, Option("--only", "-k", metavar="TEXT", help="Run the calls whose name contains this.")
    ] = "",
    junit: Annotated[Path | None, Option(help="Write JUnit XML to this file.")] = None,
    mishear: Annotated[
        int, Option(min=0, metavar="N", help="Also run N misheard versions of each clean call.")
    ] = 0,
    seed: Annotated[int, Option(help="The same seed gives the same errors.")] = 0,
    error_rate: Annotated[
        float, Option(min=0, max=1, help="The chance that a turn is misheard.")
    ] = 0.2,
    min_share: Annotated[
        float, Option(min=0, max=1, help="Fail if a smaller share of them reach their goal.")
    ] = 0.0,
    compare: Annotated[
        bool, Option("--compare", help="Run the misheard calls without sayagain too.")
    ] = False,
) -> None:
    """Run conversation tests against a bot.

    Exits with 1 if a test failed, and with 2 if one could not be run.
    """
    import asyncio
    from contextlib import nullcontext
    from dataclasses import replace

    from sayagain.errors import InputError
    from sayagain.testing.files import find_files
    from sayagain.testing.junit import junit_xml
    from sayagain.testing.misheard import Conditions
    from sayagain.testing.run import Run
    from sayagain.testing.target import Target
    from sayagain.whole_file import refuse_overwriting, whole_file

    if (compare or min_share) and not mishear:
        raise InputError("--compare and --min-share are about misheard calls: add --mishear N")
    first, *others = server or [""]
    if len(others) > int(compare):
        raise InputError("give one --server, or two with --compare")
    files = find_files(paths)
    if junit:
        refuse_overwriting(junit, files)
    target = Target(bot=bot, model=model, actions=actions, server=first or None)
    stock = None
    if compare:
        stock = Target(server=others[0]) if others else replace(target, stock=True)
    run = Run(
        target,
        conditions=Conditions(calls=mishear, seed=seed, error_rate=error_rate) if mishear else None,
        least_share=min_share,
        stock=stock,
    )
    with whole_file(junit) if junit else nullcontext() as report:
        asyncio.run(run.all(files, only))
        if report:
            report.write(junit_xml(run.results))
    raise typer.Exit(run.exit_code)
