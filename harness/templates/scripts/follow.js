// Every live page follows the server in this one way: it asks for itself again, and shows what differs.

const PAUSE = 1500;
// The answer to a form cannot be asked for again, so only its banner follows.
const followsWhole = "follows" in document.querySelector(".banner").dataset;
// How many milliseconds the server's clock is ahead of the browser's.
let skew = 0;
let tag = '"none"';
let latestRequest = 0;
let timer;

const readerOf = (page) => page.querySelector(".banner").dataset.reader;
const deadlineOf = (page) => page.querySelector("#clock time")?.dateTime;

function hasUnsentInput() {
  const isTyped = (box) => box.value !== box.defaultValue;
  const isChosen = (input) => input.files.length > 0;
  return (
    [...document.querySelectorAll("main textarea")].some(isTyped) ||
    [...document.querySelectorAll("main [type=file]")].some(isChosen)
  );
}

// Returns what keeps the page from being shown, if anything.
function show(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  if (!page.querySelector(".banner")) return NO_CONNECTION;
  const [reader, now] = [document, page].map(readerOf);
  if (reader && !now && hasUnsentInput()) return SIGNED_OUT;
  if (reader && now && reader !== now) {
    return `This page is for ${reader}, but the browser is now signed in as ${now}. Reload to go on.`;
  }
  if (deadlineOf(page) && deadlineOf(page) !== deadlineOf(document)) document.dispatchEvent(new Event("rescheduled"));
  showTimes(page);
  showCountdowns(page, Date.now() + skew);
  for (const prepare of [arrange, markNews, markCurrentTeam, addStrayDrafts]) prepare(page);
  const focused = document.activeElement;
  const wasReady = document.getElementById("ready");
  morph(document.querySelector(".banner"), page.querySelector(".banner"));
  if (followsWhole) {
    morph(document.querySelector("main"), page.querySelector("main"));
    document.title = page.title;
    fillEditor();
  }
  if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
  // This starts a download that the page was waiting for.
  if (!wasReady) document.getElementById("ready")?.click();
  return "";
}

async function refresh() {
  clearTimeout(timer);
  const request = ++latestRequest;
  let trouble = "";
  try {
    const options = { cache: "no-store", headers: { "If-None-Match": tag }, signal: AbortSignal.timeout(20000) };
    const response = await fetch(followsWhole ? location.href : "/banner", options);
    // The header has whole seconds, so only a clock that is plainly wrong is corrected.
    const ahead = Date.parse(response.headers.get("Date")) - Date.now();
    skew = Math.abs(ahead) > 2000 ? ahead : 0;
    const text = await response.text();
    if (request !== latestRequest) return;
    if (response.status >= 500) trouble = NO_CONNECTION;
    else if (response.status !== 304) trouble = show(text);
    tag = (!trouble && response.headers.get("ETag")) || '"none"';
    countNews(response.headers.get("Guessjudge-News"));
  } catch {
    trouble = NO_CONNECTION;
  }
  if (request !== latestRequest) return;
  report("page", trouble);
  timer = setTimeout(refresh, document.hidden ? 4 * PAUSE : PAUSE);
}

// A board's titles stop under the links.
const links = document.querySelector(".banner nav");
const noteHeight = () => document.documentElement.style.setProperty("--banner", `${links.offsetHeight}px`);
new ResizeObserver(noteHeight).observe(links);
document.addEventListener("rescheduled", () => report("form", ""));
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) refresh();
});
showCountdowns(document, Date.now());
setInterval(() => showCountdowns(document, Date.now() + skew), 500);
const firstRefresh = refresh();
