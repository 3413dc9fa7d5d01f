"""Whether facets help filing. Each message is ranked and then learned, without and with its facets as extra tokens."""

import argparse
from dataclasses import replace
from pathlib import Path

import numpy as np
from mailboxes import read_mailbox

from mailwren.facets import Facets
from mailwren.facets.acts import acts_of
from mailwren.filing import Filer, Profile, profile
from mailwren.filing.fitting import Mail, only_filed
from mailwren.filing.profiles import Block, hashed
from mailwren.learning.vectors import terms_of
from mailwren.mail.message import Message

UNSCORED = 100
PLACES = {"without": None, "with the form": Block.FORM, "with the subject": Block.SUBJECT}


def with_tokens(plain: Profile, block: Block, tokens: set[str]) -> Profile:
    added = terms_of(np.full(len(tokens), block), hashed(tokens))
    terms, first = np.unique(np.concatenate([plain.terms, added]), return_index=True)
    return replace(plain, terms=terms, counts=np.concatenate([plain.counts, np.ones(len(added), np.float32)])[first])


def right_first(mails: list[Mail]) -> float:
    filer, hits = Filer(), []
    for mail in mails:
        hits.append(any(one.folder in mail.folders for one in filer.suggest(mail.profile)[:1]))
        for folder in mail.folders:
            filer.learn(mail.profile, folder)
    return 100 * float(np.mean(hits[UNSCORED:]))


def measure(root: Path) -> list[float]:
    facets, parsed = Facets(), {}

    def prepare(message: Message) -> Profile:
        parsed[message.fingerprint] = message
        return profile(message)

    def tokens(message: Message) -> set[str]:
        described = {f"{one.facet}:{one.value}" for one in facets.describe(message)}
        return described | {f"act:{one.verb}" for one in acts_of(message)}

    mails = only_filed(read_mailbox(root, prepare))
    extra = [(mail, tokens(parsed[mail.profile.fingerprint])) for mail in mails]
    return [
        right_first(
            [one._replace(profile=with_tokens(one.profile, block, more)) for one, more in extra] if block else mails
        )
        for block in PLACES.values()
    ]


def main() -> None:
    cli = argparse.ArgumentParser(description=__doc__)
    cli.add_argument("data", type=Path, help="a folder of mailboxes")
    cli.add_argument("names", nargs="+")
    arguments, rows = cli.parse_args(), []
    print(f"{'% right first':14}" + "".join(f"{name:>18}" for name in PLACES))
    for name in [*arguments.names, "mean"]:
        rows.append(measure(arguments.data / name) if name in arguments.names else list(np.mean(rows, axis=0)))
        print(f"{name:14}" + "".join(f"{one:18.1f}" for one in rows[-1]), flush=True)


if __name__ == "__main__":
    main()
