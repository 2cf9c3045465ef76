// The calculator's state and its display. All arithmetic is the package's, and runs in worker.js.

const TYPING_DELAY = 400; // milliseconds
const MAX_PRINTED_ROWS = 40;
const EXAMPLE = {
  text:
    "y    X1  X2\n140  60  22\n155  62  25\n159  67  24\n179  70  20\n" +
    "192  71  15\n200  72  14\n212  75  14\n215  78  11",
  values: { b1: "3.148", b2: "-1.656", rss: "203.44", s: "5.043", se_b1: "0.663" },
};
// For the name of a value, the titles of the steps that derive it. The first that exists applies.
const STEP_TITLES = [
  [/^(n|sum_.*)$/, /column sums/],
  [/^n$/, /design matrix|given sums/],
  [/^mean_/, /The means/],
  [/^s\d[\dy]$/, /corrected sums/],
  [/^xtx$/, /product \$X\^\\top X/],
  [/^(xty|sum_y)$/, /product \$X\^\\top y/],
  [/^(det|inverse)$/, /The inverse/],
  [/^(D|b1)$/, /slope \$b_1|The coefficients/],
  [/^b2$/, /slope \$b_2|The coefficients/],
  [/^(theta|b\d+)$/, /The intercept|The coefficients/],
  [/^prediction$/, /A prediction/],
  [/^(fitted|residuals)$/, /fitted values/],
  [/^(yty|[tre]ss)$/, /The sums of squares/],
  [/r_squared$/, /adjusted/],
  [/^(df|mse|s)$/, /residual standard error/],
  [/^(c\d+|se_b\d+)$/, /The standard errors/],
  [/^[tp]_b/, /statistics/],
  [/^(msr|F|p_value)$/, /ANOVA/],
  [/^t_critical$|_b\d+$/, /Confidence intervals/],
  [/^h$|_(mean|new)$/, /new observation/],
];

const getElement = (id) => document.getElementById(id);
const calculator = getElement("calculator");
const config = JSON.parse(calculator.dataset.config);
const getControl = (name) => calculator.querySelector(`[name="${name}"]`);

const createState = (text = "") => ({
  source: "table", // or "sums"
  paste: { text, separator: "", decimal_mark: "", layout: "", names: "" }, // for read_paste
  model: { response: "", excluded: [], products: [], method: "hand", intercept: true },
  predictorCount: 1, // of the given sums
  entries: { level: "95" }, // the text of each number's field, in the order of typing
  isEdited: false,
});

// `earlier` is the reader's own work, while a link, the example or "Start again" replaces it.
let { state = createState(), earlier = null } = loadState(location.href);
let worker, timer, pendingRequest;
let isReady = false;

const saveWork = () => saveState(location.href, { state, earlier });

// Requests

function startWorker() {
  // A worker from a blob inherits the page's Content-Security-Policy. One from a file does not.
  const source = `import ${JSON.stringify(new URL(config.workerUrl, location.href).href)};`;
  const url = URL.createObjectURL(new Blob([source], { type: "text/javascript" }));
  worker = new Worker(url, { type: "module" });
  const [status, progress] = getElement("loading").children;
  const showLoadError = (cause) => {
    status.textContent = `The calculator could not load (${cause}). Check the connection, and reload the page. Your work is kept.`;
    progress.hidden = true;
  };
  worker.onerror = (event) => showLoadError(event.message ?? "a script is missing");
  worker.onmessage = ({ data }) => {
    if (data.loadError) showLoadError(data.loadError);
    if (data.loadedBytes >= config.runtimeBytes) progress.removeAttribute("value");
    else if (data.loadedBytes) progress.value = data.loadedBytes / config.runtimeBytes;
    if (data.isReady) {
      getElement("loading").hidden = isReady = true;
      requestResult();
    }
    if (data.response) receiveResult(JSON.parse(data.response));
  };
}

