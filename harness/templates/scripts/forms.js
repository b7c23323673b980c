// Sends a form once, however it is clicked. One with `data-in-place` is sent without leaving the page.

// How long the same form with the same fields counts as a slip of the hand.
const SLIP = 1500;
const sending = new Set();
let lastSent = { request: "", time: 0 };

async function sendInPlace(form, body) {
  try {
    const response = await fetch(form.action, { method: "POST", body });
    const text = await response.text();
    report("form", response.ok ? "" : `That was not sent. ${refusalIn(text)}`);
    if (response.ok) {
      form.reset();
      form.closest("details")?.removeAttribute("open");
    } else {
      lastSent.request = "";
    }
  } catch {
    report("form", "No connection, so that may not have arrived. It is safe to send it again.");
    lastSent.request = "";
  }
  sending.delete(form);
  refresh();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post" || form.matches(".upload, .editor")) return;
  const body = new URLSearchParams(new FormData(form, event.submitter));
  const [request, question] = [`${form.action} ${body}`, event.submitter?.dataset.confirm];
  const isSlip = sending.has(form) || (request === lastSent.request && performance.now() - lastSent.time < SLIP);
  if (isSlip || (question && !confirm(question))) {
    event.preventDefault();
    return;
  }
  lastSent = { request, time: performance.now() };
  sending.add(form);
  if ("inPlace" in form.dataset) {
    event.preventDefault();
    sendInPlace(form, body);
  } else {
    // The browser may be stopped before it has left the page.
    setTimeout(() => sending.delete(form), 5000);
  }
});

// By the second click of a double click, another button may have moved under the pointer.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest("form button")) event.preventDefault();
});
addEventListener("pageshow", () => sending.clear());
