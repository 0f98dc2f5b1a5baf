// Fetches what is inside a row of the waterfall when it is opened.

async function fill(row) {
  const inside = row.lastElementChild;
  if (!inside.children.length) inside.textContent = "Loading…";
  try {
    // A redirect means the sign-in page, which must not land inside a row.
    const response = await fetch(row.dataset.src, { redirect: "error" });
    if (!response.ok) throw new Error(response.statusText);
    inside.innerHTML = await response.text();
  } catch {
    inside.textContent = "This could not be loaded. Open it again, or reload the page.";
  }
}

// "toggle" does not bubble.
document.addEventListener(
  "toggle",
  ({ target }) => {
    if (target.open && target.dataset.src) fill(target);
  },
  { capture: true },
);

const linked = document.querySelector(`.span[id="${CSS.escape(location.hash.slice(1))}"]`);
if (linked) linked.open = true;
