"""The filters, the graph, and reading without JavaScript."""

ROWS = ".claims tr[data-status]"


def shown(page, key):
    return page.locator(f"{ROWS}:visible").evaluate_all("(rows, key) => rows.map((row) => row.dataset[key])", key)


def test_each_menu_keeps_exactly_its_rows(front_page):
    for key in ("status", "role", "paper"):
        everything = shown(front_page, key)
        for value in sorted(set(everything)):
            front_page.select_option(f"select[name={key}]", value)
            assert shown(front_page, key) == [value] * everything.count(value)
        front_page.select_option(f"select[name={key}]", "")
        assert shown(front_page, key) == everything


def test_search_finds_an_id_in_any_case(front_page):
    ids = front_page.locator(f"{ROWS}:visible code")
    last = ids.last.text_content()
    front_page.fill("input[name=search]", last.upper())
    assert last in ids.all_text_contents()
    front_page.fill("input[name=search]", f"{last} no-such-word")
    assert ids.count() == 0


def test_a_count_leads_to_that_many_rows(front_page):
    for tile in front_page.locator("[data-show]").all():
        tile.click()
        assert shown(front_page, "status") == [tile.get_attribute("data-show")] * int(tile.locator("b").inner_text())


def test_the_graph_holds_every_result_and_a_box_opens_its_page(front_page):
    addresses = "(links) => links.map((link) => link.getAttribute('href'))"
    results = front_page.locator(".claims [data-role=result] td:first-child a").evaluate_all(addresses)
    assert set(front_page.locator(".node").evaluate_all(addresses)) == set(results)
    for node in (front_page.locator(".node").first, front_page.locator(".node").last):
        claim_id = node.locator("title").text_content().partition(": ")[0]
        node.click()
        assert front_page.locator(".facts code").first.text_content() == claim_id
        front_page.go_back()


def test_no_verdict_is_told_by_colour_alone(front_page):
    wordless = """(nodes) => nodes
      .filter((node) => !node.textContent.includes(node.classList[1].replace("-", " ")))
      .map((node) => node.textContent)"""
    assert front_page.locator(".badge, .node").evaluate_all(wordless) == []


def test_it_reads_without_javascript(browser, report, front_page):
    with browser.new_context(offline=True, java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((report / "index.html").as_uri())
        assert page.locator(f"{ROWS}:visible").count() == front_page.locator(ROWS).count() > 0
        assert page.locator("form").is_hidden()
        page.locator(".claims [data-status=proved] a").first.click()
        assert page.locator("math:visible").count() > 0
