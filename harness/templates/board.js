// Search and sorting. Without this script the page is a plain table.
(() => {
  let order = null;

  // Letters that do not come apart into a plain one and a mark, and those that keyboards type differently.
  const LETTERS = { ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", þ: "th", ß: "ss", æ: "ae", œ: "oe", ي: "ی", ى: "ی", ك: "ک", ـ: "" };
  const digit = (character) => character.charCodeAt(0) % 16;
  const fold = (text) =>
    text
      .toLowerCase()
      .normalize("NFKD")
      .replace(/[\p{M}\p{Cf}'‘’ʼ`]/gu, "")
      .replace(/[٠-٩۰-۹]/g, digit)
      .replace(/./g, (letter) => LETTERS[letter] ?? letter);

  function compare(one, other) {
    const [a, b] = [one, other].map((row) => row.cells[order.column]?.dataset.sort);
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return order.sign * (order.text ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  }

  // `page` is this one, or the next edition of it before it is shown.
  function arrange(page) {
    const table = page.querySelector(".board");
    if (!table) return;
    page.getElementById("search").hidden = false;
    const rows = [...table.tBodies[0].rows];
    // Words match in any order, and spaces within a name do not matter.
    const words = fold(document.getElementById("search")?.value ?? "").split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const name = words.length ? fold(row.dataset.team).replace(/\s/g, "") : "";
      row.hidden = !words.every((word) => name.includes(word));
    }
    page.getElementById("no-match").hidden = !rows.length || rows.some((row) => !row.hidden);
    for (const header of table.tHead.rows[0].cells) {
      const title = header.dataset.first && header.querySelector(":scope > span");
      if (title) {
        const button = page.createElement("button");
        button.append(...title.childNodes);
        title.replaceWith(button);
      }
      if (header.cellIndex !== order?.column) header.removeAttribute("aria-sort");
      else header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    }
    const rank = (row) => row.cells[0].dataset.sort ?? rows.length + 1;
    if (order) table.tBodies[0].replaceChildren(...rows.sort((a, b) => compare(a, b) || rank(a) - rank(b)));
  }

  document.addEventListener("click", (event) => {
    const header = event.target.closest(".board th[data-first] button")?.parentElement;
    if (!header) return;
    const first = header.dataset.first;
    const sign = order?.column === header.cellIndex ? -order.sign : first === "high" ? -1 : 1;
    order = { column: header.cellIndex, sign, text: first === "text" };
    arrange(document);
  });
  document.addEventListener("input", (event) => event.target.id === "search" && arrange(document));
  document.addEventListener("incoming", (event) => arrange(event.detail));
  // After Back, the browser fills the box in again only when the page has loaded.
  addEventListener("pageshow", () => setTimeout(() => arrange(document)));
  arrange(document);
})();
