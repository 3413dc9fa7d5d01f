"""The generated files, with the system's commands faked."""

import os
import plistlib
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from live import eventually
from support import Mailwren

from mailwren.assistant import service
from mailwren.assistant.home import Home
from mailwren.assistant.service import rotate_log
from mailwren.service import manager
from mailwren.service.launchd import Launchd
from mailwren.service.systemd import Systemd
from mailwren.service.windows import WindowsTask

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="its paths are not allowed on Windows")
ODD = """a b%h%PATH $HOME ${X} $(Arg0) & <c> "d" 'e' \\n ü"""
SERVE = ["serve", "--no-browser", "--quiet", "--wait"]
EVERY = pytest.mark.parametrize("kind", [Systemd, Launchd, WindowsTask])


@pytest.fixture(autouse=True)
def system(monkeypatch, tmp_path):
    state = SimpleNamespace(calls=[], running=False, refuses=False)

    def run(words, **_):
        state.calls.append(words)
        starts, stops = {"restart", "bootstrap", "/Run"} & set(words), {"stop", "bootout", "/End"} & set(words)
        if starts and state.refuses:
            return subprocess.CompletedProcess(words, 1, "", "Access denied.\nMore words.")
        state.running = bool(starts or (state.running and not stops))
        asks = {"is-active", "print"} & set(words) or words[-1].endswith(".State")
        if asks and not state.running:
            return subprocess.CompletedProcess(words, 3, "", "")
        return subprocess.CompletedProcess(words, 0, "Running\n" if "powershell" in words else "state = running", "")

    monkeypatch.setattr(manager, "subprocess", SimpleNamespace(**{**vars(subprocess), "run": run}))
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    for name in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "APPDATA", manager.SERVICE_MARK):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("PATH", os.pathsep.join([f"/{ODD}", ".", os.environ["PATH"]]))
    monkeypatch.setenv("MAIL_PASSWORD", "hunter2")
    return state


@pytest.fixture
def mailwren(tmp_path, mailbox, monkeypatch, kind):
    monkeypatch.setitem(service.MANAGERS, sys.platform, kind)
    program = Mailwren(tmp_path / ODD)
    program("add", mailbox.root)
    return program


def installed(mailwren):
    return Path(mailwren.json("service", "install")["file"])


@EVERY
def test_install_twice_then_remove(mailwren, system, tmp_path):
    assert "No service" in mailwren("service", "status")
    file = installed(mailwren)
    assert "installed and running" in mailwren("service", "install")
    assert not any(b"hunter2" in path.read_bytes() for path in [file, *mailwren.home.glob("*.pyw")])
    system.running = False
    assert "not running" in mailwren("service", "status")
    system.running = True
    assert mailwren.json("service", "remove") == {"removed": True}
    assert not (file.exists() or system.running or list(mailwren.home.glob("watch*")))
    assert not [*(tmp_path / "user").rglob("mailwren*"), *mailwren.home.glob("*.pyw")]
    assert mailwren.json("service", "remove") == {"removed": False}


@EVERY
def test_a_refused_install_leaves_no_file(mailwren, system):
    system.refuses = True
    assert "failed: Access denied." in mailwren.refuses("service", "install")
    assert not mailwren.json("service", "status")["installed"]


@pytest.mark.parametrize("kind", [Systemd])
def test_nothing_is_installed_with_a_line_break(mailwren, system, monkeypatch):
    monkeypatch.setenv("GNUPGHOME", "/two\nlines")
    assert "cannot hold" in mailwren.refuses("service", "install")
    assert not system.calls


