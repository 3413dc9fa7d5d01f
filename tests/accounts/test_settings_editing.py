import pytest

from mailwren.assistant.settings import ALLOWED, TEMPLATE, Settings, read_settings
from mailwren.assistant.settings_editing import save_settings, sound_settings


def test_every_setting_can_be_edited():
    assert set(ALLOWED) == set(vars(Settings()))


def test_a_value_goes_under_its_explanation_and_a_default_adds_nothing(tmp_path):
    file = tmp_path / "settings.toml"
    save_settings(file, vars(Settings(rows=7)))
    assert file.read_text() == TEMPLATE.replace("# rows = 20\n", "# rows = 20\nrows = 7\n")


def test_the_owners_spelling_and_comments_stay(tmp_path):
    file = tmp_path / "settings.toml"
    file.write_text("Min-Probability=0.8# a = b\nworkers = 2\nrows = 1_000\n")
    save_settings(file, {"min_probability": 0.95, "workers": None})
    assert file.read_text() == "Min-Probability=0.95# a = b\n# workers = 2\nrows = 1_000\n"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "latin-1"])
@pytest.mark.parametrize("mistake", ["rows = 4", 'workers = "2"', "[größe]", "workers = ", "burst_factor = nan"])
def test_a_mistake_becomes_a_comment(tmp_path, mistake, encoding):
    file = tmp_path / "settings.toml"
    file.write_bytes(f"rows = 3\r\n{mistake}\r\ndigest_hour = 1".encode(encoding))
    forgiven = sound_settings(file)
    save_settings(file, {})
    assert forgiven == read_settings(file) == Settings(rows=3, digest_hour=1)
    assert f"# {mistake[:3]}" in file.read_text("utf-8")


@pytest.mark.parametrize(("encoding", "line_end"), [("utf-16", "\r\n"), ("utf-8", "\r")])
def test_settings_are_read_as_editors_save_them(tmp_path, encoding, line_end):
    (file := tmp_path / "settings.toml").write_bytes(f'# größer{line_end}method = "SVM"{line_end}'.encode(encoding))
    assert read_settings(file) == sound_settings(file) == Settings(method="svm")
