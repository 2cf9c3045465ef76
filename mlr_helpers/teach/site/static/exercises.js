// An exercise page or a solution page. Uses VARIANTS, grading.js, site.js and layout.js.

const header = document.getElementById("exercise-header");
const variantSelect = document.getElementById("variant");
const forms = [...document.querySelectorAll("form.exercise")];
// A solution page has the state of its exercise page, so both show the same set.
const stateUrl = new URL(`../exercises/${header.dataset.name}.html`, location.href).href;
// `answers` maps "<variant>/<question>" to {texts, isChecked}. Marks are recomputed on each load.
const state = { variantIndex: 0, answers: {} };
let requestedIndex = 0; // differs from `state.variantIndex` while a set is loading

const getKey = (form) => VARIANTS[state.variantIndex].keys[form.dataset.question];
const getAnswerId = (form) => `${VARIANTS[state.variantIndex].name}/${form.dataset.question}`;
const getFields = (form) => [...form.querySelectorAll("input[type=text], textarea")];
const sumMarks = (elements) => [...elements].reduce((sum, item) => sum + +item.dataset.marks, 0);

function readTexts(form) {
  return form.choice ? [form.choice.value] : getFields(form).map((field) => field.value);
}

/** Return the results of the checked answers to the current set, by question. */
function gradeCheckedAnswers() {
  const checkedForms = forms.filter((form) => state.answers[getAnswerId(form)]?.isChecked);
  const entries = checkedForms.map((form) => [form.dataset.question, readTexts(form)]);
  return gradeAnswers(VARIANTS[state.variantIndex].keys, Object.fromEntries(entries));
}

/** Show `result` in `form`. It is undefined if the answer has changed since it was checked. */
function showFeedback(form, result) {
  const status = result?.problem ? "invalid" : result?.hint ? "incorrect" : result ? "correct" : "";
  const heading = result?.problem ?? result?.heading ?? (result?.hint ? "✗ Not yet." : "✓ Right.");
  const marks = status === "invalid" ? "" : `Marks: ${result?.marks} of ${form.dataset.marks}.`;
  const text = [result?.hint, result?.detail, marks].filter(Boolean).join(" ");
  const feedback = form.querySelector(".feedback");
  // A screen reader announces each change, so unchanged feedback stays as it is.
  if (!result) feedback.replaceChildren();
  else if (feedback.textContent !== `${heading} ${text}`) {
    feedback.replaceChildren(createElement("b", heading), ` ${text}`);
  }
  form.dataset.status = status;
  getFields(form).forEach((field, index) => {
    if (result?.isAccepted) field.setAttribute("aria-invalid", !result.isAccepted[index]);
    else field.removeAttribute("aria-invalid");
  });
}

/** Show the feedback of every form and the score, and return the score. */
function showResults() {
  const results = gradeCheckedAnswers();
  const markedForms = forms.filter(getKey);
  for (const form of markedForms) showFeedback(form, results[form.dataset.question]);
  const score = Object.values(results).reduce((sum, { marks = 0 }) => sum + marks, 0);
  const maxScore = sumMarks(markedForms);
  for (const element of document.querySelectorAll(".score")) {
    element.querySelector(".score-text").textContent = `Marks so far: ${score} of ${maxScore}`;
    Object.assign(element.querySelector("progress"), { max: maxScore, value: score });
  }
  const codeMarks = sumMarks(document.querySelectorAll(".needs-code"));
  const links = markedForms
    .filter((form) => form.dataset.status !== "correct")
    .map((form) => createElement("a", form.dataset.title, { href: `#${form.id}` }));
  const remaining = links.flatMap((link, index) => [index ? " · " : "Still to do: ", link]);
  document.querySelector(".remaining")?.replaceChildren(
    ...(links.length ? [...remaining, "."] : ["Full marks on this page."]),
    codeMarks ? ` The notebook has ${codeMarks} more marks, for code.` : "",
  );
  return forms.length ? { score, maxScore } : {};
}

function saveProgress() {
  saveState(stateUrl, { ...loadState(stateUrl), ...state, ...showResults() });
  showSavedScores();
}

function showAnswers() {
  for (const form of forms) {
    const texts = state.answers[getAnswerId(form)]?.texts ?? [];
    for (const input of form.choice ?? []) input.checked = input.value === texts[0];
    getFields(form).forEach((field, index) => (field.value = texts[index] ?? ""));
  }
  showResults();
}

/** Fill each slot for the current set. A set omits the slots that equal those of the first. */
function showSlots() {
  const index = state.variantIndex;
  for (const slot of document.querySelectorAll(`[data-slot]:not([data-variant="${index}"])`)) {
    slot.innerHTML = VARIANTS[index].slots[slot.dataset.slot] ?? VARIANTS[0].slots[slot.dataset.slot];
    slot.dataset.variant = index;
    slot.closest("details")?.removeAttribute("open");
    addDataButtons(slot);
  }
  fitToWidth();
}

function loadVariant(index) {
  if (VARIANTS[index]) return Promise.resolve();
  return new Promise((onload, onerror) => {
    const src = `${header.dataset.scripts}${index}.js`;
    document.body.append(createElement("script", "", { src, onload, onerror }));
  });
}

/** Show the set `index`. If it does not load, say so and keep the current one. */
async function selectVariant(index) {
  requestedIndex = index = index % variantSelect.length || 0;
  const isLoaded = await loadVariant(index).then(() => true, () => false);
  if (index !== requestedIndex) return;
  document.getElementById("variant-status").textContent = isLoaded
    ? ""
    : `Set ${index + 1} did not load. Check your connection, and try again.`;
  if (isLoaded) state.variantIndex = index;
  variantSelect.value = header.dataset.variant = requestedIndex = state.variantIndex;
  showSlots();
  showAnswers();
  if (isLoaded) saveProgress();
}

for (const form of forms) {
  for (const type of ["input", "submit"]) {
    form.addEventListener(type, (event) => {
      event.preventDefault();
      state.answers[getAnswerId(form)] = { texts: readTexts(form), isChecked: type === "submit" };
      saveProgress();
    });
  }
}
// Another tab may save answers, also while this page is in the back/forward cache.
for (const type of ["storage", "pageshow"]) {
  addEventListener(type, () => {
    state.answers = loadState(stateUrl).answers ?? state.answers;
    showAnswers();
  });
}
variantSelect.addEventListener("change", () => selectVariant(+variantSelect.value));
for (const button of document.querySelectorAll("[data-action=next-variant]")) {
  button.addEventListener("click", () => {
    selectVariant(requestedIndex + 1);
    if (header.contains(button)) return;
    header.scrollIntoView();
    variantSelect.focus({ preventScroll: true });
  });
}
document.querySelector("[data-action=clear]")?.addEventListener("click", () => {
  if (!confirm("Clear your answers to this set of numbers?")) return;
  for (const form of forms) delete state.answers[getAnswerId(form)];
  showAnswers();
  saveProgress();
});
state.answers = loadState(stateUrl).answers ?? {};
selectVariant(loadState(stateUrl).variantIndex);
