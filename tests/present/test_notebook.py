"""A study, a deck and rules in a real Jupyter kernel."""

from pathlib import Path

from jupyter_client.manager import start_new_kernel

CELLS = {
    "study": "spiaggia.compare('<i>Short</i>: turn_limit=5', players=6, games=2000, out='idea')",
    "cards": "spiaggia.cards(games=20, out='cards')",
    "deck": "spiaggia.Deck('<i>mine', [replace(first, text='<i>Ouch', image='absent.png'), *others])",
    "rules": "spiaggia.Rules(players=5, turn_limit=5)",
    "class": "spiaggia.Deck",
}


def shown_by(client, code):
    messages = []
    reply = client.execute_interactive(code, output_hook=messages.append, timeout=300)
    assert reply["content"]["status"] == "ok" and "error" not in [one["msg_type"] for one in messages], messages
    return next((one["content"]["data"] for one in messages if one["msg_type"] == "execute_result"), {})


def test_each_shows_itself_and_names_stay_text(scratch, monkeypatch, visit):
    for name in ("IPYTHONDIR", "JUPYTER_RUNTIME_DIR", "JUPYTER_DATA_DIR"):
        monkeypatch.setenv(name, str(scratch / "jupyter"))
    manager, client = start_new_kernel()
    try:
        shown_by(
            client, "import spiaggia; from dataclasses import replace; first, *others = spiaggia.default_deck().cards"
        )
        shown = {name: shown_by(client, code) for name, code in CELLS.items()}
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)
    assert list(shown.pop("class")) == ["text/plain"]
    blocks = "".join(f'<div id="{name}">{data["text/html"]}</div>' for name, data in shown.items())
    Path("notebook.html").write_text(f'<meta charset="utf-8"><link rel="icon" href="data:,">{blocks}', encoding="utf-8")
    page = visit("notebook.html", width=900)
    assert page.locator("i").count() == 0
    rows = page.locator("#study table").first.locator("tbody tr").all()
    assert [row.locator("td").first.inner_text() for row in rows] == ["baseline", "<i>Short</i>"]
    assert [row.locator("td").nth(3).get_attribute("class") for row in rows] == ["bad", "good"]
    assert "The deck is reconstructed" in page.inner_text("#study") and "tipo01" in page.inner_text("#cards")
    assert page.locator("#deck .front").count() == 56 and "<i>Ouch" in page.inner_text("#deck")
    assert "5 players" in page.inner_text("#rules") and "at most 5 cards in a turn" in page.inner_text("#rules")
