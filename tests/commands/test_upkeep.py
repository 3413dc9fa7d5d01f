import random

import pytest
from support import Mailbox, letter

WORDS = {
    "garden": "compost seedling mulch trellis pruning tomato greenhouse weeding",
    "choir": "cantata tenor rehearsal soprano score concert conductor anthem",
    "tax": "deduction refund assessment receipt allowance income auditor return",
    "boat": "mooring rudder harbour mainsail keel regatta anchor tide",
    "kiln": "glaze stoneware firing porcelain wheel bisque slip potter",
    "bees": "hive swarm honey queen frame nectar apiary smoker",
}


def on(topic, number):
    chosen = random.Random(f"{topic}{number}").sample(WORDS[topic].split(), 6)
    return letter(f"{chosen[0]} {chosen[1]} {number}", f"The {' '.join(chosen)}", f"club@{topic}.example", number)


@pytest.fixture
def untidy(tmp_path, mailwren):
    mailbox = Mailbox(tmp_path / "Mail")
    for number in range(14):
        for folder, topic in (("Garden", "garden"), ("Tax", "tax"), ("Hobby", "boat"), ("Hobby", "kiln")):
            mailbox.put(folder, on(topic, number), "S")
        mailbox.put("INBOX", on("bees", number))
    for number in range(22):
        mailbox.put("Choir" if number < 13 else "Singing", on("choir", number), "S")
    mailbox.put("Tax", on("garden", 99), "S")
    mailwren.read(mailbox)
    return mailbox


def by_kind(mailwren, *options):
    rows = mailwren.json("topics", "upkeep", *options)
    assert len({row["kind"] for row in rows}) == len(rows)
    return {row["kind"]: row for row in rows}


def test_each_fault_is_found_mended_and_undone(mailwren, untidy):
    before, found = untidy.state(), by_kind(mailwren)
    assert {kind: (row["folder"], row["messages"]) for kind, row in found.items()} == {
        "topic": ("INBOX", 14),
        "merge": ("Singing", 9),
        "split": ("Hobby", 14),
        "misfiled": ("Tax", 1),
    }
    assert untidy.state() == before
    assert "may belong in Garden" in mailwren("topics", "upkeep")
    assert len(mailwren.json("topics", "show", found["topic"]["id"])["samples"]) == 14
    assert "other than Hobby" in mailwren.refuses("topics", "accept", found["split"]["id"], "--to", " hobby ")
    for kind, options in {"topic": ["--to", "Bees"], "split": ["--to", "Other"], "merge": [], "misfiled": []}.items():
        mailwren("topics", "accept", found[kind]["id"], *options)
    sizes = {name: size for name, size in mailwren.sizes().items() if size}
    assert sizes == {"Bees": 14, "Choir": 22, "Garden": 15, "Hobby": 14, "Other": 14, "Tax": 14}
    assert "Nothing looks amiss" in mailwren("topics", "upkeep")
    assert "dealt with" in mailwren.refuses("topics", "accept", found["merge"]["id"])
    for _ in found:
        mailwren("undo")
    assert sorted(untidy.state().values()) == sorted(before.values())
    assert by_kind(mailwren).keys() == found.keys()


def test_a_dismissal_lasts_while_the_mail_grows_and_other_ids_stay(mailwren, untidy):
    found = by_kind(mailwren)
    for kind in ("topic", "merge", "misfiled"):
        mailwren("topics", "dismiss", found[kind]["id"])
    for number in range(20, 25):
        untidy.put("INBOX", on("bees", number))
    mailwren("sync")
    assert [row["id"] for row in by_kind(mailwren, "--refresh").values()] == [found["split"]["id"]]


def test_a_split_takes_along_the_mail_beyond_the_sample(mailwren, untidy):
    split = by_kind(mailwren)["split"]
    later = {topic: on(topic, 50) for topic in ("boat", "kiln")}
    for raw in later.values():
        untidy.put("Hobby", raw, "S")
    mailwren("sync")
    mailwren("topics", "accept", split["id"], "--to", "Other")
    moved = split["samples"][0]["sender"]
    assert all(untidy.where(raw) == ["Other" if topic in moved else "Hobby"] for topic, raw in later.items())


def test_search_offers_related_words_once_they_are_worked_out(mailwren, untidy):
    for number in range(20, 24):
        untidy.put("INBOX", letter(f"Honey {number}", f"hive nectar, although whom{' swarm' * number}", day=number))
    mailwren("sync")
    assert "Related" not in mailwren("search", "honey")
    [cluster] = mailwren.json("topics", "terms", "Hives", "--count", 6)
    assert set(cluster["words"]) == set(WORDS["bees"].split())
    offered = mailwren("search", "honey").splitlines()[-1].removeprefix("Related words: ").split(", ")
    assert set(offered) <= set(WORDS["bees"].split()) - {"honey"}
    assert "too common or too rare" in mailwren.refuses("topics", "terms", "the")


@pytest.mark.parametrize("copies", [0, 30])
def test_no_mail_and_identical_mail(mailwren, tmp_path, copies):
    mailbox = Mailbox(tmp_path / "Mail")
    for number in range(copies):
        mailbox.put("Same", letter(), "S")
        mailbox.put("INBOX", letter("", "", day=number))
    mailwren.read(mailbox)
    assert "too little mail" in mailwren("topics", "terms")
    assert "Nothing looks amiss" in mailwren("topics", "upkeep")


def test_the_pages_show_dismiss_and_list_clusters(mailwren, untidy, serve):
    finding = by_kind(mailwren)["misfiled"]
    mailwren("topics", "terms")
    served = serve()
    for path in ("/upkeep", f"/upkeep/{finding['id']}"):
        assert f'name="finding" value="{finding["id"]}"' in served.ask(path).text
    assert served.ask("/api/upkeep/dismiss", {"finding": finding["id"]}).status == 200
    assert "misfiled" not in by_kind(mailwren)
    assert mailwren.json("topics", "terms")[0]["words"][0] in served.ask("/terms").text


def test_a_new_topic_leaves_flagged_mail_in_the_inbox(mailwren, untidy):
    untidy.put("INBOX", flagged := on("bees", 15), "F")
    mailwren("sync")
    assert "1 message (flagged)" in mailwren("topics", "accept", by_kind(mailwren)["topic"]["id"], "--to", "Bees")
    assert (untidy.where(flagged), mailwren.sizes()["Bees"]) == (["INBOX"], 14)
