import shutil

import pytest
from support import OWNER, Mailbox, about, letter

from mailwren.assistant import replay

BAR = ("--min-probability", "0.5")


def test_the_inbox_has_three_folders_with_reasons(mailwren, mailbox):
    mailbox.put("INBOX", about("Travel"))
    mailwren.read(mailbox)
    [row] = mailwren.json("inbox")
    assert row["suggestions"][0]["folder"] == "Travel"
    assert len(row["suggestions"]) == 3
    assert all(one["reasons"] for one in row["suggestions"])
    assert "trips@air.example" in " ".join(mailwren.json("why", row["id"])["folders"][0]["evidence_for"])
    assert "against:" in mailwren("why", row["id"])


def test_file_shows_a_plan_applies_it_and_undo_restores_every_name(mailwren, mailbox):
    mailbox.put("INBOX", trip := about("Travel"))
    mailbox.put("INBOX", bill := about("Bills"), "S")
    mailbox.put("INBOX", flagged := about("Choir"), "F")
    mailwren.read(mailbox)
    before, contents = mailbox.state(), mailbox.anywhere()
    plan = mailwren.json("file", *BAR)
    assert {(move["folder"], move["unread"]) for move in plan["moves"]} == {("Travel", True), ("Bills", False)}
    assert mailbox.state() == before
    mailwren("file", *BAR, "--apply")
    assert [mailbox.where(raw) for raw in (trip, bill, flagged)] == [["Travel"], ["Bills"], ["INBOX"]]
    assert mailbox.anywhere() == contents
    mailwren("undo")
    assert mailbox.state() == before
    assert [(run["kind"], run["moves"], run["undone"]) for run in mailwren.json("log")] == [
        ("undo", 2, 0),
        ("file", 2, 2),
    ]
    assert "nothing to undo" in mailwren("undo")


def test_mail_below_the_bar_stays(mailwren, mailbox):
    mailbox.put("INBOX", letter("Are you free for chess?", "A rook for a pawn.", day=20))
    mailwren.read(mailbox)
    plan = mailwren.json("file", "--apply")
    assert (plan["moves"], plan["staying"], plan["run"]) == ([], {"unsure": 1}, None)


def test_undo_leaves_alone_and_names_what_the_owner_moved_since(mailwren, mailbox):
    mailbox.put("INBOX", moved := about("Travel", note="rehomed"))
    mailbox.put("INBOX", opened := about("Bills"))
    mailwren.read(mailbox)
    mailwren("file", *BAR, "--apply")
    mailbox.move(moved, "Choir")
    mailbox.flag(opened, "RS")
    assert "rehomed" in mailwren("undo")
    assert (mailbox.where(moved), mailbox.where(opened)) == (["Choir"], ["INBOX"])
    assert mailbox.path_of(opened).name.endswith("RS")


def test_runs_are_undone_by_number_in_any_order_and_an_undo_can_be_undone(mailwren, mailbox):
    mailbox.put("INBOX", first := letter("first"))
    mailbox.put("INBOX", second := letter("second"))
    mailwren.read(mailbox)
    run = mailwren.json("move", mailwren.find("first")["id"], "Bills")["run"]
    mailwren("move", mailwren.find("second")["id"], "Choir")
    undoing = mailwren.json("undo", run)["run"]
    assert (mailbox.where(first), mailbox.where(second)) == (["INBOX"], ["Choir"])
    assert mailwren.taught(mailwren.find("first")["id"]) == set()
    mailwren("undo", undoing)
    assert mailbox.where(first) == ["Bills"]
    mailwren("undo")
    mailwren("undo")
    assert mailbox.where(first) + mailbox.where(second) == ["INBOX", "INBOX"]


def test_a_message_moved_twice_goes_back_step_by_step(mailwren, mailbox):
    mailbox.put("INBOX", raw := about("Travel", note="twice"))
    mailwren.read(mailbox)
    number = mailwren.find("twice")["id"]
    mailwren("file", *BAR, "--apply")
    mailwren("move", number, "Bills")
    assert mailwren.taught(number) == {"Bills"}
    mailwren("undo")
    assert (mailbox.where(raw), mailwren.taught(number)) == (["Travel"], set())
    mailwren("undo")
    assert mailbox.where(raw) == ["INBOX"]


def test_a_message_that_the_owner_moves_back_is_never_moved_again_and_outweighs_history(mailwren, mailbox):
    mailbox.put("INBOX", raw := about("Travel", note="mine"))
    mailwren.read(mailbox)
    mailwren("file", *BAR, "--apply")
    mailbox.move(raw, "INBOX")
    mailwren("file", "--min-probability", "0", "--backlog", "--apply")
    assert mailbox.where(raw) == ["INBOX"]
    mailbox.put("INBOX", like_it := about("Travel", 21, note="mine"))
    mailwren("file", "--apply")
    assert mailbox.where(like_it) == ["INBOX"]


def test_mail_in_the_inbox_and_in_folders_teaches_each_and_gets_no_second_copy(mailwren, mailbox):
    raw = about("Travel", note="labelled")
    for folder in ("INBOX", "Travel", "Bills"):
        mailbox.put(folder, raw, "S")
    mailwren.read(mailbox)
    before, number = mailbox.state(), mailwren.find("labelled")["id"]
    assert mailwren.taught(number) == {"Travel", "Bills"}
    assert mailwren.json("file", *BAR, "--apply")["staying"] == {"already_filed": 1}
    assert "already in Travel" in mailwren("move", number, "Travel")
    assert mailbox.state() == before


