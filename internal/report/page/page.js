"use strict";
// The filters. The page can be read without them.
(() => {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const [filters, search, clear, status] = ["filters", "search", "clear", "status"].map((id) => document.getElementById(id));
  const outcomeButtons = all("[data-pick-outcome]");
  const cellButtons = all("[data-pick-cell]");
  const items = all("[data-outcome]");
  const groups = all("[data-group]").map((node) => ({
    node,
    items: all("[data-outcome]", node),
    count: node.firstElementChild.querySelector("[data-count]"),
  }));
  // Unfolding more rows than this at once would bury the rest of the page.
  const maxUnfolded = 200;

  const pressed = (button) => button.getAttribute("aria-pressed") === "true";
  const press = (button, on) => button.setAttribute("aria-pressed", on);

  const texts = new Map();
  function textOf(item) {
    if (!texts.has(item)) {
      const reason = item.closest("details.group")?.querySelector("[data-reason]");
      texts.set(item, `${item.textContent} ${reason?.textContent ?? ""}`.toLowerCase());
    }
    return texts.get(item);
  }

  function apply() {
    const outcomes = outcomeButtons.filter(pressed).map((button) => button.dataset.pickOutcome);
    const cell = cellButtons.find(pressed)?.dataset;
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const narrowed = [cell?.label, outcomes.join(" or "), words.length && `“${words.join(" ")}”`].filter(Boolean);
    let shown = 0;
    for (const item of items) {
      const fits =
        (!outcomes.length || outcomes.includes(item.dataset.outcome)) &&
        (!cell || cell.pickCell === item.dataset.cell) &&
        words.every((word) => textOf(item).includes(word));
      if (item.hidden === fits) item.hidden = !fits;
      if (fits) shown++;
    }
    for (const { node, items, count } of groups) {
      const left = items.filter((item) => !item.hidden).length;
      node.hidden = left === 0;
      if (count) count.textContent = left;
      if (node.matches("details")) node.open = narrowed.length > 0 && shown <= maxUnfolded;
    }
    const total = `${items.length} ${items.length === 1 ? "result" : "results"}`;
    status.textContent = narrowed.length ? `${shown} of ${total}: ${narrowed.join("; ")}` : total;
  }

  for (const button of outcomeButtons) {
    button.addEventListener("click", () => {
      press(button, !pressed(button));
      apply();
    });
  }
  for (const button of cellButtons) {
    button.addEventListener("click", () => {
      const on = !pressed(button);
      for (const other of cellButtons) press(other, on && other === button);
      apply();
      if (on) filters.scrollIntoView({ block: "nearest" });
    });
  }
  search.addEventListener("input", apply);
  clear.addEventListener("click", () => {
    for (const button of [...outcomeButtons, ...cellButtons]) press(button, false);
    search.value = "";
    apply();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target !== search && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      search.focus();
    }
  });

  for (const button of [...outcomeButtons, ...cellButtons]) button.disabled = false;
  filters.hidden = false;
  apply();
})();
