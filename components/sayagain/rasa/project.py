"""Where a bot's folder keeps its files, by Rasa's defaults. It needs no Rasa."""

from pathlib import Path

from sayagain.errors import InputError


class Project:
    def __init__(self, folder: Path, domain: Path | None = None) -> None:
        self.folder = folder
        self.config = _first(folder, "config.yml", "config.yaml")
        self.domain = domain or _first(folder, "domain.yml", "domain.yaml", "domain", "domains")
        self.data = folder / "data"
        if not self.domain.exists():
            raise InputError(f"{self.domain} does not exist")

    @property
    def domain_files(self) -> list[Path]:
        if self.domain.is_file():
            return [self.domain]
        return sorted(p for p in self.domain.rglob("*") if p.suffix in (".yml", ".yaml"))


def _first(folder: Path, *names: str) -> Path:
    for name in names:
        if (folder / name).exists():
            return folder / name
    raise InputError(f"{folder} is not a Rasa bot: it has no {names[0]}")