function findLimitError() {
  const { text } = state.paste;
  // Titles and rules may add lines, so read_paste applies the exact limit on rows.
  if (text.length <= config.maxCharacters && text.match(/\S.*/g)?.length <= config.maxRows + 10) return;
  const [rows, characters] = [config.maxRows, config.maxCharacters].map((n) => n.toLocaleString("en"));
  return ["limit", `The limit is ${rows} rows and ${characters} characters.`];
}

function requestResult() {
  clearTimeout(timer);
  timer = null;
  const isTable = state.source === "table";
  const isBlank = isTable && !state.paste.text.trim();
  const limitError = isTable && !isBlank && findLimitError();
  if (isBlank || limitError) return showResult({ errors: limitError ? { source: limitError } : {} });
  calculator.ariaBusy = true;
  if (isReady && !pendingRequest) worker.postMessage((pendingRequest = JSON.stringify(state)));
}

function receiveResult(result) {
  const isCurrent = pendingRequest === JSON.stringify(state);
  pendingRequest = null;
  if (isCurrent) showResult(result);
  else if (!timer) requestResult();
}

function commitEdit(delay = 0) {
  state.isEdited = true;
  saveWork();
  showControls();
  clearTimeout(timer);
  calculator.ariaBusy = true;
  if (delay) timer = setTimeout(requestResult, delay);
  else requestResult();
}

function replaceState(next) {
  if (state.isEdited) earlier = state;
  state = next;
  if (earlier === next) earlier = null;
  renderedInputs.clear();
  saveWork();
  showControls();
  requestResult();
}

function openLinkedTable() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  if (!parameters.has("table")) return;
  const next = createState(parameters.get("table"));
  Object.assign(next.paste, { decimal_mark: ".", layout: "header" });
  next.model.response = parameters.get("response") ?? "";
  history.replaceState(null, "", location.pathname); // a reload keeps the reader's later edits
  replaceState(next);
}

// Display

const renderedInputs = new Map();

/** Refill the element `id` if `input` changed, so that fields keep their focus. Return whether. */
function renderChildren(id, input, createChildren) {
  if (renderedInputs.get(id) === (input = JSON.stringify(input))) return false;
  renderedInputs.set(id, input);
  getElement(id).replaceChildren(...createChildren());
  return true;
}

function setValue(control, value) {
  if (control.value !== value) control.value = value;
}

/** Make the controls show the state. */
function showControls() {
  const { source, paste, model, predictorCount, entries } = state;
  for (const element of calculator.querySelectorAll("[data-source]")) {
    element.hidden = element.dataset.source !== source;
  }
  calculator.querySelector(`[name=source][value=${source}]`).checked = true;
  for (const [name, value] of Object.entries(paste)) setValue(getControl(name), value);
  getControl("predictorCount").value = predictorCount;
  getControl("intercept").checked = model.intercept;
  getElement("restore").hidden = !earlier;
  const sumOptions = [predictorCount, model.intercept];
  renderChildren("sum-fields", sumOptions, () => createSumFields(...sumOptions));
  for (const input of calculator.querySelectorAll("[data-entry]")) {
    setValue(input, entries[input.name] ?? "");
    const [, row, column] = input.name.match(/^sum:xtx:(\d):(\d)$/) ?? [];
    if (row) input.placeholder = entries[`sum:xtx:${column}:${row}`] ?? "";
  }
}

