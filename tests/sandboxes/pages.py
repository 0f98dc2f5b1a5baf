"""A small site for a sandbox to serve to its own browser."""

SERVE = """
python -m http.server 8000 >/dev/null 2>&1 &
until curl -so /dev/null localhost:8000; do sleep 0.05; done
"""
HEAD = "<!doctype html><meta charset=utf-8>"
SHOP = """<title>Shop</title>
<h1>Orders</h1><p>Plain and <b>bold</b> <span>报告</span></p><p hidden>Unseen</p>
<table><tr><th>Item<th>Price<tr><td>Tea<td>3</table>
<ul><li><a href=notes.html target=_blank>Notes</a><li><a href=prices.csv download>Prices</a></ul>
<form action=long.html>
  <label>Name <input name=name value=old></label>
  <select name=size aria-label=Size><option>Small<option>Large</select>
  <label><input type=checkbox name=gift> Gift</label>
  <input type=date name=day aria-label=Day> <button>Send</button>
</form>
<input type=file aria-label=Receipt onchange="say('Chose ' + files[0].name)">
<button onclick="say(prompt('Why?'))">Explain</button>
<div onclick="say('Opened')">A clickable box</div><div id=said></div>
<div style="position: relative">
  <button>Beneath</button><p style="position: absolute; inset: 0; margin: 0">Lid</p>
</div>
<iframe src=//127.0.0.1:8000/frame.html></iframe><div style="height: 3000px"></div>
<script>
  const say = (text) => said.append(text + " ");
  addEventListener("wheel", () => say("Scrolled"));
</script>"""
SITE = {
    "index.html": HEAD + SHOP,
    "frame.html": HEAD + "<button onclick=\"this.after('Framed click')\">In a frame</button>",
    "notes.html": f"""{HEAD}<title>Notes</title><body style="margin: 0; background: #00f">
        <input aria-label=Note autofocus oninput="document.title = 'Notes: ' + value"
          onkeyup="event.key == 'Shift' && this.after('Shift is up')"
          style="width: 90vw; height: 60vh; font-size: 60px">""",
    "long.html": HEAD + "".join(f"<p>Row {number}" for number in range(1200)),
    "prices.csv": "tea,3\n",
}
