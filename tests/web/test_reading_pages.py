from email.message import EmailMessage
from pathlib import Path

from playwright.sync_api import expect
from support import about, letter

from mailwren.assistant import narrowing
from mailwren.assistant.home import Home

PIXEL = bytes.fromhex("47494638396101000100800000000000ffffff21f90401000000002c00000000010001000002024401003b")
HOSTILE = r"""<html><head><base href="http://base.example/"><meta http-equiv="refresh" content="0;url=http://go.example">
<link rel="stylesheet" href="http://sheet.example/a.css"><link rel="preconnect" href="http://early.example">
<style>@import "http://import.example/a.css"; h1 { color: rgb(1, 2, 3); background: url(http://css.example/a.png) }
@font-face { font-family: f; src: url(/font) } p { font-family: f; background: u\72l(http://escape.example/a) }
b { background: image-set("http://set.example/a.png" 1x) }</style></head>
<body onload="top.ran = 1"><h1>Great offer</h1><script>top.ran = 1</script><p>Only <b>today</b></p>
<img src="http://pixel.example/a.gif" srcset="http://srcset.example/a.gif 2x" onerror="top.ran = 1">
<img src="/api/health"><img src="//relative.example/a.gif"><img id="own" src="cid:logo@made.up">
<form action="http://form.example"><input name="password"><button>Sign in</button></form>
<svg onload="top.ran = 1"><image href="http://svg.example/a.png"/></svg><iframe src="http://frame.example"></iframe>
<video poster="http://video.example/a.png"></video><object data="http://object.example"></object>
<a href="javascript:top.ran = 1">Run</a>
<a href="http://shop.example/" ping="http://ping.example" target="_top">Shop</a>
<blockquote type="cite">{}</blockquote>""".replace("{}", "Earlier words. " * 30)


def hostile_mail():
    mail = EmailMessage()
    mail["From"], mail["Subject"] = '"<b>Kim</b>" <kim@boats.example>', "<script>top.ran = 1</script> offer"
    mail.set_content("The offer in plain words.")
    mail.add_alternative(HOSTILE, subtype="html")
    mail.get_payload()[1].add_related(PIXEL, "image", "gif", cid="<logo@made.up>")
    mail.add_attachment("<script>top.ran = 1</script>", subtype="html", filename="../../bill\u202e.html")
    return mail.as_bytes()


def test_hostile_mail_runs_nothing_and_fetches_only_pictures_and_only_when_asked(mailwren, mailbox, browse):
    mailbox.put("INBOX", hostile_mail())
    mailwren.read(mailbox)
    tab, path = browse(), f"/message/{mailwren.find('offer')['id']}"
    page, attempts = tab.page, []
    page.on("request", lambda request: attempts.append(request))
    page.goto(path)
    frame = page.frame_locator("#letter iframe")
    expect(frame.get_by_text("Great offer")).to_have_css("color", "rgb(1, 2, 3)")
    expect(frame.locator("#own")).to_have_js_property("naturalWidth", 1)
    expect(frame.get_by_text("Earlier words")).to_be_hidden()
    expect(frame.locator("script, form, input, svg, iframe, object, video, link, base")).to_have_count(0)
    [link] = frame.locator("a[href]").all()
    assert [link.get_attribute(name) for name in ("target", "rel", "ping")] == ["_blank", "noopener noreferrer", None]
    assert tab.serious_faults() == []
    assert {one.url for one in attempts if one.frame != page.main_frame} == {f"{tab.served.origin}{path}/frame"}
    assert (tab.foreign, page.evaluate("window.ran")) == ([], None)
    policy = tab.served.ask(f"{path}/frame").headers["Content-Security-Policy"]
    assert ("default-src 'none'" in policy, "sandbox" in policy, "script" in policy) == (True, True, False)

    with page.expect_download() as saved:
        page.get_by_role("link", name="bill.html").click()
    assert saved.value.suggested_filename == "bill.html"
    assert b"top.ran" in Path(saved.value.path()).read_bytes()

    page.get_by_role("button", name="Load pictures").click()
    expect(page.locator("#remote")).to_be_hidden()
    assert set(tab.foreign) == {"http://pixel.example/a.gif", "http://css.example/a.png"}
    referrers = {one.url: one.headers.get("referer", "") for one in attempts}
    assert referrers["http://pixel.example/a.gif"] == ""
    # For a picture in a style sheet, Chromium names the origin whatever the policy says.
    assert referrers["http://css.example/a.png"] in ("", f"{tab.served.origin}/")
    tab.foreign.clear()

    mailbox.root.rename(mailbox.root.with_name("Away"))
    page.goto(path)
    expect(page.get_by_text("This is the stored text")).to_be_visible()
    expect(page.locator("#plain").get_by_text("Great offer")).to_be_visible()
    assert tab.served.ask("/message/999").status == 404
    as_picture = {"Authorization": f"Bearer {tab.served.secret}", "Sec-Fetch-Dest": "image"}
    assert tab.served.ask("/search/export?q=offer", headers=as_picture).status == 403