function createPreview([columns, , notes]) {
  const table = createElement("table", "", { className: "dataframe" });
  const [header, body] = [table.createTHead().insertRow(), table.createTBody()];
  const rows = columns[0][1].map(() => body.insertRow());
  for (const [name, cells, isNumeric] of columns) {
    const className = isNumeric ? "" : "text-column";
    header.append(createElement("th", name, { className, scope: "col" }));
    rows.forEach((row, i) => row.append(createElement("td", cells[i] ?? "missing", { className })));
  }
  const textNames = columns.filter(([name, , isNumeric]) => name && !isNumeric).map(([name]) => name);
  if (textNames.length) notes = [...notes, `Text is not used: ${textNames.join(", ")}.`];
  const counters = columns.filter(([name, cells]) => name && cells.every((x, i) => x === `${i + 1}`));
  notes = [...notes, ...counters.map(([name]) => `If ${name} only numbers the rows, leave it out of the model.`)];
  const caption = `Read as ${rows.length} row${rows.length > 1 ? "s" : ""}:`;
  const frameClass = `table-frame scrollable ${rows.length > MAX_PRINTED_ROWS ? "long" : ""}`;
  return [
    createElement("p", caption, { className: "preview-title" }),
    Object.assign(createContainer("div", frameClass, table), { tabIndex: 0 }),
    ...notes.map((note) => createElement("p", note, { className: "note" })),
  ];
}

function showSourceError([code, text] = []) {
  const message = getElement("source-message");
  const createButton = (label, onclick) => createElement("button", label, { type: "button", onclick });
  const selectMark = (mark) => () => {
    state.paste.decimal_mark = mark;
    commitEdit();
  };
  message.replaceChildren(text ?? "");
  getControl("text").ariaInvalid = Boolean(text);
  if (code === "decimal_mark") {
    const buttons = [createButton("A decimal point", selectMark(".")), createButton("A decimal comma", selectMark(","))];
    message.append(createContainer("span", "button-row", ...buttons));
  } else if (code === "limit") {
    message.append(" For a larger table, ", createElement("a", "use the notebooks", { href: "notebooks.html" }), ".");
  } else if (code === "names") {
    getElement("reading").open = true;
  }
}

function createPredictorChips({ candidates, terms }) {
  const products = terms.filter(([, factors]) => factors.length > 1);
  return [...candidates.map((name) => [name, [name]]), ...products].map(([name, factors]) => {
    const checkbox = createElement("input", "", { type: "checkbox", name: "predictor", value: name });
    checkbox.dataset.factors = JSON.stringify(factors);
    return createContainer("label", "", checkbox, createElement("span", name), createElement("small", ""));
  });
}

function showModel(model) {
  const { response, candidates, terms, inputs, method, allowsHand } = model;
  renderChildren("point", inputs, () => inputs.map((name) => createField(`at:${name}`, name)));
  const givenCount = inputs.filter((name) => state.entries[`at:${name}`]?.trim()).length;
  getElement("point-note").hidden = [0, inputs.length].includes(givenCount);
  if (!terms) return;
  const createOptions = (names) => () => names.map((name) => new Option(name, name));
  const names = model.numericNames;
  renderChildren("response", names, createOptions(names));
  getControl("response").value = response;
  for (const id of ["first-factor", "second-factor"]) renderChildren(id, candidates, createOptions(candidates));
  const products = terms.filter(([, factors]) => factors.length > 1);
  renderChildren("predictors", [candidates, products], () => createPredictorChips(model));
  for (const checkbox of getElement("predictors").querySelectorAll("input")) {
    const index = terms.findIndex(([name]) => name === checkbox.value);
    checkbox.checked = index >= 0;
    checkbox.parentElement.lastChild.textContent = index < 0 ? "" : formatSubscripts(`b${index + 1}`);
  }
  calculator.querySelector(`[name=method][value=${method}]`).checked = true;
  calculator.querySelector("[name=method][value=hand]").disabled = !allowsHand;
  getElement("method-note").hidden = allowsHand;
}

/** Return whether the steps changed. */
function showWork({ steps, quantities, plot }, model) {
  renderChildren("value-fields", quantities, () => {
    const groups = createValueGroups(quantities);
    const hasEntry = ({ name }) => state.entries[name];
    for (const group of groups) group.open ||= [...group.querySelectorAll("input")].some(hasEntry);
    return groups;
  });
  const hasNewSteps = renderChildren("step-list", steps, () => steps.map(typesetStep));
  if (hasNewSteps) {
    const equation = typesetStep(steps.find((step) => /^.*The equation/.test(step)));
    getElement("equation").replaceChildren(...[...equation.children].slice(2));
  }
  if (renderChildren("views", plot, () => (plot ? createViews(model, plot) : []))) activateViews();
  return hasNewSteps;
}

