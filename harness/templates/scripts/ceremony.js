// Steps through the ceremony by key or click, and keeps what matters in sight.

const BACK_KEYS = ["ArrowLeft", "ArrowUp", "PageUp", "Backspace"];

function markCurrentTeam(page) {
  const team = page.getElementById("ceremony")?.dataset.current;
  if (team === undefined) return;
  [...page.querySelectorAll("tr[data-key]")].find((row) => row.dataset.key === team)?.classList.add("current");
}

function scrollToStep() {
  const { step, lastStep } = document.getElementById("ceremony")?.dataset ?? {};
  const current = document.querySelector("tr.current");
  if (current) current.scrollIntoView({ block: "center", behavior: "smooth" });
  else if (step && (step === lastStep || step === "0")) scrollTo({ top: 0, behavior: "smooth" });
}

// Returns whether there was such a step.
function moveStep(by) {
  const last = Number(document.getElementById("ceremony").dataset.lastStep);
  const step = Math.min(Number(new URLSearchParams(location.search).get("step")), last) + by;
  if (step < 0 || step > last) return false;
  history.replaceState(null, "", `?step=${step}`);
  refresh().then(scrollToStep);
  return true;
}

document.addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey || event.altKey || /^(F\d+|Tab|Shift|Escape)$/.test(event.key);
  if (!document.getElementById("ceremony") || isCommand) return;
  // A key that is held down would race through the teams, or scroll away from the winners.
  const hasMoved = !event.repeat && moveStep(BACK_KEYS.includes(event.key) ? -1 : 1);
  if (hasMoved || event.repeat || event.key === " ") event.preventDefault();
});

document.addEventListener("click", (event) => {
  if (!event.target.closest("#next")) return;
  event.preventDefault();
  if (event.detail <= 1) moveStep(1);
});

firstRefresh.then(scrollToStep);
