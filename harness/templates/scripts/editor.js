// The box for code. Each choice of language has a draft of its own, and shows its starter until it has one.

const INDENT = "    ";
let tabLeavesBox = false;

const inEditor = (selector) => document.querySelector(`#editor ${selector}`);
const placeOf = (form) => [form.dataset.contest, form.dataset.problem];
const keyOfFile = (file) => draftKey(...placeOf(inEditor("#code").form), file);
// One choice is kept for the problem, and one for the problems that have none yet.
const choiceKeys = (form) => [draftKey(...placeOf(form)), draftKey(form.dataset.contest)];

// A draft stays within reach even if its starter or its language has since been taken away.
function addStrayDrafts(page) {
  const form = page.getElementById("editor");
  if (!form) return;
  const menu = form.querySelector("#language");
  for (const key of keysUnder(...placeOf(form)).sort()) {
    const file = JSON.parse(key).at(-1);
    if ([...menu.options].some((option) => option.value === file)) continue;
    const option = new Option(`your earlier ${file}`, file);
    Object.assign(option.dataset, { key: file, starter: "" });
    menu.append(option);
  }
}

function describeDrafts() {
  const [menu, line] = [inEditor("#language"), inEditor("#draft")];
  const others = [...menu.options].filter((option) => !option.selected && recall(keyOfFile(option.value)));
  const isAtRisk = [...unstored.keys()].some(isUnsent);
  let text = "This browser keeps what you type, until you sign out.";
  if (isAtRisk) text = "This browser cannot keep your code. Submit or copy it before you leave this page.";
  if (others.length > 0) text += ` You also have code under: ${others.map((option) => option.text).join("; ")}.`;
  if (line.textContent !== text) line.textContent = text;
  line.classList.toggle("bad", isAtRisk);
}

// It changes the box only where that differs, so the caret and what can be undone stay.
function fillEditor() {
  const [menu, box] = [inEditor("#language"), inEditor("#code")];
  if (!box) return;
  const wanted = [box.dataset.file, ...choiceKeys(box.form).map(recall)];
  const options = [...menu.options];
  const chosen = wanted.map((file) => options.find((option) => option.value === file)).find(Boolean) ?? options[0];
  if (!chosen.selected) chosen.selected = true;
  box.dataset.file = chosen.value;
  const text = recall(keyOfFile(chosen.value))?.text ?? chosen.dataset.starter;
  if (box.defaultValue !== chosen.dataset.starter) box.defaultValue = chosen.dataset.starter;
  if (box.value !== text) {
    box.value = text;
    box.setSelectionRange(0, 0);
  }
  describeDrafts();
}

function keepDraft(box) {
  const draft = box.value === box.defaultValue ? null : { text: box.value, isSent: false };
  remember(keyOfFile(box.dataset.file), draft);
  remember(choiceKeys(box.form)[0], box.dataset.file);
  describeDrafts();
}

document.addEventListener("input", ({ target }) => {
  if (target.matches("#code")) keepDraft(target);
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("#language")) return;
  inEditor("#code").dataset.file = target.value;
  for (const key of choiceKeys(target.form)) remember(key, target.value);
  fillEditor();
});

document.addEventListener("click", ({ target }) => {
  if (!target.matches("#start-again")) return;
  const key = keyOfFile(inEditor("#code").dataset.file);
  if (recall(key) && !confirm("Replace your code with the starter?")) return;
  remember(key, null);
  fillEditor();
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches("#code")) return;
  const hasModifier = event.shiftKey || event.ctrlKey || event.altKey || event.metaKey;
  // A tab must not replace selected code.
  const hasSelection = event.target.selectionStart !== event.target.selectionEnd;
  if (event.key === "Tab" && !hasModifier && !hasSelection && !tabLeavesBox) {
    event.preventDefault();
    // No newer way to insert text can be undone.
    document.execCommand("insertText", false, INDENT);
  }
  tabLeavesBox = event.key === "Escape";
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".editor")) return;
  event.preventDefault();
  const { value: text, dataset } = inEditor("#code");
  const [key, body] = [keyOfFile(dataset.file), new FormData()];
  body.append("file", new Blob([text]), dataset.file);
  upload(event.target, body, () => {
    if (recall(key)?.text === text) remember(key, { text, isSent: true });
  });
});

// Another tab may have changed a draft, also while this page lay in the history.
addEventListener("storage", fillEditor);
addEventListener("pageshow", fillEditor);
addStrayDrafts(document);
fillEditor();
