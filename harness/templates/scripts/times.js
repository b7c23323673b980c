// The server gives times in UTC, and the page shows them in its reader's own zone.
const localTime = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

function inLocalTime(sentence) {
  const local = (time) => localTime.format(new Date(time.replace(" ", "T").replace(" UTC", "Z")));
  return sentence.replace(/\d{4}-\d\d-\d\d \d\d:\d\d:\d\d UTC/g, local);
}

function showTimes(page) {
  for (const time of page.querySelectorAll("time:not([data-countdown])")) {
    time.textContent = localTime.format(new Date(time.dateTime));
  }
  for (const sentence of page.querySelectorAll("#message, #closed, p.notice, .tie")) {
    // Only text is changed, so that a sentence keeps its links.
    const texts = document.createTreeWalker(sentence, NodeFilter.SHOW_TEXT);
    while (texts.nextNode()) texts.currentNode.data = inLocalTime(texts.currentNode.data);
  }
}

// `now` is by the server's clock. A tick changes one text and nothing else, so it costs no restyling.
function showCountdowns(page, now) {
  for (const time of page.querySelectorAll("[data-countdown]")) {
    const left = Math.max(0, Math.ceil((Date.parse(time.dateTime) - now) / 1000));
    const [days, clock] = [Math.floor(left / 86400), new Date(left * 1000).toISOString().slice(11, 19)];
    const text = `in ${days ? `${days} d ` : ""}${clock}`;
    if (time.firstChild.data !== text) time.firstChild.data = text;
    time.title ||= localTime.format(new Date(time.dateTime));
  }
}

showTimes(document);
