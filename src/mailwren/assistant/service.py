"""Having the system run the app from log-on, and offer it among the desktop's applications."""

import os
import shutil
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from mailwren.assistant.home import Home
from mailwren.assistant.own_files import replace_file
from mailwren.errors import MailwrenError
from mailwren.service.launchd import Launchd
from mailwren.service.manager import LOG_NAME, SERVICE_MARK, Job, Manager
from mailwren.service.systemd import Systemd
from mailwren.service.windows import WindowsTask

MANAGERS: dict[str, type[Manager]] = {"linux": Systemd, "darwin": Launchd, "win32": WindowsTask}
# Only these, because other variables may hold secrets.
_CARRIED = (
    "XDG_CONFIG_HOME",
    "XDG_DATA_HOME",
    "GNUPGHOME",
    "PASSWORD_STORE_DIR",
    "PYTHON_KEYRING_BACKEND",
    "SSL_CERT_FILE",
    "SSL_CERT_DIR",
)
_MOST_LOG_BYTES = 1 << 20


@dataclass(frozen=True)
class ServiceState:
    kind: str
    installed: bool
    running: bool
    file: str
    log: str
    launcher: str


def install(home: Home) -> ServiceState:
    manager = _manager(home)
    job, was_installed = manager.job, manager.definition.exists()
    for text in (job.python, str(job.folder), *job.environment.values()):
        if any(character < " " or "\ud800" <= character <= "\udfff" for character in text):
            raise MailwrenError(f"A service cannot hold the path {text!a}", "Rename it, or take it out of PATH")
    files = manager.files()
    manager.launcher.parent.mkdir(parents=True, exist_ok=True)
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
        path.chmod(0o755 if content.startswith(b"#!") else 0o644)  # launchd refuses a file that others may write
    try:
        manager.register()
        if not _is_the_service():
            manager.start()
    except MailwrenError:
        if not was_installed:
            with suppress(MailwrenError):
                _withdraw(manager)
            _delete_files(manager)
        raise
    return _state(manager)


def remove(home: Home) -> bool:
    """Whether there was a service."""
    manager = _manager(home)
    if not manager.definition.exists():
        return False
    _withdraw(manager)
    _delete_files(manager)
    return True


def _is_the_service() -> bool:
    """If so, stopping the service would cut this very work off. It then runs on until log-off."""
    return SERVICE_MARK in os.environ


def _withdraw(manager: Manager) -> None:
    if not _is_the_service():
        manager.stop()
    manager.unregister()


def rotate_log(home: Home) -> None:
    """The service manager holds the file open, so it is emptied and not renamed."""
    log = home.folder / LOG_NAME
    with suppress(OSError):
        if log.stat().st_size > _MOST_LOG_BYTES:
            with log.open("r+b") as file:
                file.seek(-_MOST_LOG_BYTES, os.SEEK_END)
                replace_file(log.with_name(f"{LOG_NAME}.1"), file.read())
                file.truncate(0)


def is_installed(home: Home) -> bool:
    """Unlike `status`, it runs no program."""
    return sys.platform in MANAGERS and _manager(home).definition.exists()


def status(home: Home) -> ServiceState:
    return _state(_manager(home))


def _state(manager: Manager) -> ServiceState:
    installed = manager.definition.exists()
    running = installed and manager.is_running()
    return ServiceState(manager.label, installed, running, str(manager.definition), manager.log, str(manager.launcher))


def _delete_files(manager: Manager) -> None:
    if manager.launcher.is_dir():
        shutil.rmtree(manager.launcher)
    for path in [*manager.files(), manager.launcher]:
        path.unlink(missing_ok=True)


def _manager(home: Home) -> Manager:
    if sys.platform not in MANAGERS:
        raise MailwrenError(f"mailwren cannot make a service on {sys.platform}", "Start `mailwren serve` yourself")
    environment = {name: os.environ[name] for name in _CARRIED if os.environ.get(name)}
    environment["PATH"] = os.pathsep.join(dict.fromkeys(filter(os.path.isabs, os.get_exec_path())))
    # MAILWREN_HOME names the settings' folder too, so it would hide settings that lie in the system's usual place.
    if home.settings_path.parent == home.folder:
        environment["MAILWREN_HOME"] = str(home.folder.absolute())
    icon = Path(__file__).parents[1] / "web" / "static" / "wren.svg"
    return MANAGERS[sys.platform](Job(sys.executable, environment, home.folder.absolute(), icon))
