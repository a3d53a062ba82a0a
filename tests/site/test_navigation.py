from playwright.sync_api import expect

from tests.site.pages import CHAPTERS


def test_next_and_previous_links_walk_the_lesson(visit, address):
    page = visit("")
    walked = []
    for _ in CHAPTERS:
        page.locator(".md-footer__link--next").click()
        page.wait_for_load_state()
        walked.append(page.url.removeprefix(address))
    assert sorted(walked) == CHAPTERS
    page.locator(".md-footer__link--prev").click()
    expect(page).to_have_url(address + walked[-2])


def test_dark_mode_swaps_the_figures(visit):
    page = visit("lesson/deviations/")
    light, dark = page.locator("figure img").all()[-2:]
    expect(light).to_be_visible()
    expect(dark).to_be_hidden()
    page.get_by_title("Switch to dark mode").click()
    expect(dark).to_be_visible()
    expect(light).to_be_hidden()


def test_the_scheme_follows_the_system_until_the_reader_chooses(visit):
    page = visit("", color_scheme="dark")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")
    page.get_by_title("Switch to light mode").click()
    page.reload()
    page.keyboard.press("/")  # loads Material's script, which must agree
    expect(page.locator(".md-search-result__meta")).to_have_text("Type to start searching")
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "default")
    page.keyboard.press("Escape")
    page.get_by_title("Switch to dark mode").click()
    expect(page.locator("body")).to_have_attribute("data-md-color-scheme", "slate")


def test_words_typed_before_the_search_has_loaded_are_searched_for(visit):
    page = visit("lesson/cosine/#exercises")
    held = []
    page.route("**/bundle.*.js", lambda route: held.append(route))
    page.keyboard.press("/")
    page.keyboard.type("kidney stones")
    expect(page.locator(".md-search-result__meta")).to_be_visible()
    held[0].continue_()
    expect(page.locator(".md-search-result__link").first).to_be_in_viewport(timeout=20_000)
    expect(page.locator("#__search")).to_be_checked()
    assert page.url.endswith("#exercises")


def test_menu_and_search_on_a_phone(visit):
    page = visit("lesson/cosine/", viewport={"width": 360, "height": 740}, has_touch=True)
    page.locator(".md-header [for=__drawer]").tap()
    page.locator(".md-sidebar--primary").get_by_role("link", name="Recap").tap()
    expect(page.locator("h1")).to_contain_text("Recap")
    page.wait_for_load_state()
    page.locator(".md-header__button[for=__search]").tap()
    page.keyboard.type("masking")
    expect(page.locator(".md-search-result__link").first).to_be_visible()


def test_search_leads_to_the_page(visit):
    page = visit("")
    page.get_by_role("textbox", name="Search").press_sequentially("kidney stones")
    page.locator(".md-search-result__link").first.click()
    expect(page.locator("h1")).to_contain_text("Simpson")
