"""Remake docs/images/report.png from the demo pool. It needs chromium and the `test` extra."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WIDTH, TALLEST = 1200, 1000


def main() -> None:
    sys.path.insert(0, str(ROOT))
    from condorlint.render import render
    from condorlint.usecases.check import judge
    from condorlint.usecases.collect import collect
    from tests.rig.browser import chromium

    html = render(judge(collect(ROOT / "inventories" / "demo.yml")), "html")
    with chromium() as browser:
        page = browser.new_page(viewport={"width": WIDTH, "height": TALLEST}, color_scheme="light")
        page.set_content(html)
        # End between two findings, and not in the middle of one.
        ends = page.eval_on_selector_all(
            ".card", "cards => cards.map(c => c.getBoundingClientRect().bottom + 9)"
        )
        clip = {"x": 0, "y": 0, "width": WIDTH, "height": max(end for end in ends if end <= TALLEST)}
        page.screenshot(path=ROOT / "docs" / "images" / "report.png", clip=clip)


if __name__ == "__main__":
    main()