@pytest.mark.parametrize("kind", [Systemd])
def test_the_unit_keeps_odd_paths_as_text(mailwren, monkeypatch):
    monkeypatch.setattr(sys, "executable", f"/{ODD}/python")
    unit = installed(mailwren).read_text("utf-8")
    assert "%" not in unit.replace("%%", "")
    unit = unit.replace("%%", "%")
    start = re.search("ExecStart=(.*)", unit)[1]
    assert "$" not in start.replace("$$", "")
    assert shlex.split(start.replace("$$", "$"))[4:] == [sys.executable, "-P", "-u", "-m", "mailwren", *SERVE]
    variables = dict(shlex.split(line)[0].split("=", 1) for line in re.findall("Environment=(.*)", unit))
    assert variables["MAILWREN_HOME"] == str(mailwren.home)
    assert variables["PATH"].startswith(f"/{ODD}:/")
    seconds = {name: int(number) for name, number in re.findall(r"^(\w+)=(\d+)$", unit, re.MULTILINE)}
    assert 600 <= seconds["RestartSec"] < seconds["StartLimitIntervalSec"] / seconds["StartLimitBurst"]


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
@pytest.mark.parametrize("kind", [Systemd])
def test_systemd_accepts_the_unit(mailwren, monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", f"/{ODD}/python")
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
    verify = ["systemd-analyze", "--user", "verify", installed(mailwren)]
    done = subprocess.run(verify, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "mailwren.service" not in done.stderr


@pytest.mark.parametrize("kind", [Launchd])
def test_the_agent_keeps_odd_paths_as_text(mailwren):
    agent = plistlib.loads(installed(mailwren).read_bytes())
    assert agent["EnvironmentVariables"]["MAILWREN_HOME"] == str(mailwren.home)
    assert agent["ProgramArguments"][-4:] == SERVE
    assert (agent["KeepAlive"], agent["ThrottleInterval"]) == ({"SuccessfulExit": False}, 600)


@pytest.mark.parametrize("kind", [WindowsTask])
def test_the_task_starts_the_app_without_a_window_and_logs(mailwren, monkeypatch):
    python = sys.executable
    monkeypatch.setattr(sys, "executable", r"C:\R & D 100%\python.exe")
    task = ElementTree.parse(installed(mailwren))
    assert task.findtext(".//{*}Command") == r'"C:\R & D 100%\pythonw.exe"'
    assert task.findtext(".//{*}ExecutionTimeLimit") == "PT0S"
    _, code, rest = task.findtext(".//{*}Arguments").split('"')
    assert not rest
    assert not {"%", "$"} & set(code)
    reporter = "import os, sys, mailwren.cli as c; c.main = lambda: print(sys.argv[1:], os.environ['MAILWREN_HOME'])"
    subprocess.run([python, "-c", f"{reporter}\n{code}"], check=True)
    assert (mailwren.home / "watch.log").read_text("utf-8") == f"{SERVE} {mailwren.home}\n"


@pytest.mark.parametrize("kind", [WindowsTask])
def test_a_program_path_that_windows_would_expand_is_refused(mailwren, monkeypatch):
    monkeypatch.setattr(sys, "executable", r"C:\%path%\python.exe")
    assert "for a variable" in mailwren.refuses("service", "install")


@EVERY
def test_the_service_does_not_cut_itself_off(mailwren, system, monkeypatch):
    file = installed(mailwren)
    assert any(manager.SERVICE_MARK.encode() in path.read_bytes() for path in [file, *mailwren.home.glob("*.pyw")])
    monkeypatch.setenv(manager.SERVICE_MARK, "1")
    system.refuses = True
    mailwren("service", "remove")
    assert (file.exists(), system.running) == (False, True)
    assert installed(mailwren).exists()


@pytest.mark.parametrize("kind", [Systemd, Launchd])
def test_the_launcher_opens_the_app_of_this_home(mailwren, monkeypatch, tmp_path, kind):
    python, told = tmp_path / f"python {ODD}", tmp_path / "told"
    python.write_text(f'#!/bin/sh\nprintf %s "$* $MAILWREN_HOME$MAILWREN_AS_SERVICE" > {shlex.quote(str(told))}\n')
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    launcher = Path(mailwren.json("service", "install")["launcher"])
    if kind is Launchd:
        bundle = plistlib.loads((launcher / "Contents" / "Info.plist").read_bytes())
        command = [launcher / "Contents" / "MacOS" / bundle["CFBundleExecutable"]]
    else:
        entry = dict(line.split("=", 1) for line in launcher.read_text("utf-8").splitlines()[1:])
        assert Path(entry["Icon"]).exists()
        command = ["/bin/sh", "-c", entry["Exec"].replace("\\\\", "\\").replace("%%", "%")]
    subprocess.run(command, check=True)
    eventually(lambda: told.exists() and told.read_text("utf-8") == f"-P -u -m mailwren serve --quiet {mailwren.home}")


@pytest.mark.parametrize("kind", [WindowsTask])
def test_the_start_menu_entry_opens_no_console(mailwren, system, monkeypatch):
    monkeypatch.setattr(sys, "executable", r"C:\Robin's\python.exe")
    launcher = Path(mailwren.json("service", "install")["launcher"])
    [shortcut] = [words[-1] for words in system.calls if "CreateShortcut" in words[-1]]
    assert f"'{launcher}'" in shortcut
    assert r"TargetPath = 'C:\Robin''s\pythonw.exe'" in shortcut
    assert "/open.pyw''" in shortcut
    assert "['serve', '--quiet']" in (mailwren.home / "open.pyw").read_text()
    launcher.touch()
    mailwren("service", "remove")
    assert not launcher.exists()


def test_a_long_log_is_emptied_under_its_writer(tmp_path):
    with Home(tmp_path) as home, (home.folder / "watch.log").open("ab", buffering=0) as log:
        log.write(b"old\n" * 300_000 + b"last\n")
        for _ in range(2):
            rotate_log(home)
            log.write(b"new\n")
    assert (home.folder / "watch.log").read_bytes() == b"new\nnew\n"
    assert (home.folder / "watch.log.1").read_bytes().endswith(b"old\nlast\n")
