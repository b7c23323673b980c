// Uploads a file from the page, which shows how far it is and keeps the file if it fails.

// How long an upload may make no progress.
const STALL = 45000;
let isUploading = false;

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
  if (isUploading) return;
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
    isUploading = false;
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
  isUploading = true;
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
  if (!isUploading || !link) return;
  event.preventDefault();
  window.open(link.href);
});
addEventListener("beforeunload", (event) => {
  if (isUploading) event.preventDefault();
});
document.addEventListener("rescheduled", () => {
  if (!isUploading) document.querySelectorAll(".upload, .editor").forEach((form) => tell(form, ""));
});
