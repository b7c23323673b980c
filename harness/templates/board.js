// Search and sorting. Without this script the page is a plain table.
(() => {
  const search = document.getElementById("search");
  if (!search) return;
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
    const [a, b] = [one, other].map((row) => row.cells[order.column].dataset.sort);
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return order.sign * (order.text ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  }

  function arrange() {
    const table = document.querySelector(".board");
    const rows = [...table.tBodies[0].rows];
    // Words match in any order, and spaces within a name do not matter.
    const words = fold(search.value).split(/\s+/).filter(Boolean);
    for (const row of rows) {
      const name = words.length ? fold(row.dataset.team).replace(/\s/g, "") : "";
      row.hidden = !words.every((word) => name.includes(word));
    }
    document.getElementById("no-match").hidden = !rows.length || rows.some((row) => !row.hidden);
    if (!order) return;
    rows.sort((a, b) => compare(a, b) || a.cells[0].dataset.sort - b.cells[0].dataset.sort);
    for (const row of rows) table.tBodies[0].append(row);
    for (const header of table.tHead.rows[0].cells) {
      if (header.cellIndex !== order.column) header.removeAttribute("aria-sort");
      else header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
    }
  }

  function enhance() {
    for (const header of document.querySelectorAll(".board th[data-first]")) {
      const button = document.createElement("button");
      button.append(...header.firstElementChild.childNodes);
      header.firstElementChild.replaceWith(button);
      button.addEventListener("click", () => {
        const first = header.dataset.first;
        const sign = order?.column === header.cellIndex ? -order.sign : first === "high" ? -1 : 1;
        order = { column: header.cellIndex, sign, text: first === "text" };
        arrange();
      });
    }
    arrange();
  }

  search.hidden = false;
  search.addEventListener("input", arrange);
  document.addEventListener("refreshed", enhance);
  // After Back, the browser fills the box in again only when the page has loaded.
  addEventListener("pageshow", () => setTimeout(arrange));
  enhance();
})();
