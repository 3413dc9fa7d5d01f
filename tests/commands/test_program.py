import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from mailwren.cli.reference import command_reference

ROOT = Path(__file__).parents[2]


def test_the_demo_runs_the_whole_job_and_says_that_its_mail_is_made_up(mailwren):
    output = mailwren("demo")
    assert "made-up mail" in output.splitlines()[0]
    filed = re.search(r"Filed (\d+) messages", output)[1]
    assert f"put {filed} messages back" in output
    assert "Right first" in output
    assert "下周的作业" in output.partition("$ mailwren search")[2]
    assert not mailwren.home.exists()


def test_importing_and_asking_for_help_load_nothing_heavy():
    code = "import sys, mailwren.cli.app as cli; cli.run(['--help']); print(*sys.modules, file=sys.stderr)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stderr.split()
    assert "click" in loaded
    assert not {"numpy", "sqlite3", "rich", "email", "selectolax"} & set(loaded)


def test_the_command_reference_is_up_to_date():
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == command_reference(), "run `make docs`"


def test_help_leads_with_six_commands_and_a_slip_gets_a_suggestion(mailwren):
    first = mailwren("--help").partition("Start here:\n")[2].partition("\n\n")[0]
    assert re.findall(r"(?m)^  (\w+)", first) == ["add", "sync", "replay", "inbox", "file", "undo"]
    assert "'search'" in mailwren.refuses("serch")


@pytest.mark.skipif(not shutil.which("bash"), reason="needs bash")
def test_bash_completes_commands_and_options(mailwren):
    asks = ["COMP_WORDS=(mailwren subs); COMP_CWORD=1", "COMP_WORDS=(mailwren file --app); COMP_CWORD=2"]
    script = mailwren("completion", "bash") + "".join(f'{ask}; _mailwren_completion "$0"; ' for ask in asks)
    program = Path(sys.executable).with_name("mailwren")
    said = subprocess.check_output(["bash", "-c", script + 'echo "${COMPREPLY[@]}"', program], text=True)
    assert said.split() == ["subscriptions", "--apply"]


def test_the_benchmark_times_every_command():
    tables = runpy.run_path(str(ROOT / "benchmarks" / "command_tables.py"))
    series = [tables["READING"], *(one for name in ("MOVING", "CHANGING", "LONG", "ELSEWHERE") for one in tables[name])]
    steps = [f"{step.strip()} " for one in series for step in one.split(";")]
    commands = re.findall(r"^## mailwren (.+)", (ROOT / "docs" / "commands.md").read_text("utf-8"), re.MULTILINE)
    assert [name for name in commands if not any(step.startswith(f"{name} ") for step in steps)] == []