def test_searching_in_every_kind_then_reading_and_filing(mailwren, mailbox, browse):
    asked = "Should we move the rehearsal to the chapel?"
    question = letter("Chapel", asked, "Ines Berg <ines@choir.example>", 20)
    question = question.replace(b"Message-ID: <", b"Message-ID: <q@made.up>\nX-Old: <")
    words = f"I agree that the chapel is a good idea.\n\nInes wrote:\n> {asked}"
    answer = letter("Re: Chapel", words, "Bo Lind <bo@choir.example>", 21, "In-Reply-To: <q@made.up>\n")
    mailbox.put("Choir/Old rooms", question, "S")
    mailbox.put("INBOX", answer)
    mailwren.read(mailbox)
    tab = browse()
    page = tab.page

    def shows(text):
        expect(page.get_by_role("main").get_by_text(text).first).to_be_visible()
        expect(page.locator("[aria-busy]:visible")).to_have_count(0)
        assert tab.serious_faults() == []

    page.goto("/search?q=chapl")
    page.get_by_role("link", name="chapel").click()
    expect(page.locator("[data-row] mark").first).to_have_text("Chapel")
    page.get_by_text("Summarise these results").click()
    shows("From 2 messages")
    page.get_by_role("link", name="Choir/Old rooms 1").click()
    expect(page.locator("[data-row]")).to_have_count(1)
    with page.expect_download() as saved:
        page.get_by_role("link", name="Download all").click()
    assert question in Path(saved.value.path()).read_bytes()
    page.get_by_title("Remove this filter").click()
    expect(page.locator("[data-row]")).to_have_count(2)
    page.get_by_label("Name this search").fill("rooms")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Saved as")).to_be_visible()
    page.goto("/search?q=is:purple")
    shows("has no meaning")
    page.get_by_role("button", name="Forget rooms").click()
    expect(page.get_by_text("None yet")).to_be_visible()

    page.goto("/search?kind=discussions")
    page.get_by_role("searchbox").fill("chapel")
    page.keyboard.press("Enter")
    shows("2 messages by 2 people")
    page.get_by_role("link", name="Experts").click()
    shows("Wrote on it")
    page.get_by_role("link", name="Bo Lind").click()
    shows("bo@choir.example")
    page.get_by_role("link", name="Re: Chapel").click()
    expect(page.locator(".quote .passage")).to_be_hidden()
    page.get_by_text("Why these folders?").click()
    shows("Conversation 2")
    folder = page.locator("[data-folder]").first.get_attribute("data-folder")
    page.keyboard.press("1")
    expect(page.get_by_text("The inbox is clear")).to_be_visible()
    assert mailbox.where(answer) == [folder]


def test_each_filter_leaves_as_many_matches_as_it_says(mailwren, mailbox, monkeypatch):
    mailbox.put("Travel/Far & wide", about("Travel", 400))
    mailbox.put("INBOX", hostile_mail())
    mailwren.read(mailbox)
    with Home(mailwren.home) as home:
        monkeypatch.setattr(narrowing, "_READ_AT_A_GLANCE", 0)
        early = narrowing.narrowings(home, "flight", quickly=True)
        assert early.lacks_facets and "Folder" in early.groups and "Type" not in early.groups
        found = narrowing.narrowings(home, '(flight OR "offer')
        assert found == narrowing.narrowings(home, '(flight OR "offer', quickly=True)
        assert (found.counted, found.bounded) == (14, False)
        assert found.groups.keys() >= {"State", "Type", "Folder", "Sender", "Year"}
        for one in (one for group in found.groups.values() for one in group):
            assert len(mailwren.json("search", one.query, "--all")) == one.count, one
        monkeypatch.setattr(narrowing, "MOST_RANKED", 5)
        found = narrowing.narrowings(home, "flight")
        assert (found.counted, found.bounded) == (5, True)