function showFeedback(errors, verdict) {
  for (const field of calculator.querySelectorAll(".field")) {
    const { key } = field.dataset;
    const inputs = [...field.querySelectorAll("input")];
    const invalid = inputs.filter(({ name }) => errors[name]);
    const name = key.replace("value:", "");
    const outcome = verdict?.values[name];
    const status = invalid.length ? "invalid" : (outcome?.status ?? "");
    const wrongKeys = status === "wrong" ? outcome.indices.map((index) => [key, ...index].join(":")) : [];
    field.dataset.status = status;
    field.lastChild.textContent = invalid.length ? errors[invalid[0].name][1] : (outcome?.text ?? "");
    if (outcome?.expected && status !== "correct" && inputs.length === 1) {
      const expected = outcome.expected.replace("-", "−").replace(" ", "\xa0");
      const label = status === "rounded" ? "Unrounded" : "Right value";
      field.lastChild.append(createElement("span", `${label}: ${expected}`));
    }
    for (const input of inputs) input.ariaInvalid = invalid.includes(input) || wrongKeys.includes(input.name);
    if (invalid.length || (outcome && name === verdict.firstError)) field.closest("details")?.setAttribute("open", "");
  }
}

/** Replace each name such as se_b1 in the package's `text` with its field's label. */
function formatNames(text, quantities) {
  const findLabel = (word) => quantities.find(({ name }) => name === word)?.label ?? word;
  return text.replace(/\b([a-z]\w*[_\d]\w*|xt[xy]|yty|[tre]ss|ms[er])\b/g, (word) =>
    formatSubscripts(findLabel(word)),
  );
}

function findStepIndex(name, steps) {
  const titles = steps.map((step) => step.split("\n", 1)[0]);
  const rules = STEP_TITLES.filter(([pattern]) => pattern.test(name));
  const indices = rules.map(([, pattern]) => titles.findIndex((title) => pattern.test(title)));
  return indices.find((index) => index >= 0) ?? -1;
}

function showVerdict(errors, verdict, { steps, quantities } = {}) {
  const hasInvalidValue = Object.keys(errors).some((key) => key.startsWith("value:"));
  const text = hasInvalidValue ? "Correct the value that is marked, to get the check." : verdict && formatNames(verdict.summary, quantities);
  const index = verdict?.firstError ? findStepIndex(verdict.firstError, steps) : -1;
  renderChildren("verdict", [text, index], () => [
    text ?? "",
    ...(index < 0 ? [] : [" ", createElement("a", `See step ${index + 1}.`, { href: "#marked-step" })]),
  ]);
  getElement("verdict").dataset.status = hasInvalidValue || verdict?.firstError ? "wrong" : "correct";
  [...getElement("step-list").children].forEach((step, i) => (step.id = i === index ? "marked-step" : ""));
}

function showResult({ errors, table, model, work, verdict }) {
  getElement("reading").hidden = !state.paste.text.trim();
  getElement("model").hidden = !model;
  getElement("results").hidden = !work;
  getElement("model-message").textContent = errors.model?.[1] ?? "";
  showSourceError(errors.source);
  const hasNewTable = renderChildren("table-preview", table, () => (table ? createPreview(table) : []));
  const names = table?.[0].map(([name]) => name).join(", ");
  getControl("names").placeholder = names ?? state.paste.text.trim().split("\n", 1)[0].slice(0, 600);
  if (model) showModel(model);
  const hasNewSteps = work && showWork(work, model);
  showControls();
  showFeedback(errors, verdict);
  showVerdict(errors, verdict, work);
  if (hasNewTable || hasNewSteps) fitToWidth();
  calculator.ariaBusy = false;
}

