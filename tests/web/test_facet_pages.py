from playwright.sync_api import expect
from support import Mailbox, letter


def test_facets_are_filtered_corrected_and_made_in_the_browser(tmp_path, mailwren, browse):
    box = Mailbox(tmp_path / "Mail")
    box.put("INBOX", letter("Your invoice 2041", "The amount due is $84.00, payable within 14 days."))
    box.put("INBOX", letter("Figures", "Could you send me the <b>report</b> by Friday?", "bo@work.example", 1))
    mailwren.read(box)
    tab = browse()
    page, ask = tab.page, tab.served.ask

    page.get_by_label("Facets").get_by_role("link", name="act: request").click()
    expect(page.locator(".subject")).to_have_text(["Figures"])
    page.get_by_role("link", name="Figures").click()
    expect(page.locator(".described")).to_contain_text("<b>report</b>")
    page.wait_for_load_state()  # until then the page has no script to post the choice
    page.get_by_label("Tone").select_option("worried")
    expect(page.get_by_role("button", name="Take it back")).to_be_visible()
    assert mailwren.find("tone:worried")["subject"] == "Figures"

    assert ask("/api/facets/add", {"facet": "project", "values": "house, car"}).json()["project"] == ["car", "house"]
    [bill] = ask("/api/facets/teach", {"query": "invoice", "term": "project:house"}).json()["ids"]
    assert ask(f"/api/labels?id={bill}").json()[bill][0]["value"] == "house"
    assert [row["id"] for row in ask("/api/inbox?only=project:house").json()["rows"]] == [bill]
    assert "Your project" in ask("/api/search/filters?q=invoice").json()["groups"]
    assert ask("/api/label", {"messages": bill, "facet": "project", "value": "boat"}).status == 400
    assert "1 label" in ask("/facets").text
    assert "project" not in ask("/api/facets/remove", {"facet": "project"}).json()
