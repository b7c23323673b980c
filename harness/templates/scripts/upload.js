// Uploads a file from the page, which shows how far it is and keeps the file if it fails.

// How long an upload may make no progress.
const STALL = 45000;
let formUnderWay = null;

// With a `fraction`, the text is progress. Without one, it is a failure.
function tell(form, text, fraction) {
  const line = form.querySelector(".sending");
  line.textContent = text;
  line.hidden = !text;
  line.classList.toggle("bad", fraction === undefined);
  if (fraction !== undefined) line.append(Object.assign(document.createElement("progress"), { value: fraction }));
  // The contest's end takes the form away.
  if (!form.isConnected && fraction === undefined) report("form", text);
}

function upload(form, body, whenTaken) {
  if (formUnderWay) {
    if (formUnderWay !== form) tell(form, "This was not sent, since another upload is under way. Send it afterwards.");
    return;
  }
  const request = new XMLHttpRequest();
  let watchdog;
  const advance = (fraction) => {
    tell(form, `Uploading: ${Math.floor(100 * fraction)}% `, fraction);
    clearTimeout(watchdog);
    watchdog = setTimeout(() => request.abort(), STALL);
  };
  request.upload.onprogress = ({ loaded, total }) => advance(loaded / total);
  request.onloadend = () => {
    clearTimeout(watchdog);
    formUnderWay = null;
    if (request.status === 200) {
      tell(form, "");
      whenTaken();
      location.assign(request.responseURL);
    } else if (request.status === 0) {
      const changed = form.matches(".upload") ? ", or the file has changed since you chose it" : "";
      const cause = `there is no connection${changed}`;
      const cure = "Upload it again; it is stored once.";
      tell(form, `Your file did not arrive, as far as this page can tell: ${cause}. ${cure}`);
    } else {
      const text = `Your file was not taken. ${refusalIn(request.responseText)}`;
      tell(form, text);
      refresh().then(() => tell(form, text));
    }
  };
  formUnderWay = form;
  report("form", "");
  advance(0);
  request.open("POST", form.action);
  request.send(body);
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".upload")) return;
  event.preventDefault();
  upload(form, new FormData(form), () => form.reset());
});

// Leaving the page would end the upload, so a link opens beside it, and any other way out asks first.
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([download])");
  if (!formUnderWay || !link) return;
  event.preventDefault();
  window.open(link.href);
});
addEventListener("beforeunload", (event) => {
  if (formUnderWay) event.preventDefault();
});
document.addEventListener("rescheduled", () => {
  if (!formUnderWay) document.querySelectorAll(".upload, .editor").forEach((form) => tell(form, ""));
});
