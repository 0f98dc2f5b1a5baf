"""What a reply can show, and what it cannot make the browser do."""

from playwright.sync_api import expect

from tests.scripted import script

RICH = r"""See main.py, which costs $5 or $10, and $x^2$.

| Name | Count |
|---|--:|
| one<br>two | 3 |

1. First

2. Second
   ```python
   print("<b>")
   ```

\[ \frac{1}{3} \]

```mermaid
graph LR
  Start --> Finish
```

```mermaid
not a diagram
```
"""


def test_tables_code_maths_and_diagrams_are_drawn(new_tab):
    tab = new_tab(permissions=["clipboard-read", "clipboard-write"]).open()
    tab.ask(script(RICH))

    expect(tab.replies).to_contain_text("See main.py, which costs $5 or $10")
    expect(tab.replies.get_by_role("link")).to_have_count(0)
    assert tab.replies.get_by_role("cell").all_inner_texts() == ["one\ntwo", "3"]
    expect(tab.replies.locator(".hljs-string")).to_have_text('"<b>"')
    expect(tab.replies.locator(".katex")).to_have_count(2)
    expect(tab.replies.locator(".diagram svg")).to_contain_text("Finish")
    expect(tab.replies.locator(".code").last).to_contain_text("not a diagram")
    expect(tab.replies.locator(".code").last).to_contain_text("could not be drawn")
    tab.button("Copy code").first.click()
    assert tab.page.evaluate("navigator.clipboard.readText()") == 'print("<b>")'


def test_a_reply_looks_the_same_while_it_streams_as_when_it_is_done(tab):
    text = (
        "# Title\n\n1. One\n\n2. Two\n\n   more\n\n```\na\n\nb\n```\n\nHead\n---\n\n- x\n- y\n\nEnd"
    )
    pieces = [text[start : start + 5] for start in range(0, len(text), 5)]
    # The gate is halfway, so the second half is padding.
    tab.send(script({"text": pieces + [" "] * (len(pieces) + 2), "delay": 0.06, "gate": "g"}))
    expect(tab.replies).to_contain_text("End")
    streamed = tab.replies.inner_html()

    tab.button("Stop").click()
    expect(tab.footers).to_have_count(1)
    tab.page.reload()
    assert tab.replies.inner_html() == streamed


def test_script_in_a_reply_never_runs_and_no_image_loads_unasked(new_tab, scripted):
    # With the content security policy off, the renderer alone must hold.
    tab = new_tab(bypass_csp=True).open()
    outside = f"{scripted.url}/pixel.png?secret=1"
    requested = []
    tab.page.on("request", lambda request: requested.append(request.url))
    parts = [
        "<script>window.ran = true</script>",
        f'<img src="{outside}" onerror="window.ran = true">',
        "[link](javascript:window.ran=true)",
        r"$\href{javascript:window.ran=true}{x}$",
        '```"><img src=x onerror="window.ran=true">\ncode\n```',
        f"![a chart]({outside})",
        '```mermaid\ngraph LR\n  A --> B\n  click A "javascript:window.ran=true"\n```',
    ]
    tab.ask(script("\n\n".join(parts)))

    expect(tab.replies.locator(".katex")).to_have_count(1)
    tab.replies.locator(".diagram .node").first.click()
    expect(tab.replies).to_contain_text(parts[0])
    expect(tab.replies.locator("script, img, [onerror], [href^=javascript]")).to_have_count(0)
    expect(tab.replies.get_by_role("link", name="a chart")).to_have_attribute("href", outside)
    assert tab.page.evaluate("window.ran") is None
    assert outside not in requested
