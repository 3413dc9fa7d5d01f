"""How long each page of the web app takes, in a home folder that has been synced. It moves mail and undoes that."""

import argparse
import html
import re
import shutil
import statistics
import sys
import time
from contextlib import closing
from pathlib import Path
from random import Random
from urllib.parse import quote

from playwright.sync_api import expect, sync_playwright
from queries import known_items

from mailwren.assistant.home import Home

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from browser import Answer, Served, Tab

ROUNDS = 20
_A_GLANCE = 0.4
"""The seconds for which an inbox page is read, while the app prepares the next."""
_TIME_A_PRESS = """() => {
  window.pressed = new Promise((done, fail) => addEventListener("keydown", ({ timeStamp }) => {
    if (!document.querySelector(".leaving")) fail("the row has not left");
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - timeStamp)));
  }));
}"""
PLAIN = ["/", "/?view=groups", "/?view=sent", "/folders", "/insights", "/activity", "/accounts", "/settings"]


def key_presses(served: Served) -> list[float]:
    """From pressing 1 in the inbox to the first frame after the row has left."""
    times = []
    with sync_playwright() as playwright:
        page = Tab(playwright.chromium.launch(executable_path=shutil.which("chromium")), served).page
        for _ in range(5):
            page.evaluate(_TIME_A_PRESS)
            page.keyboard.press("1")
            times.append(page.evaluate("window.pressed") / 1000)
            expect(page.locator("#toast")).to_contain_text("Filed")
            with page.expect_navigation():
                page.keyboard.press("u")
    return times


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("home", type=Path)
    folder, random = cli.parse_args().home, Random(0)
    with Home(folder) as home:
        items = known_items(home, ROUNDS)
    times: dict[str, list[float]] = {}
    with closing(Served(folder)) as served:

        def timed(name: str, path: str, body: object = None) -> Answer:
            start = time.perf_counter()
            answer = served.ask(path, body)
            times.setdefault(name, []).append(time.perf_counter() - start)
            if answer.status != 200:
                raise SystemExit(f"{path}: {answer.status}")
            return answer

        time.sleep(5)
        for number, item in enumerate(items):
            run = None
            if number % 4 == 3:
                row = served.ask("/api/inbox").json()["rows"][0]
                choice = {"account": row["account"], "messages": [row["id"]], "origin": row["folder"]}
                run = timed("a move", "/api/move", choice | {"folder": row["suggestions"][0]["folder"]}).json()["run"]
            words = quote(" ".join(item.words))
            pages = {path: path for path in PLAIN} | {
                "a later inbox page": f"/?before={item.target}&led=0",
                "a message": f"/message/{item.target}",
                "a search": f"/search?q={words}",
                "its filters": f"/search/parts/filters?q={words}",
                "discussions": f"/search/parts/discussions?q={words}",
                "experts": f"/search/parts/experts?q={words}",
                "beside a message": f"/message/{item.target}/beside",
            }
            for name in random.sample(list(pages), len(pages)):
                text = timed(name, pages[name]).text
                if name == "its filters" and "all-filters" in text:
                    timed("their facets, if new", f"/search/parts/all-filters?q={words}")
                if name == "a later inbox page" and (older := re.search(r'href="([^"]*)">Older', text)):
                    time.sleep(_A_GLANCE)
                    timed("the page after that", html.unescape(older[1]))
                time.sleep(_A_GLANCE if "before=" in text else 0.05)
            if run:
                timed("an undo", "/api/undo", {"run": run})
        times["a key press"] = key_presses(served)
    print(f"{'milliseconds':20}  median longest")
    for name, taken in sorted(times.items()):
        print(f"{name:20}{1000 * statistics.median(taken):8.0f}{1000 * max(taken):8.0f}")


if __name__ == "__main__":
    main()
