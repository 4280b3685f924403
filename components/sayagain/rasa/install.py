"""Works out the edits that add sayagain to a bot. It reads files only, and needs no Rasa."""

from dataclasses import dataclass, field
from importlib.util import find_spec
from itertools import dropwhile, takewhile
from pathlib import Path
from textwrap import dedent
from typing import Any

from sayagain.errors import InputError
from sayagain.logs.conventions import REPETITION_INTENT, Conventions
from sayagain.rasa import pieces, require_rasa
from sayagain.rasa.project import Project
from sayagain.rasa.yaml_edits import YamlFile

_ALTERNATIVES = "sayagain.rasa.Alternatives"
_DETECTOR = "sayagain.rasa.RepetitionDetector"
_POLICY = "sayagain.rasa.RepairPolicy"
_CHANNEL = "sayagain.rasa.VoiceInput"


@dataclass
class Plan:
    """The files as they will be, and what their owner should know."""

    files: list[YamlFile] = field(default_factory=list)
    sensitive_slots: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def changed(self) -> list[YamlFile]:
        return [file for file in self.files if file.text != file.original]


def plan_install(project: Project) -> Plan:
    plan = Plan()
    config = YamlFile(project.config)
    if (recipe := config.data.get("recipe", "default.v1")) != "default.v1":
        raise InputError(f"{config.path} uses the recipe {recipe}; `init` edits default.v1 only")
    language = str(config.data.get("language") or "en")
    domains = [YamlFile(path) for path in project.domain_files]
    _edit_config(plan, config)
    _edit_domain(plan, project, domains, language)
    _edit_credentials(plan, YamlFile(project.folder / "credentials.yml"))

    options = next(entry for entry in config.data["pipeline"] if entry["name"] == _DETECTOR)
    conventions = Conventions(
        sensitive_slots=frozenset(options.get("sensitive_slots") or ()),
        open_slots=frozenset(options.get("open_slots") or ()),
    )
    plan.sensitive_slots = sorted(filter(conventions.is_sensitive, _declared(domains, "slots")))
    for intent, word in ("affirm", "yes"), ("deny", "no"):
        if intent not in _declared(domains, "intents") and f"{intent}_intents" not in options:
            plan.notes.append(
                f'There is no intent `{intent}`, so only a leading "{word}" will count as one. '
                f"If yours has another name, give it as `{intent}_intents` under {_DETECTOR}."
            )
    return plan


def _edit_config(plan: Plan, config: YamlFile) -> None:
    plan.files.append(config)
    for key in "pipeline", "policies":
        if config.data.get(key) is None:
            config.add(key, _rasa_default(key))
            plan.notes.append(f"`{key}` was left to Rasa's defaults, which are now written out.")
    for key, name in ("pipeline", _ALTERNATIVES), ("pipeline", _DETECTOR), ("policies", _POLICY):
        entries = config.data[key]
        if not isinstance(entries, list) or not all(_has_name(entry) for entry in entries):
            raise InputError(f"{config.path}: `{key}` should be a list of entries with a `name`")
        if all(entry["name"] != name for entry in entries):
            config.add(key, f"- name: {name}", first=name == _ALTERNATIVES)


def _has_name(entry: Any) -> bool:
    return isinstance(entry, dict) and "name" in entry


def _rasa_default(key: str) -> str:
    """The installed Rasa's own default entries, as it writes them."""
    require_rasa("init")
    package = Path(str(getattr(find_spec("rasa"), "origin", ""))).parent
    lines = (package / "engine/recipes/config_files/default_config.yml").read_text().splitlines()
    _, *following = dropwhile(lambda line: line != f"{key}:", lines)
    return dedent("\n".join(takewhile(lambda line: line.startswith(" "), following)))


def _edit_domain(plan: Plan, project: Project, domains: list[YamlFile], language: str) -> None:
    split = project.domain.is_dir()
    target = YamlFile(project.domain / "sayagain.yml") if split else domains[0]
    plan.files.append(target)
    slots = [name for name in pieces.SLOTS if name not in _declared(domains, "slots")]
    responses = [name for name in pieces.RESPONSES if name not in _declared(domains, "responses")]
    additions = {
        "intents": "" if REPETITION_INTENT in _declared(domains, "intents") else "- repetition",
        "slots": pieces.slots_yaml(slots),
        "responses": pieces.responses_yaml(responses, language),
    }
    if any(additions.values()) and not target.text:
        target.text, target.data = 'version: "3.1"\n', {"version": "3.1"}
    for key, entries in additions.items():
        if entries:
            target.add(key, entries)
    if responses and not pieces.is_worded_in(language):
        plan.notes.append(f"The new responses in {target.path.name} are English. Translate them.")


def _declared(domains: list[YamlFile], key: str) -> set[str]:
    entries = (entry for domain in domains for entry in domain.data.get(key) or ())
    return {str(next(iter(entry)) if isinstance(entry, dict) else entry) for entry in entries}


def _edit_credentials(plan: Plan, credentials: YamlFile) -> None:
    plan.files.append(credentials)
    if not credentials.path.exists():  # Rasa then opens the REST channel.
        credentials.add("rest")
    if _CHANNEL in credentials.data:
        return
    if "rest" in credentials.data:
        credentials.add(_CHANNEL)
    else:
        plan.notes.append(
            f"To send audio, add `{_CHANNEL}:` to credentials.yml. Like `rest`, which this bot "
            "does not use, it takes messages from anyone who can reach the server."
        )
