"""`sayagain init`"""

import difflib
import os
from pathlib import Path
from typing import Annotated

import typer


def init(
    bot: Annotated[Path, typer.Argument(help="The folder with the bot's config.yml.")] = Path(),
    domain: Annotated[
        Path | None, typer.Option(help="The domain's file or folder, if not domain.yml or domain/.")
    ] = None,
    voice: Annotated[
        bool, typer.Option("--voice", help="Also add the channel that takes audio.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show the changes without making them.")
    ] = False,
) -> None:
    """Add the components, the policy and their responses to an existing bot."""
    from sayagain.rasa.install import plan_install
    from sayagain.rasa.project import Project
    from sayagain.rasa.slot_kinds import describe

    project = Project(bot, domain)
    plan = plan_install(project, voice)
    for file in plan.changed:
        name = os.path.relpath(file.path, bot)
        before, after = file.original.splitlines(), file.text.splitlines()
        print("\n".join(difflib.unified_diff(before, after, name, name, lineterm="")), end="\n\n")
    for note in plan.notes:
        print(note)
    print(describe(plan.fields))
    if not plan.changed:
        print("This bot has everything already; nothing changed.")
    elif dry_run:
        print("This was a dry run; nothing changed.")
    else:
        plan.carry_out()
        print(f"Done. Run `{project.train_command}` in the bot's folder next.")