def test_a_manual_only_folder_is_suggested_but_not_filed_into(mailwren, mailbox):
    mailbox.put("INBOX", raw := about("Travel", note="next"))
    mailwren.read(mailbox)
    mailwren("folders", "set", "Travel", "--manual-only")
    mailwren("file", "--min-probability", "0", "--apply")
    assert (next(iter(mailwren.suggested("next"))), mailbox.where(raw)) == ("Travel", ["INBOX"])


def test_a_level_that_is_no_folder_stands_for_those_below_it(mailwren, mailbox):
    for name in ("Work/Clients/Acme", "Work/Tax"):
        mailbox.put(name, letter(name), "S")
    mailwren.read(mailbox)
    assert len(mailwren.json("search", "folder:work")) == 2
    assert mailwren.find("folder:clients")["subject"] == "Work/Clients/Acme"
    assert "Work/Tax" in mailwren("auto", "set", "Work", "on-arrival")
    assert "only other folders" in mailwren.refuses("folders", "set", "Work", "--role", "archive")
    assert [row["mode"] for row in mailwren.json("folders", "set", "Work", "--ignored")["folders"]] == ["ignored"] * 2


def test_backlog_files_the_pile_that_was_read_and_left(mailwren, mailbox):
    pile = [about("Travel", 12 + day) for day in range(30)]
    for raw in pile:
        mailbox.put("INBOX", raw, "S")
    mailbox.put("Bills", about("Bills", 100), "S")
    mailwren.read(mailbox)
    assert mailwren.json("file", *BAR)["staying"] == {"left": 30}
    assert mailwren.json("inbox", "--backlog")[0]["suggestions"][0]["probability"] > 0.5
    mailwren("file", "--backlog", *BAR, "--apply")
    assert {folder for raw in pile for folder in mailbox.where(raw)} == {"Travel"}


def test_move_teaches_a_new_folder_at_once(mailwren, mailbox):
    for note in ("monday", "friday"):
        mailbox.put("INBOX", letter(f"Chess club {note}", "A rook for a pawn.", "club@chess.example", 20))
    mailwren.read(mailbox)
    assert "the new folder Chess" in mailwren("move", mailwren.find("monday")["id"], "Chess")
    assert next(iter(mailwren.suggested("friday"))) == "Chess"


def test_a_mistyped_folder_is_not_made(mailwren, mailbox):
    mailbox.put("INBOX", raw := letter("loose"))
    mailwren.read(mailbox)
    number = mailwren.find("loose")["id"]
    assert 'Did you mean "Travel"' in mailwren.refuses("move", number, "Travle")
    mailwren("move", number, "Travels", "--create")
    assert mailbox.where(raw) == ["Travels"]


def test_with_too_little_filed_mail_there_are_no_percentages_and_no_moves(mailwren, tmp_path):
    box = Mailbox(tmp_path / "Mail").fill(each=1)
    box.put("INBOX", raw := about("Travel", note="next"))
    mailwren.read(box)
    for command in (["inbox"], ["why", mailwren.find("next")["id"]], ["replay"], ["status"], ["doctor"]):
        output = mailwren(*command)
        assert "too little filed mail" in output
        assert "mailwren move" in output
        assert "%" not in output
    assert "too little filed mail" in mailwren("file", "--apply", "--min-probability", "0")
    assert box.where(raw) == ["INBOX"]


def test_replay_counts_received_mail_only_and_never_filed_mail_as_a_mistake(mailwren, mailbox):
    mailbox.put("Sent", letter(sender=OWNER), "S")
    mailbox.put("Travel", letter(sender=OWNER, day=13), "S")
    mailbox.put("Trash", about("Travel", 14), "S")
    mailbox.put("Bills", about("Choir", 15), "S")
    mailbox.put("INBOX", about("Bills", 16))
    mailwren.read(mailbox)
    mailwren("file", *BAR, "--apply")
    [record] = mailwren.json("replay", *BAR)["accounts"]
    overall = record["overall"]
    assert (overall["filed"], record["never_filed"]) == (36 + 1 - 10, 1)
    assert (overall["right_first"], overall["right_in_three"]) == (pytest.approx(26 / 27), 1)
    assert (overall["wrong"], overall["wrong_never_filed"]) == (2, 1)
    assert record["confusions"] == [{"folder": "Bills", "mistaken_for": "Choir", "messages": 1}]
    assert {row["folder"]: row["wrong"] for row in record["folders"]} == {"Travel": 1, "Choir": 1, "Bills": 0}
    assert mailwren.json("replay", "--last", "25")["accounts"][0]["overall"]["filed"] == 23


def test_a_short_replay_learns_only_so_far_back_but_knows_every_folder(mailwren, mailbox, monkeypatch):
    monkeypatch.setattr(replay, "_MOST_LEARNED_FIRST", 0)
    monkeypatch.setattr(replay, "_FEWEST_OF_A_FOLDER", 2)
    for day in (-9, -8, -7):
        mailbox.put("Quiet", letter(f"Long ago {day}", day=day), "S")
    mailwren.read(mailbox)
    learned = []
    monkeypatch.setattr(replay.Filer, "learn_many", lambda _, lessons: learned.extend(one.folder for one in lessons))
    mailwren("replay", "--last", "9")
    assert learned == ["Quiet", "Quiet"]


@pytest.mark.parametrize("damage", ["removed", "truncated"])
def test_a_lost_model_is_learned_again(mailwren, mailbox, damage):
    mailbox.put("INBOX", about("Travel", note="next"))
    mailwren.read(mailbox)
    number = mailwren.find("next")["id"]
    before = mailwren.json("why", number)
    if damage == "removed":
        shutil.rmtree(mailwren.home / "models")
    else:
        max(mailwren.home.rglob("*.npy"), key=lambda path: path.stat().st_size).write_bytes(b"\x93NUM")
    assert mailwren.json("why", number) == before