// Input

function recordEntry({ name, value }) {
  if (value) state.entries[name] = value;
  else delete state.entries[name];
}

function recordText(text, isReplacement) {
  // The options for reading one table could misread the next.
  state.paste = isReplacement ? createState(text).paste : { ...state.paste, text };
  if (isReplacement && !state.isEdited) state.entries = createState().entries; // the example's
  if (isReplacement) state.model = { ...createState().model, method: state.model.method };
}

function recordPredictor({ value, checked, dataset }) {
  const { model } = state;
  model.products = model.products.filter((factors) => JSON.stringify(factors) !== dataset.factors);
  model.excluded = [...model.excluded.filter((name) => name !== value), ...(checked ? [] : [value])];
}

function enableControls() {
  let isReplacingText = false;
  getControl("text").addEventListener("beforeinput", ({ target }) => {
    isReplacingText = target.selectionEnd - target.selectionStart === target.value.length;
  });
  // The reader then only corrects the names, or adds the commas.
  getControl("names").onfocus = ({ target }) => (target.value ||= target.placeholder);
  calculator.addEventListener("input", ({ target, inputType }) => {
    const { name, value } = target;
    if (!name) return;
    if (target.dataset.entry) recordEntry(target);
    else if (name === "text") recordText(value, isReplacingText);
    else if (name === "predictor") recordPredictor(target);
    else if (name in state.paste) state.paste[name] = value;
    else if (name in state.model) state.model[name] = name === "intercept" ? target.checked : value;
    else state[name] = name === "predictorCount" ? +value : value;
    if (!name.startsWith("value:")) {
      const isTyping = ["text", "textarea"].includes(target.type) && inputType !== "insertFromPaste";
      return commitEdit(isTyping ? TYPING_DELAY : 0);
    }
    // A value is checked once it is complete: half of it would be called an error.
    state.isEdited = true;
    saveWork();
    const field = target.closest(".field");
    field.dataset.status = field.lastChild.textContent = "";
    target.ariaInvalid = false;
  });
  calculator.addEventListener("paste", (event) => {
    const inputs = pasteIntoGrid(event.target, event.clipboardData.getData("text/plain"));
    if (!inputs.length) return;
    event.preventDefault();
    inputs.forEach(recordEntry);
    commitEdit();
  });
  getElement("values").addEventListener("change", () => commitEdit());
  getElement("values").addEventListener("submit", (event) => {
    event.preventDefault();
    commitEdit();
    if (Object.keys(state.entries).some((key) => key.startsWith("value:"))) return;
    getElement("value-fields").querySelector("[open] input")?.focus();
  });
  getElement("add-product").onclick = () => {
    const selects = ["first-factor", "second-factor"].map(getElement);
    const factors = selects.toSorted((a, b) => a.selectedIndex - b.selectedIndex).map(({ value }) => value);
    state.model.products.push(factors);
    commitEdit();
  };
  getElement("example").onclick = () => {
    const next = createState(EXAMPLE.text);
    for (const [name, value] of Object.entries(EXAMPLE.values)) next.entries[`value:${name}`] = value;
    replaceState(next);
  };
  getElement("clear").onclick = () => replaceState(createState());
  getElement("restore").onclick = () => replaceState(earlier);
  getElement("print").onclick = () => print();
  addEventListener("hashchange", openLinkedTable);
}

if (location.protocol === "file:") {
  getElement("file-notice").hidden = false;
  getElement("file-notice").querySelector("a").hash = location.hash;
  getElement("workspace").hidden = true;
} else {
  startWorker();
  document.fonts.load('1em "Course Math"'); // so that the first result is laid out once
  getElement("level").append(createField("level", "Confidence level, %"));
  enableControls();
  openLinkedTable();
  showControls();
  requestResult();
}
