/** Start Material's script, which runs the search, when a reader first reaches for it. */
export function searchOnDemand() {
  const box = /** @type {HTMLInputElement} */ (document.querySelector(".md-search__input"));
  const held = /** @type {HTMLTemplateElement} */ (document.getElementById("material"));

  function start() {
    const src = held.content.querySelector("script")?.getAttribute("src");
    held.content.replaceChildren();
    if (src) document.body.append(Object.assign(document.createElement("script"), { src }));
  }
  box.addEventListener("focus", start);
  if (document.activeElement === box || new URLSearchParams(location.search).has("q")) start();

  // On a phone the box is behind an icon, which only ticks this.
  const opened = /** @type {HTMLInputElement} */ (document.getElementById("__search"));
  opened.addEventListener("change", () => opened.checked && box.focus());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || document.activeElement?.matches("input, textarea, select")) return;
    event.preventDefault();
    box.focus();
  });
}
