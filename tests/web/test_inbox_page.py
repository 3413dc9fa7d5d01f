from live import eventually
from playwright.sync_api import expect
from support import about, letter, user_data


def in_inbox(mailwren, mailbox, *mails):
    for raw in mails:
        mailbox.put("INBOX", raw)
    mailwren.read(mailbox)
    return mails


def test_filing_by_keys_names_and_clicks_and_undoing(mailwren, mailbox, browse):
    hostile = letter("<img src=x onerror=alert(1)>", "Paddles.", '"<b>Kim</b>" <kim@boats.example>', 29)
    trip, odd, bill, choir = in_inbox(
        mailwren, mailbox, about("Travel", 30), hostile, about("Bills", 28), about("Choir", 27)
    )
    tab = browse()
    page = tab.page
    expect(page.locator(".message").nth(1)).to_contain_text("<img src=x onerror=alert(1)>")
    assert tab.serious_faults() == []
    page.keyboard.press("1")
    expect(page.locator("#toast")).to_contain_text("Filed 1 message in Travel")
    assert mailbox.where(trip) == ["Travel"]
    page.keyboard.press("f")
    page.keyboard.type("Boats & 'co")
    assert tab.serious_faults() == []
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("Filed 1 message in Boats & 'co")
    assert mailbox.where(odd) == ["Boats & 'co"]
    page.locator(".current .choice").first.dblclick()
    expect(page.locator("#toast")).to_contain_text("Filed 1 message in Bills")
    assert (mailbox.where(bill), mailbox.where(choir)) == (["Bills"], ["INBOX"])
    page.keyboard.press("u")
    expect(page.locator("#toast")).to_contain_text("Put 1 message back")
    assert mailbox.where(bill) == ["INBOX"]
    expect(page.locator(".current")).to_contain_text("Electricity")


def test_a_group_is_filed_by_one_click_without_what_was_unticked_or_flagged(mailwren, mailbox, browse):
    mailbox.put("INBOX", flagged := about("Travel", 19), "F")
    newest, *rest = in_inbox(mailwren, mailbox, *(about("Travel", 21 - number / 100) for number in range(51)))
    tab = browse()
    tab.page.get_by_role("link", name="By folder").click()
    tab.page.get_by_role("checkbox").first.uncheck()
    assert tab.serious_faults() == []
    tab.page.get_by_role("button", name="File 50").click()
    expect(tab.page.locator("#toast")).to_contain_text("Filed 50 messages in Travel")
    assert [mailbox.where(raw) for raw in (flagged, newest, *rest)] == [["INBOX"]] * 2 + [["Travel"]] * 50


def test_a_conversation_is_filed_whole_and_sent_mail_is_copied(mailwren, mailbox, browse):
    question = about("Choir", 20, "tour").replace(b"Message-ID: <", b"Message-ID: <q@made.up>\nX-Old: <")
    answer = letter(
        "Re: tour", "I will come.", "robin@example.org", 21, "In-Reply-To: <q@made.up>\n", "ines@choir.example"
    )
    query = letter("Electricity invoice", "Is this invoice paid?", "robin@example.org", 22, to="billing@power.example")
    for raw in (answer, query):
        mailbox.put("Sent", raw, "S")
    in_inbox(mailwren, mailbox, question)
    page = browse().page
    page.keyboard.press("Shift+Digit1")
    expect(page.locator("#toast")).to_contain_text("Filed 2 messages in Choir")
    expect(page.get_by_text("The inbox is clear")).to_be_visible()
    page.get_by_role("link", name="Sent mail").click()
    page.locator(".current").get_by_role("button", name="Bills").click()
    expect(page.locator("#toast")).to_contain_text("Filed 1 message in Bills")
    assert mailbox.where(query) == ["Bills", "Sent"]
    assert mailbox.where(answer) == ["Choir", "Sent"]


def test_a_stale_page_moves_nothing_again(mailwren, mailbox, serve):
    [raw] = in_inbox(mailwren, mailbox, about("Travel"))
    served = serve()
    [row] = served.ask("/api/inbox").json()["rows"]
    choice = {"account": "Mail", "messages": [row["id"]], "origin": "INBOX"}
    run = served.ask("/api/move", choice | {"folder": "Travel"}).json()["run"]
    for again in ({"folder": "Bills"}, {"folder": "Bills", "thread": True}, {"folder": "New", "create": True}):
        assert served.ask("/api/move", choice | again).json()["run"] is None
    assert mailbox.where(raw) == ["Travel"]
    assert not (mailbox.root / "New").exists()
    assert [len(served.ask("/api/undo", {"run": run}).json()["moves"]) for _ in range(2)] == [1, 0]
    assert "no folder" in served.ask("/api/move", choice | {"folder": "Nowhere"}).json()["error"]


def test_the_app_watches_and_its_suggestions_follow_a_lesson(mailwren, mailbox, serve):
    mailwren.read(mailbox)
    served = serve("--port", "0")
    for day in (20, 21):
        mailbox.put("INBOX", letter("Kayak for sale", "With paddle.", "kim@boats.example", day))
    eventually(lambda: served.ask("/api/inbox").json()["total"] == 2)
    older = served.ask("/api/inbox").json()["rows"][1]["id"]
    served.ask(
        "/api/move", {"account": "Mail", "messages": [older], "origin": "INBOX", "folder": "Boats", "create": True}
    )
    eventually(lambda: served.ask("/api/inbox").json()["rows"][0]["suggestions"][0]["folder"] == "Boats")


def test_the_page_after_an_older_one_is_prepared(mailwren, mailbox, serve):
    in_inbox(mailwren, mailbox, *(about("Travel", 20 + day, f"no. {day}") for day in range(33)))
    newest, *_, oldest = (int(row["id"]) for row in mailwren.json("search", "in:inbox", "--all"))
    assert "Older" in serve().ask(f"/?before={newest}&led=0").text
    eventually(lambda: oldest in {row[0] for row in user_data(mailwren.home, ["facet_guesses"])["facet_guesses"]})


def test_paging_skips_nothing_although_mail_leaves_meanwhile(mailwren, mailbox, serve):
    in_inbox(mailwren, mailbox, *(about("Travel", 20, f"no. {number}") for number in range(5)))
    served, seen, more = serve(), ["0"], True
    while more:
        listing = served.ask(f"/api/inbox?limit=2&before={seen[-1]}").json()
        seen, more = seen + [row["id"] for row in listing["rows"]], listing["more"]
        served.ask("/api/move", {"account": "Mail", "messages": seen[-1:], "origin": "INBOX", "folder": "Travel"})
    assert len(seen[1:]) == len(set(seen[1:])) == 5
