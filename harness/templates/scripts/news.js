// The badge of announcements and answers that this browser has not yet shown. A message is known by
// the time at which it came or was last changed.

// A browser that refuses storage remembers nothing from one page to the next.
let storage = { getItem: () => storage.kept, setItem: (_, value) => (storage.kept = value) };
try {
  storage = window.localStorage ?? storage;
} catch {}

const readUntil = () => Number(storage.getItem("read-until") ?? 0);
// What is new stays marked for as long as this page is open.
const readBefore = readUntil();
let newsTimes = [];

function markNews(page) {
  if (!page.querySelector("#messages[data-latest]")) return;
  for (const message of page.querySelectorAll(".message[data-time]")) {
    message.classList.toggle("new", Number(message.dataset.time) > readBefore);
  }
}

function countNews(header) {
  if (header !== null) newsTimes = header.split(",").filter(Boolean).map(Number);
  const shown = Number(document.getElementById("messages")?.dataset.latest);
  if (!document.hidden && shown > readUntil()) storage.setItem("read-until", shown);
  const badge = document.getElementById("unread");
  const unread = newsTimes.filter((time) => time > readUntil()).length;
  if (badge && badge.textContent !== String(unread)) {
    badge.textContent = unread;
    badge.hidden = unread === 0;
  }
}
