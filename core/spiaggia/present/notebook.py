"""A study and rules as blocks of HTML for a notebook. `card_pages.py` has the block for a deck."""

from __future__ import annotations

from spiaggia.game.deck import default_deck
from spiaggia.game.rules import Rules
from spiaggia.present.blocks import MOST_BRIEF_ROWS, Page
from spiaggia.present.templating import templates
from spiaggia.story.rules_text import rules_sections, settings_in_words


def study_block(page: Page) -> str:
    return templates().get_template("notebook_study.html").render(page=page, most_rows=MOST_BRIEF_ROWS)


def rules_block(rules: Rules) -> str:
    changes, sections = list(settings_in_words(rules)), rules_sections(rules, default_deck())
    return (
        templates()
        .get_template("notebook_rules.html")
        .render(players=rules.players, changes=changes, sections=sections)
    )
