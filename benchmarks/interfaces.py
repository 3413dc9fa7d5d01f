"""The cost of every command, page, tool and Python call, given a synced home.

commands  those that only read, twice each. They fill the home's caches.
changes   those that change the store or move mail, on a copy of the home and of its Maildir
long      those that take about as long as a first sync, on such a copy
pages     of the web app
tools     of the MCP server, through the official client
python    the public calls, after learning all the mail

`changes` and `long` are for made-up mail or a copy of your own, in one Maildir. They make their copy beside HOME, take
back each move, and delete the copy.
"""

import argparse
import asyncio
import re
import statistics
import sys
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

import command_costs
import psutil
import python_costs
from queries import known_items

from mailwren.assistant.home import Home
from mailwren.store import messages

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

PAGES = """/ /todo /spam /search?q={words} /message/{id} /message/{id}/beside /message/{id}/findings /folders /rules
    /organize /upkeep /terms /facets /subscriptions/table /teach/questions /priority /records /templates /insights
    /activity /accounts /notifications /settings"""
TOOLS = {
    "search": {"query": "{words}"},
    "message": {"id": "{id}"},
    "thread": {"id": "{id}"},
    "summary": {"id": "{id}"},
    "todos": {},
    "records": {"concept": "invoice"},
    "suggestions": {},
}
_TIMES = 6


def pages(folder: Path, names: dict[str, str], only: str) -> None:
    from browser import Served

    print(f"{'milliseconds':32}   first  median      MB")
    with closing(Served(folder)) as served:
        server = psutil.Process(served.process.pid)
        for path in (path for path in PAGES.split() if re.search(only, path)):
            times = []
            for _ in range(_TIMES):
                start = time.perf_counter()
                answer = served.ask(path.format_map({key: quote(one) for key, one in names.items()}))
                times.append(1000 * (time.perf_counter() - start))
                if answer.status != 200:
                    raise SystemExit(f"{path}: {answer.status}")
            memory = server.memory_info().rss / 1e6
            print(f"{path:32}{times[0]:8.0f}{statistics.median(times[1:]):8.0f}{memory:8.0f}", flush=True)


async def _tools(folder: Path, names: dict[str, str], only: str) -> None:
    from mcp import Client, StdioServerParameters

    def show(name: str, times: list[float]) -> None:
        nonlocal spent
        before, spent = spent, sum(server.cpu_times()[:4])
        figures = times[0], statistics.median(times[1:] or times), (spent - before) / len(times)
        memory = server.memory_info().rss / 1e6
        print(f"{name:32}{''.join(f'{1000 * one:8.0f}' for one in figures)}{memory:8.0f}", flush=True)

    print(f"{'milliseconds':32}   first  median     CPU      MB")
    start, spent = time.perf_counter(), 0.0
    program = StdioServerParameters(command="mailwren", args=["mcp"], env={"MAILWREN_HOME": str(folder)})
    async with Client(program) as client:
        listed = [tool.name for tool in (await client.list_tools()).tools]
        [server] = psutil.Process().children()
        show("start and list the tools", [time.perf_counter() - start])
        for tool in (tool for tool in listed if re.search(only, tool)):
            times = []
            for _ in range(_TIMES):
                start = time.perf_counter()
                answer = await client.call_tool(tool, {key: one.format_map(names) for key, one in TOOLS[tool].items()})
                times.append(time.perf_counter() - start)
                if answer.is_error:
                    raise SystemExit(f"{tool}: {answer.content}")
            show(tool, times)


INTERFACES: dict[str, Callable[[Path, dict[str, str], str], None]] = {
    "commands": command_costs.reading,
    "changes": command_costs.changing,
    "long": command_costs.long,
    "pages": pages,
    "tools": lambda *given: asyncio.run(_tools(*given)),
    "python": lambda folder, _, only: python_costs.calls(folder, only),
}


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    cli.add_argument("interface", choices=INTERFACES)
    cli.add_argument("home", type=Path)
    cli.add_argument("--only", default="", help="a regular expression; steps that depend on each other go together")
    arguments = cli.parse_args()
    with Home(arguments.home) as home:
        [item] = known_items(home, 1)
        sender = messages.load(home.db, [item.target])[item.target].sender.address
    names = {"id": str(item.target), "words": item.words[0], "sender": sender}
    INTERFACES[arguments.interface](arguments.home.absolute(), names, arguments.only)


if __name__ == "__main__":
    main()
