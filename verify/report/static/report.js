// The table's filters and the graph's highlighting. Every page reads in full without them.
"use strict";

const form = document.getElementById("_filters");
if (form) {
  const rows = [...document.querySelectorAll(".claims tr[data-status]")];
  const filter = () => {
    const words = form.elements.search.value.toLowerCase().split(/\s+/);
    for (const row of rows) {
      const text = [...row.cells].map((cell) => cell.textContent.toLowerCase()).join(" ");
      const chosen = ["status", "role", "paper"].every((key) => ["", row.dataset[key]].includes(form.elements[key].value));
      row.hidden = !(chosen && words.every((word) => text.includes(word)));
    }
    form.querySelector("output").value = `${rows.filter((row) => !row.hidden).length} of ${rows.length}`;
  };
  form.hidden = false;
  form.addEventListener("input", filter);
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pageshow", filter); // going back restores the form, but not the rows
  for (const tile of document.querySelectorAll("[data-show]")) {
    tile.addEventListener("click", () => {
      form.reset();
      form.elements.status.value = tile.dataset.show;
      filter();
    });
  }
}

for (const node of document.querySelectorAll(".node")) {
  const light = (on) => () => {
    for (const arrow of node.ownerSVGElement.querySelectorAll(".arrow")) {
      arrow.classList.toggle("lit", on && [arrow.dataset.from, arrow.dataset.to].includes(node.dataset.node));
    }
  };
  for (const event of ["mouseenter", "focus"]) node.addEventListener(event, light(true));
  for (const event of ["mouseleave", "blur"]) node.addEventListener(event, light(false));
}
