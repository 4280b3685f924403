"""The tracker store that a bot's `endpoints.yml` names, read as Rasa 3.6 reads it."""

import os
import re
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import msgspec
from msgspec import Struct

from sayagain.errors import InputError
from sayagain.logs.records import explain
from sayagain.logs.stores import Store, driver, sqlite_store, store_at

_VARIABLE = re.compile(r"\$\{(\w+)\}")
_NULLS = ("", "~", "null")


class _Section(Struct):
    type: str
    url: str | None = None
    port: int | None = None
    db: str | None = None
    username: str | None = None
    password: str | None = None
    dialect: str = "sqlite"
    query: dict[str, str] = {}
    key_prefix: str | None = None
    use_ssl: bool = False
    ssl_keyfile: str | None = None
    ssl_certfile: str | None = None
    ssl_ca_certs: str | None = None
    auth_source: str = "admin"
    collection: str = "conversations"

    @property
    def login(self) -> dict[str, str]:
        given = {"username": self.username, "password": self.password}
        return {key: value for key, value in given.items() if value is not None}


def store_in_endpoints(text: str, name: str, folder: Path) -> Store:
    try:
        section = _read_section(text)
        kind = section.type.lower()
        if kind == "sql":
            return _sql_store(section, folder)
        if kind == "redis":
            return _redis_store(section)
        if kind == "mongod":
            options = {"db": section.db or "rasa", "collection": section.collection}
            login = {**section.login, "authSource": section.auth_source}
            return Store("mongo", section.url or "mongodb://localhost:27017", options | login)
        raise InputError(f"tracker_store.type is `{section.type}`; SQL, redis and mongod are read")
    except ValueError as error:
        raise InputError(f"{name}: {error}") from None


def _read_section(text: str) -> _Section:
    from ruamel.yaml import YAML, YAMLError

    try:
        # Every value stays text, so a password such as 0123 survives.
        endpoints = YAML(typ="base", pure=True).load(text)
    except YAMLError as error:
        # The error's own text quotes the line, which may hold a password.
        mark = getattr(error, "problem_mark", None)
        where = f" on line {mark.line + 1}" if mark else ""
        raise InputError(f"YAML is malformed{where}: {getattr(error, 'problem', '')}") from None
    section = endpoints.get("tracker_store") if isinstance(endpoints, dict) else None
    if not section:
        raise InputError("there is no tracker_store, so this bot keeps its calls in memory only")
    try:
        return msgspec.convert(_expand(section), _Section, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"tracker_store: {explain(error)}") from None


def _expand(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _expand(inner) for key, inner in value.items() if inner not in _NULLS}
    if not isinstance(value, str):
        return value
    try:
        return _VARIABLE.sub(lambda found: os.environ[found[1]], value)
    except KeyError as missing:
        raise InputError(f"the environment variable {missing.args[0]} is not set") from None


def _sql_store(section: _Section, folder: Path) -> Store:
    if section.url and "://" in section.url:
        return store_at(section.url)
    database = section.db or "rasa.db"
    if section.dialect.startswith("sqlite"):
        return sqlite_store(folder / database)
    host = urlsplit(f"//{section.url or ''}")
    url = driver("sqlalchemy").engine.URL.create(
        section.dialect,
        host=host.hostname,
        port=host.port or section.port,
        database=database,
        query=section.query,
        **section.login,
    )
    return store_at(url.render_as_string(hide_password=False))


def _redis_store(section: _Section) -> Store:
    # Rasa ignores a prefix that is not alphanumeric.
    prefix = f"{section.key_prefix}:" if (section.key_prefix or "").isalnum() else ""
    options: dict[str, Any] = {"key_prefix": prefix, **section.login}
    if section.use_ssl:
        files = ("ssl_keyfile", "ssl_certfile", "ssl_ca_certs")
        options |= {key: getattr(section, key) for key in files}
    scheme = "rediss" if section.use_ssl else "redis"
    address = f"{section.url or 'localhost'}:{section.port or 6379}/{section.db or 0}"
    return Store("redis", f"{scheme}://{address}", options)
