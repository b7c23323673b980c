// Every live page follows the server in this one way: it asks for itself again, and changes only
// the nodes that differ, so that focus, scrolling, typed text and a chosen file all stay.
(() => {
  const PAUSE = 1500;
  let skew = 0;
  let tag = '"none"';
  let latestRequest = 0;
  let timer;

  const status = document.createElement("p");
  status.id = "status";
  status.setAttribute("role", "alert");
  status.hidden = true;
  document.body.append(status);
  // What went wrong with a form stays until it is clicked away; other trouble, until it is over.
  let formError = "";
  status.addEventListener("click", () => report((formError = "")));

  function report(trouble) {
    status.textContent = formError || trouble;
    status.hidden = !status.textContent;
  }

  const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

  function showTimes(page) {
    for (const time of page.querySelectorAll("time:not([data-countdown])")) {
      time.textContent = localTime.format(new Date(time.dateTime));
    }
    // The server's sentences give times in UTC.
    for (const sentence of page.querySelectorAll("#message, #closed, p.notice")) {
      const local = (time) => localTime.format(new Date(time.replace(" ", "T").replace(" UTC", "Z")));
      // Only text is changed, so that a sentence keeps its links.
      const texts = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const text = texts.currentNode;
        text.data = text.data.replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC/g, local);
      }
    }
  }

  function tick(page = document) {
    const time = page.querySelector("[data-countdown]");
    if (!time) return;
    const left = Math.max(0, Math.ceil((Date.parse(time.dateTime) - Date.now() - skew) / 1000));
    const [days, clock] = [Math.floor(left / 86400), new Date(left * 1000).toISOString().slice(11, 19)];
    time.textContent = `in ${days ? `${days} d ` : ""}${clock}`;
    time.title = localTime.format(new Date(time.dateTime));
  }

  const keyOf = (node) => node.getAttribute?.("id") ?? node.dataset?.key;

  function morph(shown, wanted) {
    if (shown.isEqualNode(wanted)) return;
    if (shown.nodeType !== Node.ELEMENT_NODE) return void (shown.nodeValue = wanted.nodeValue);
    for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
      const value = wanted.getAttribute(name);
      if (name === "open" || shown.getAttribute(name) === value) continue;
      if (value === null) shown.removeAttribute(name);
      else shown.setAttribute(name, value);
    }
    const keyed = new Map([...shown.children].filter(keyOf).map((node) => [keyOf(node), node]));
    const unkeyed = [...shown.childNodes].filter((node) => !keyOf(node));
    const children = [...wanted.childNodes].map((node) => {
      const place = keyOf(node) ? -1 : unkeyed.findIndex((other) => other.nodeName === node.nodeName);
      const old = place < 0 ? keyed.get(keyOf(node)) : unkeyed.splice(place, 1)[0];
      if (old?.nodeName !== node.nodeName) return node;
      morph(old, node);
      return old;
    });
    const kept = new Set(children);
    for (const node of [...shown.childNodes]) if (!kept.has(node)) node.remove();
    let next = shown.firstChild;
    for (const node of children) {
      if (node === next) next = next.nextSibling;
      else shown.insertBefore(node, next);
    }
  }

  // Returns what keeps the page from being shown, if anything.
  function show(text) {
    const page = new DOMParser().parseFromString(text, "text/html");
    if (!page.querySelector(".banner")) return "No connection. Trying again…";
    const [reader, now] = [document, page].map((one) => one.querySelector(".banner").dataset.reader);
    if (reader && now && reader !== now) return `This page is for ${reader}, but the browser is now signed in as ${now}. Reload to go on.`;
    showTimes(page);
    tick(page);
    document.dispatchEvent(new CustomEvent("incoming", { detail: page }));
    const focused = document.activeElement;
    for (const part of [".banner", "main"]) morph(document.querySelector(part), page.querySelector(part));
    if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
    document.title = page.title;
    return "";
  }

  async function refresh() {
    clearTimeout(timer);
    const request = ++latestRequest;
    const follows = document.querySelector(".banner[data-follows]");
    let trouble = "";
    try {
      const options = { cache: "no-store", headers: { "If-None-Match": tag }, signal: AbortSignal.timeout(20000) };
      const response = await fetch(follows ? location.href : "/health", options);
      // The header has whole seconds, so only a clock that is plainly wrong is corrected.
      const ahead = Date.parse(response.headers.get("Date")) - Date.now();
      skew = Math.abs(ahead) > 2000 ? ahead : 0;
      const text = await response.text();
      if (request !== latestRequest || !follows) return;
      if (response.status >= 500) trouble = "No connection. Trying again…";
      else if (response.status !== 304) trouble = show(text);
      if (!trouble) tag = response.headers.get("ETag") ?? '"none"';
    } catch {
      trouble = "No connection. Trying again…";
    }
    report(trouble);
    if (request === latestRequest) timer = setTimeout(refresh, document.hidden ? 4 * PAUSE : PAUSE);
  }

  const sending = new Set();

  document.addEventListener("submit", async (event) => {
    const form = event.target;
    const isRefused = sending.has(form) || (form.dataset.confirm && !confirm(form.dataset.confirm));
    if (isRefused || "inPlace" in form.dataset) event.preventDefault();
    if (isRefused || form.method !== "post") return;
    sending.add(form);
    // The browser may be stopped before it has left the page.
    if (!("inPlace" in form.dataset)) return void setTimeout(() => sending.delete(form), 5000);
    try {
      const response = await fetch(form.action, { method: "POST", body: new URLSearchParams(new FormData(form)) });
      const page = new DOMParser().parseFromString(await response.text(), "text/html");
      formError = response.ok ? "" : page.getElementById("message").textContent;
      if (response.ok) form.reset();
      if (response.ok) form.closest("details")?.removeAttribute("open");
    } catch {
      formError = "No connection, so that may not have arrived.";
    }
    sending.delete(form);
    refresh();
  });

  document.addEventListener("keydown", (event) => {
    const ceremony = document.getElementById("ceremony");
    const isCommand = event.ctrlKey || event.metaKey || event.altKey || /^(F\d+|Tab|Shift|Escape)$/.test(event.key);
    if (!ceremony || isCommand) return;
    event.preventDefault();
    const move = ["ArrowLeft", "ArrowUp", "PageUp", "Backspace"].includes(event.key) ? -1 : 1;
    const step = Number(new URLSearchParams(location.search).get("step")) + move;
    history.replaceState(null, "", `?step=${Math.max(0, Math.min(step, ceremony.dataset.steps))}`);
    refresh().then(() => document.querySelector(".uncovered")?.scrollIntoView({ block: "center", behavior: "smooth" }));
  });

  document.addEventListener("incoming", ({ detail: page }) => {
    const team = page.getElementById("ceremony")?.dataset.uncovered;
    [...page.querySelectorAll("tr[data-key]")].find((row) => row.dataset.key === team)?.classList.add("uncovered");
  });

  // A board's titles stop under the banner.
  const banner = document.querySelector(".banner");
  new ResizeObserver(() => document.documentElement.style.setProperty("--banner", `${banner.offsetHeight}px`)).observe(banner);
  addEventListener("pageshow", () => sending.clear());
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  showTimes(document);
  setInterval(tick, 500);
  refresh().then(() => tick());
})();
