"""`serve`."""

import signal
import threading
import time
from contextlib import ExitStack, suppress
from typing import TYPE_CHECKING

import click

from mailwren.cli.output import say
from mailwren.cli.session import opened
from mailwren.errors import MailwrenError

if TYPE_CHECKING:
    from mailwren.web.address import Address


@click.command()
@click.option("--port", type=click.IntRange(0, 65_535), metavar="N", help="Default: the last one used, at first 8725.")
@click.option("--no-browser", is_flag=True, help="Do not open the browser.")
@click.option("--quiet", is_flag=True, help="Do not print the secret, as where the output goes to a log.")
@click.option("--new-secret", is_flag=True, help="Replace the secret, which signs every browser out.")
@click.option("--wait", is_flag=True, help="If the app is running already, take over when that ends.")
def serve(port: int | None, no_browser: bool, quiet: bool, new_secret: bool, wait: bool) -> None:
    """Open the web app, and watch the accounts while it runs.

    It listens on this machine only. If it is running already, this opens it again.
    """
    import webbrowser

    from mailwren.store.locks import LockedError
    from mailwren.web.address import kept_address

    def announce(address: "Address") -> None:
        say(address.plain if quiet else address.with_secret)
        if not no_browser:
            # Some browsers return only when they are closed.
            threading.Thread(target=webbrowser.open, args=(address.with_ticket(),)).start()

    with opened(forgiving=True) as home, ExitStack() as locked:

        def takes_lock() -> bool:
            with suppress(LockedError):
                locked.enter_context(home.app_lock())
                return True
            return False

        while not takes_lock():
            if wait:
                time.sleep(1)
                continue
            running = kept_address(home.folder)
            if new_secret or port not in (None, 0, running.port):
                raise MailwrenError(f"The app is running already, at {running.plain}", "Stop that first")
            return announce(running)
        from mailwren.assistant.service import rotate_log
        from mailwren.web.serving import serve

        rotate_log(home)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            serve(home, port, announce, renew_secret=new_secret)
    return None
