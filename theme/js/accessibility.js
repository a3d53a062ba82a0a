/** Supply what Material's markup leaves out for screen readers and keyboards. */
export function mendAccessibility() {
  document.querySelector(".md-search")?.setAttribute("aria-label", "Search");
  // A section of the navigation opens through a label, which keys do not press by themselves.
  document.addEventListener(
    "keydown",
    (event) => {
      if (event.key === "Enter" && event.target instanceof HTMLLabelElement) {
        event.stopImmediatePropagation(); // or Material's script, once loaded, would close it again
        event.target.click();
      }
    },
    { capture: true },
  );
}
