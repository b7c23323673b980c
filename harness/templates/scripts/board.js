// Search and sorting. Without this script the page is a plain table.

// The order names its column by key, since a saved contest file may put another problem before it.
let order = null;

// Letters that do not come apart into a plain one and a mark, and those that keyboards type differently.
const LETTERS = {
  ø: "o", ł: "l", đ: "d", ð: "d", ħ: "h", ı: "i", þ: "th", ß: "ss", æ: "ae", œ: "oe",
  ي: "ی", ى: "ی", ك: "ک", ـ: "",
};

function fold(text) {
  return text
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\p{M}\p{Cf}'‘’ʼ`]/gu, "")
    .replace(/[٠-٩۰-۹]/g, (digit) => digit.charCodeAt(0) % 16)
    .replace(/./g, (letter) => LETTERS[letter] ?? letter);
}

function search(page, rows) {
  const typed = document.getElementById("search")?.value.trim() ?? "";
  // Words match in any order, and spaces within a name do not matter.
  const words = fold(typed).split(/\s+/).filter(Boolean);
  for (const row of rows) {
    const name = words.length ? fold(row.dataset.team).replace(/\s/g, "") : "";
    row.hidden = !words.every((word) => name.includes(word));
  }
  const found = rows.filter((row) => !row.hidden).length;
  page.getElementById("no-match").hidden = !rows.length || found > 0;
  const notice = page.getElementById("filtered");
  notice.hidden = found === rows.length;
  notice.textContent = `Filtered: only the ${found} of ${rows.length} teams that match “${typed}”.`;
}

function sort(table, rows, column) {
  const compare = (one, other) => {
    const [a, b] = [one, other].map((row) => row.cells[column]?.dataset.sort);
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return order.sign * (order.isText ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  };
  const rank = (row) => row.cells[0].dataset.sort ?? rows.length + 1;
  table.tBodies[0].replaceChildren(...rows.sort((a, b) => compare(a, b) || rank(a) - rank(b)));
}

// `page` is this one, or the next edition of it before it is shown.
function arrange(page) {
  const table = page.querySelector(".board");
  if (!table) return;
  page.getElementById("search").hidden = false;
  const rows = [...table.tBodies[0].rows];
  search(page, rows);
  for (const header of table.tHead.querySelectorAll("[data-first]")) {
    const title = header.querySelector(":scope > span");
    if (title) {
      const button = page.createElement("button");
      button.append(...title.childNodes);
      title.replaceWith(button);
    }
    header.removeAttribute("aria-sort");
    if (header.dataset.key === order?.key) {
      header.setAttribute("aria-sort", order.sign > 0 ? "ascending" : "descending");
      sort(table, rows, header.cellIndex);
    }
  }
}

document.addEventListener("click", (event) => {
  const header = event.target.closest(".board th[data-first] button")?.parentElement;
  if (!header) return;
  const { key, first } = header.dataset;
  const usualSign = first === "high" ? -1 : 1;
  order = { key, sign: order?.key === key ? -order.sign : usualSign, isText: first === "text" };
  arrange(document);
});
// A style could ask whether a cell has an open result, but would then ask again at every change.
const markOpen = ({ target }) => target.closest(".result")?.toggleAttribute("data-open", target.open);
document.addEventListener("toggle", markOpen, true);
document.addEventListener("input", (event) => {
  if (event.target.id === "search") arrange(document);
});
// After Back, the browser fills the box in again only when the page has loaded.
addEventListener("pageshow", () => setTimeout(() => arrange(document)));
arrange(document);
