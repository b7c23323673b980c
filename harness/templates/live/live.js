// The countdown, and pages that fetch themselves again.
(() => {
  const PAUSE = 1500;
  let skew = 0;
  let tag = "none";

  function tick() {
    const time = document.querySelector("#clock time");
    if (!time) return;
    const left = Math.max(0, Math.ceil((Date.parse(time.dateTime) - Date.now() - skew) / 1000));
    const [days, clock] = [Math.floor(left / 86400), new Date(left * 1000).toISOString().slice(11, 19)];
    time.textContent = `in ${days ? `${days} d ` : ""}${clock}`;
  }

  function show(text) {
    const next = new DOMParser().parseFromString(text, "text/html");
    const hasForm = (page) => Boolean(page.querySelector("form.upload"));
    const hasBoard = (page) => Boolean(page.querySelector(".board"));
    // The start of the contest changes more than the live part.
    if (hasForm(next) !== hasForm(document) || hasBoard(next) !== hasBoard(document)) return location.reload();
    const scrolled = document.querySelector(".scroll")?.scrollLeft;
    for (const part of ["#live", ".banner"]) document.querySelector(part).replaceWith(next.querySelector(part));
    document.dispatchEvent(new Event("refreshed"));
    document.querySelector(".scroll")?.scrollTo({ left: scrolled });
  }

  async function refresh() {
    if (!document.querySelector(".banner[data-refreshes]")) return;
    let reached = true;
    try {
      const options = { cache: "no-store", headers: { "If-None-Match": tag }, signal: AbortSignal.timeout(20000) };
      const response = document.hidden ? null : await fetch(location.pathname, options);
      if (response) {
        // The header has whole seconds, so only a clock that is plainly wrong is corrected.
        const ahead = Date.parse(response.headers.get("Date")) - Date.now();
        skew = Math.abs(ahead) > 2000 ? ahead : 0;
        reached = response.ok || response.status === 304;
      }
      if (response?.ok) {
        show(await response.text());
        tag = response.headers.get("ETag") ?? tag;
      }
    } catch {
      reached = false;
    }
    document.getElementById("offline").hidden = reached;
    tick();
    setTimeout(refresh, PAUSE);
  }

  tick();
  setInterval(tick, 500);
  setTimeout(refresh, 400);
})();
