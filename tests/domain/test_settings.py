import pytest

from hoptrail.domain.errors import InputError
from hoptrail.domain.settings import Settings


def test_a_misspelt_setting_is_refused_with_the_right_name(monkeypatch):
    monkeypatch.setenv("HOPTRAIL_STOR", "x")
    with pytest.raises(InputError, match="HOPTRAIL_STORE"):
        Settings.from_environment()


def test_an_argument_wins_over_the_environment(monkeypatch, tmp_path):
    monkeypatch.setenv("HOPTRAIL_STORE", str(tmp_path / "a"))
    assert Settings.from_environment(store=None).store.name == "a"
    assert Settings.from_environment(store=tmp_path / "b").store.name == "b"
