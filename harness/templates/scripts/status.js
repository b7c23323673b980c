// The line at the foot of the page. What went wrong with a form stays until it is clicked away or
// the contest's times change; other trouble stays until it is over.

const statusLine = document.createElement("p");
statusLine.id = "status";
statusLine.setAttribute("role", "alert");
statusLine.hidden = true;
document.body.append(statusLine);

const troubles = { form: "", page: "" };
const NO_CONNECTION = "No connection. Trying again…";
const SIGNED_OUT = "You were signed out. What you have typed or chosen stays here: ";

function report(kind, trouble) {
  if (troubles[kind] === trouble) return;
  troubles[kind] = trouble;
  statusLine.textContent = [troubles.form, troubles.page].filter(Boolean).join(" ");
  statusLine.hidden = !statusLine.textContent;
  if (troubles.page === SIGNED_OUT) {
    const link = { href: "/sign-in", target: "_blank", textContent: "sign in again in a new tab" };
    statusLine.append(Object.assign(document.createElement("a"), link));
  }
}

// Takes the reason out of a page that refuses a form.
function refusalIn(text) {
  const page = new DOMParser().parseFromString(text, "text/html");
  return inLocalTime(page.getElementById("message")?.textContent ?? "The server could not be reached.");
}

// The line covers the foot of the window, so the page's end and whatever takes the focus must stay above it.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--status-height", `${statusLine.offsetHeight}px`);
}).observe(statusLine);

statusLine.addEventListener("click", () => report("form", ""));
