const filter = document.querySelector("#filter");

filter.addEventListener("input", () => {
  const words = filter.value.toLowerCase();
  for (const row of document.querySelectorAll("tbody tr")) {
    row.hidden = !row.textContent.toLowerCase().includes(words);
  }
});
