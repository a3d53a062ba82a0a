/** Start Material's script, which runs the search, when a reader first reaches for it. */
export function searchOnDemand() {
  const box = /** @type {HTMLInputElement} */ (document.querySelector(".md-search__input"));
  const opened = /** @type {HTMLInputElement} */ (document.getElementById("__search"));
  const held = /** @type {HTMLTemplateElement} */ (document.getElementById("material"));

  function start() {
    const src = held.content.querySelector("script")?.getAttribute("src");
    if (!src) return;
    held.content.replaceChildren();
    opened.checked = true; // shows that the search is starting
    // Material closes the search if it starts at an anchor, so it must not see one.
    const { href, pathname, search } = location;
    history.replaceState(history.state, "", pathname + search);
    const restore = () => history.replaceState(history.state, "", href);
    const script = { src, onload: restore, onerror: restore };
    document.body.append(Object.assign(document.createElement("script"), script));
  }
  box.addEventListener("focus", start);
  if (document.activeElement === box || new URLSearchParams(location.search).has("q")) start();

  // On a phone the box is behind an icon, which only ticks the checkbox.
  opened.addEventListener("change", () => opened.checked && box.focus());
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || document.activeElement?.matches("input, textarea, select")) return;
    event.preventDefault();
    box.focus();
  });
}
