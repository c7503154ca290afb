from pypdf import PdfReader

from tearsim.addons import pentaquest


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


def test_every_card_is_printed_with_a_back_and_the_rules_follow(cli):
    deck = pentaquest.load_deck()[:10]
    pentaquest.save_deck(deck, "ten.json")
    run = cli("pentaquest", "print", "--deck", "ten.json", "--out", "cards.pdf")
    first, backs, second, back, rules, blank = texts("cards.pdf")
    assert [card.name for card in deck if card.name not in first + second] == []
    assert (backs.count("Pentaquest"), back.count("Pentaquest"), blank) == (9, 1, "")
    assert "quest zone" in rules
    assert "Pages 1-4: the cards." in run.stdout


def test_a_card_shows_its_letters_its_power_and_its_name_as_text(tmp_path):
    card = pentaquest.Card("$x^2$ & Co", "66QQZ", "flip")
    pentaquest.print_deck([card], tmp_path / "one.pdf", one_sided=True, rules=False, save_ink=True, page="letter")
    (page,) = texts(tmp_path / "one.pdf")
    assert "$x^2$ & Co" in page
    assert (page.count("Q"), page.count("Z")) == (2, 1)
    assert "Turn a die over" in page
