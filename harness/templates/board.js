// Search and sorting. Without this script the page is a plain table.
(() => {
  const search = document.getElementById("search");
  if (!search) return;
  let order = null;

  const fold = (text) =>
    text.normalize("NFKD").replace(/[\p{M}\p{Cf}]/gu, "").toLowerCase().replace(/[يى]/g, "ی").replace(/ك/g, "ک").trim();

  function compare(one, other) {
    const [a, b] = [one, other].map((row) => row.cells[order.column].dataset.sort);
    if (a === undefined || b === undefined) return (a === undefined) - (b === undefined);
    return order.sign * (order.text ? a.localeCompare(b, undefined, { numeric: true }) : a - b);
  }

  function arrange() {
    const table = document.querySelector(".board");
    const rows = [...table.tBodies[0].rows];
    for (const row of rows) row.hidden = !fold(row.dataset.team).includes(fold(search.value));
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
  enhance();
})();
