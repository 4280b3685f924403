import sqlite3
import sys
from contextlib import closing

import pytest

from sayagain.logs.endpoints import store_in_endpoints
from tests.logs import servers
from tests.logs.samples import read


def test_a_sql_section_becomes_a_url_as_in_rasa(tmp_path, monkeypatch):
    monkeypatch.setenv("DB_PASSWORD", "p@ss")
    text = """
    tracker_store:
      type: SQL
      dialect: postgresql
      url: 127.0.0.1:6543
      db: bot
      username: ann
      password: ${DB_PASSWORD}
      query: {sslmode: require}
    action_endpoint: {url: "${NOT_SET_AND_NOT_NEEDED}"}
    """
    store = store_in_endpoints(text, "endpoints.yml", tmp_path)
    assert store.url == "postgresql://ann:p%40ss@127.0.0.1:6543/bot?sslmode=require"
    assert store.name == "postgresql://127.0.0.1:6543/bot"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("action_endpoint: {}\n", "there is no tracker_store"),
        ("tracker_store:\n  type: dynamo\n", "SQL, redis and mongod are read"),
        ("tracker_store:\n  type: redis\n  port: many\n", "port: Expected `int"),
        ("tracker_store:\n  type: redis\n  password: ${NO_SUCH_ONE}\n", "NO_SUCH_ONE is not set"),
        ("tracker_store:\n  type: sql\n  password: hunter2: x\n", "malformed on line 3"),
        ("tracker_store:\n  type: sql\n  db: absent.db\n", "absent.db: no such file"),
    ],
)
def test_an_unusable_file_says_why(tmp_path, text, message):
    (tmp_path / "endpoints.yml").write_text(text)
    _, [error] = read(tmp_path / "endpoints.yml")
    assert message in error and "hunter2" not in error
    assert [path.name for path in tmp_path.iterdir()] == ["endpoints.yml"]


def test_a_database_that_is_no_tracker_store(tmp_path):
    with closing(sqlite3.connect(tmp_path / "shop.db")) as database:
        database.execute("CREATE TABLE orders (id)")
    _, [error] = read(tmp_path / "shop.db")
    assert "no such table: events" in error
    assert read(tmp_path) == ([], [])


@pytest.mark.parametrize(("scheme", "driver"), [("postgres", "psycopg2"), ("redis", "redis")])
def test_a_wrong_password_is_reported_and_not_shown(scheme, driver):
    with getattr(servers, scheme)() as port:
        _, [error] = read(f"{scheme}://rasa:hunter2@127.0.0.1:{port}/0")
    assert error.startswith(scheme) and "password" in error and "hunter2" not in error


def test_a_password_that_breaks_the_address_is_not_shown():
    _, [error] = read(f"redis://:hunter2/secret@127.0.0.1:{servers.free_port()}")
    assert "hunter2" not in error and "secret" not in error


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pymongo", None)
    _, [error] = read(f"mongodb://127.0.0.1:{servers.free_port()}")
    assert "`stores` extra" in error
