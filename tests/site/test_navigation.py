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


def test_search_leads_to_the_page(visit):
    page = visit("")
    page.get_by_role("textbox", name="Search").press_sequentially("kidney stones")
    page.locator(".md-search-result__link").first.click()
    expect(page.locator("h1")).to_contain_text("Simpson")
