"""`move --thread` and `file --sent`, which copy the owner's sent mail."""

from itertools import count

import pytest
from conversations import ADA, exchange, reply
from proxy import Fault
from support import OWNER, TOPICS, Mailbox, letter

SENT = ("file", "--sent", "--min-probability", "0.3")


@pytest.fixture(params=["maildir", "imap"])
def owner(request, mailwren, tmp_path):
    """The owner's own program on an account that has been added."""
    if request.param == "imap":
        account = request.getfixturevalue("empty_account")
        account.make("Sent", "Trash")
        mailwren("add", *account.fill(each=4).address())
        return account
    mailbox = Mailbox(tmp_path / "Mail").fill(each=4)
    mailwren("add", mailbox.root)
    return mailbox


def move_thread(mailwren, *arguments):
    mailwren("sync")
    return mailwren.json("move", "--thread", mailwren.find("thanksword")["id"], *arguments)


def put_sent(owner, flags="S"):
    sender, subject, body = TOPICS["Travel"]
    owner.put("Sent", raw := letter(f"Re: {subject}", f"{body} sentword", OWNER, 21, to=sender), flags)
    return raw


def test_a_conversation_is_filed_with_a_copy_of_its_sent_mail_and_undone(mailwren, owner):
    question, answer, thanks = exchange(owner)
    before = owner.state()
    assert [row["action"] for row in move_thread(mailwren, "Travel")["moves"]] == ["move", "copy", "move"]
    assert [owner.where(raw) for raw in (question, answer, thanks)] == [["Travel"], ["Sent", "Travel"], ["Travel"]]
    assert mailwren.taught(mailwren.find("answerword")["id"]) == {"Travel"}
    again = move_thread(mailwren, "Travel")
    assert (again["run"], again["already_there"]) == (None, 3)
    assert "put 2 messages back and removed 1 copy" in mailwren("undo")
    assert owner.state() == before and mailwren.taught(mailwren.find("answerword")["id"]) == set()


def test_refiling_moves_the_copy_and_undo_follows_it_back_through_every_run(mailwren, owner):
    _, answer, _ = exchange(owner)
    before = owner.state()
    move_thread(mailwren, "Travel")
    mailwren("undo", mailwren.json("undo")["run"])
    move_thread(mailwren, "Bills")
    assert owner.where(answer) == ["Bills", "Sent"]
    mailwren("undo")
    mailwren("undo")
    assert owner.state() == before


def test_sent_mail_leaves_sent_only_when_asked(mailwren, owner):
    question, answer, _ = exchange(owner)
    [left] = move_thread(mailwren, "Trash")["left_alone"]
    assert "--move-sent" in left["note"] and (owner.where(question), owner.where(answer)) == (["Trash"], ["Sent"])
    mailwren("undo")
    move_thread(mailwren, "Travel", "--move-sent")
    assert owner.where(answer) == ["Travel"]
    mailwren("undo")
    assert owner.where(answer) == ["Sent"]


def test_trash_drafts_and_other_accounts_stay_out_of_it(mailwren, mailbox, tmp_path):
    question, _, _ = exchange(mailbox)
    other = Mailbox(tmp_path / "Other")
    for box, folder in ((mailbox, "Trash"), (mailbox, "Drafts"), (other, "INBOX")):
        box.put(folder, reply(question, folder, ADA, 23), "S")
    mailwren.read(mailbox, other)
    shown = mailwren("move", "--thread", mailwren.find("thanksword")["id"], "Trips")
    assert "it is in Trash" in shown and "it is in Drafts" in shown and "other accounts, and left there: 1" in shown
    assert "3 messages (1 copied from Sent) in the new folder Trips" in shown
    assert "--thread" in mailwren.refuses("move", "--move-sent", 1, "Trips")
    assert "--sent" in mailwren.refuses("file", "--move")


def test_sent_mail_is_copied_once_and_teaches_only_when_confirmed(mailwren, owner):
    raw = put_sent(owner)
    assert "Would file copies of 1 sent message" in mailwren(*SENT) and owner.where(raw) == ["Sent"]
    [row] = mailwren.json(*SENT, "--apply")["moves"]
    assert mailwren.json(*SENT, "--apply")["staying"] == {"already_filed": 1}
    assert owner.where(raw) == ["Sent", "Travel"] and mailwren.taught(row["id"]) == set()
    assert mailwren.json("log", 1)[0]["action"] == "copy"
    mailwren("confirm")
    assert mailwren.taught(row["id"]) == {"Travel"}
    mailwren("undo")
    assert owner.where(raw) == ["Sent"] and mailwren.taught(row["id"]) == set()


