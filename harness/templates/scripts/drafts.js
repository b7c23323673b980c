// What a team has typed, kept in its browser until it signs out. A key is a list that starts with the
// reader. A value is a draft, `{ text, isSent }`, or the name of the file that was last chosen.

// What the browser has refused to store lasts only as long as this page.
const unstored = new Map();
const draftKey = (...parts) => JSON.stringify(["draft", readerOf(document), ...parts]);

function recall(key) {
  try {
    return unstored.has(key) ? unstored.get(key) : JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

// A value of null is forgotten.
function remember(key, value) {
  try {
    if (value === null) localStorage.removeItem(key);
    else localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

// The reader's keys that go on from these parts.
function keysUnder(...parts) {
  const keys = new Set(unstored.keys());
  try {
    for (const key of Object.keys(localStorage)) keys.add(key);
  } catch {}
  // Many readers share one board, which names none of them. Signing out there takes every draft.
  const start = readerOf(document) ? `${draftKey(...parts).slice(0, -1)},` : '["draft",';
  return [...keys].filter((key) => key.startsWith(start) && recall(key) !== null);
}

const isUnsent = (key) => recall(key)?.isSent === false;

// The next person at a school's computer must not find them.
function forgetDrafts(event) {
  if (!event.target.matches("[action='/sign-out']")) return;
  const question = "You have code that is not submitted. Signing out removes it from this browser. Sign out?";
  if (keysUnder().some(isUnsent) && !confirm(question)) {
    event.preventDefault();
    event.stopPropagation();
    return;
  }
  for (const key of keysUnder()) remember(key, null);
}

document.addEventListener("submit", forgetDrafts, { capture: true });
addEventListener("beforeunload", (event) => {
  if ([...unstored.keys()].some(isUnsent)) event.preventDefault();
});