def test_sent_mail_follows_the_rules_about_its_matter(mailwren, mailbox):
    mailbox.make("Junk")
    sent = {word: letter(word, sender=OWNER, to="eva@example.net") for word in ("descant", "lottery", "other")}
    for raw in [*sent.values(), kept := letter("Flight secret", TOPICS["Travel"][2], OWNER, to=TOPICS["Travel"][0])]:
        mailbox.put("Sent", raw, "S")
    mailwren.read(mailbox)
    rules = f"from example.org or not to {OWNER} -> Bills", "subject descant -> Choir", "subject lottery -> Junk"
    (mailwren.home / "rules.txt").write_text("\n".join([*rules, "subject secret -> keep"]))
    assert mailwren.json("file", "--sent", "--apply")["staying"] == {"rule": 2, "unsure": 1}
    assert [mailbox.where(raw) for raw in [*sent.values(), kept]] == [["Choir", "Sent"], ["Sent"], ["Sent"], ["Sent"]]


def test_sent_mail_is_moved_on_request_and_stays_once_put_back(mailwren, owner):
    raw = put_sent(owner)
    mailwren(*SENT, "--apply", "--move")
    assert owner.where(raw) == ["Travel"]
    owner.move(raw, "Sent")
    assert mailwren.json(*SENT, "--apply")["staying"] == {"put_back": 1}


@pytest.fixture
def copied(mailwren, mailbox):
    """The original in Sent and our copy of it."""
    put_sent(mailbox)
    mailwren.read(mailbox)
    before = set(mailbox.files())
    mailwren(*SENT, "--apply")
    [original], [copy] = (mailbox.root / "Sent" / "cur").iterdir(), set(mailbox.files()) - before
    return original, copy


def test_a_copy_that_the_owner_deleted_is_not_made_again(mailwren, copied):
    copied[1].unlink()
    assert mailwren.json(*SENT, "--apply")["staying"] == {"put_back": 1}


def test_undo_keeps_the_copy_once_the_original_is_gone(mailwren, copied):
    copied[0].unlink()
    assert "its original has been moved or deleted" in mailwren("undo") and copied[1].exists()
    assert "nothing to undo" in mailwren("undo")


def test_undo_never_removes_the_owners_own_copy(mailwren, mailbox, copied):
    original, copy = copied
    owners = mailbox.put("Travel", original.read_bytes(), "S", name="0.first")
    redo = mailwren.json("undo")["run"]
    assert owners.exists() and not copy.exists()
    assert "already in Travel" in mailwren("undo", redo)


def test_undo_does_not_take_a_stand_in_for_its_copy(mailwren, mailbox, copied):
    original, copy = copied
    copy.unlink()
    owners = mailbox.put("Travel", original.read_bytes(), "S")
    assert "may not be the copy" in mailwren("undo") and owners.exists()


def test_undo_knows_its_copy_after_mbsync_has_numbered_it(mailwren, mailbox, copied):
    original, copy = copied
    copy.rename(copy.with_name(copy.name.replace(".mailwren", ".mailwren,U=7")))
    mailwren("undo")
    assert mailbox.where(original.read_bytes()) == ["Sent"]


@pytest.mark.parametrize("fault", [Fault.CUT_BEFORE, Fault.CUT_AFTER])
def test_a_cut_while_copying_or_undoing_leaves_the_journal_true(mailwren, empty_account, proxy, fault):
    empty_account.make("Travel")
    empty_account.put("Sent", raw := letter("thanksword", sender=OWNER, to=ADA), "S")
    mailwren("add", *empty_account.address(proxy.port))
    mailwren("sync")
    for command, wanted in ((("move", "--thread", 1, "Travel"), 1), (("undo",), 0)):
        for point in count():
            proxy.once("^UID (COPY|STORE|EXPUNGE)", fault, skip=point)
            mailwren.attempt(*command)
            proxy.meddle = lambda command: None
            mailwren("sync")
            standing = sum(run["moves"] - run["undone"] for run in mailwren.json("log") if not run["undoes"])
            assert empty_account.where(raw) == ["Sent", *["Travel"] * standing]
            if standing == wanted:
                break
    assert not proxy.sent("^CLOSE|^EXPUNGE")
