// Labelled fields for numbers. Each has the key of its entry in the state, as session.py reads it.

const OPEN_GROUPS = ["Matrices", "Coefficients"];
const SYNONYMS = { rss: "residual", ess: "explained", tss: "total", s: "residual SE" };

const formatSubscripts = (label) =>
  label.replace(/(?<=[Xxbc])\d+/g, (digits) => digits.replace(/\d/g, (d) => "₀₁₂₃₄₅₆₇₈₉"[d]));

function createContainer(tag, className, ...children) {
  const element = createElement(tag, "", { className });
  element.append(...children);
  return element;
}

function createInput(key, properties) {
  // The numeric keyboards of some phones have no minus sign, so these are text fields.
  const input = createElement("input", "", { type: "text", name: key, ...properties });
  input.dataset.entry = key;
  return Object.assign(input, { autocomplete: "off", autocapitalize: "off", spellcheck: false });
}

/** Return `control` with a line under it, for an error or a verdict on the entries under `key`. */
function addFeedback(key, control, className = "") {
  const feedback = createElement("p", "", { className: "field-feedback", id: `feedback-${encodeURIComponent(key)}` });
  const field = createContainer("div", `field ${className}`, control, feedback);
  field.dataset.key = key;
  for (const input of field.querySelectorAll("input")) input.setAttribute("aria-describedby", feedback.id);
  return field;
}

const createField = (key, label, properties) =>
  addFeedback(key, createContainer("label", "", createElement("span", label), createInput(key, properties)));

/** Return a grid of fields. `rows` has a [key, label] pair for each cell. */
function createGrid(key, title, rows, showsLabels) {
  const cells = rows.flat().map(([cellKey, label]) =>
    showsLabels
      ? createContainer("label", "", createElement("span", label), createInput(cellKey))
      : createInput(cellKey, { ariaLabel: label }),
  );
  const grid = createContainer("div", "matrix", ...cells);
  grid.style.setProperty("--column-count", (grid.dataset.columnCount = rows[0].length));
  const frame = createContainer("div", "scrollable", grid);
  return addFeedback(key, createContainer("fieldset", "", createElement("legend", title), frame), "full");
}

function createValueField({ name, label, shape }) {
  const key = `value:${name}`;
  label = formatSubscripts(label) + (SYNONYMS[name] ? ` (${SYNONYMS[name]})` : "");
  if (!shape.length) return createField(key, label);
  const listIndices = (count) => [...Array(count).keys()];
  const rows = listIndices(shape[0]).map((i) =>
    shape[1]
      ? listIndices(shape[1]).map((j) => [`${key}:${i}:${j}`, `${label}, row ${i + 1}, column ${j + 1}`])
      : [[`${key}:${i}`, `${label}, row ${i + 1}`]],
  );
  const field = createGrid(key, label, rows, false);
  field.classList.toggle("full", shape.length === 2);
  return field;
}

function createValueGroups(quantities) {
  return [...Map.groupBy(quantities, ({ group }) => group)].map(([title, members]) => {
    const fields = createContainer("div", "field-grid", ...members.map(createValueField));
    const group = createContainer("details", "value-group", createElement("summary", title), fields);
    return Object.assign(group, { open: OPEN_GROUPS.includes(title) });
  });
}

/** Return the fields for XᵀX, Xᵀy and yᵀy. Index 0 is the intercept's column of ones. */
function createSumFields(predictorCount, hasIntercept) {
  const indices = [...Array(predictorCount + 1).keys()].slice(+!hasIntercept);
  const formatSum = (...factors) => {
    const [a, b] = factors.filter(Boolean).map((j) => (j === "y" ? j : `X${j}`));
    return a ? formatSubscripts(`Σ${a}${a === b ? "²" : (b ?? "")}`) : "n";
  };
  const formatCell = (i, j) => [`sum:xtx:${i}:${j}`, formatSum(Math.min(i, j), Math.max(i, j))];
  return [
    createGrid("sum:xtx", "XᵀX", indices.map((i) => indices.map((j) => formatCell(i, j))), true),
    createGrid("sum:xty", "Xᵀy", [indices.map((i) => [`sum:xty:${i}`, formatSum(i, "y")])], true),
    createContainer(
      "div",
      "field-grid",
      createField("sum:yty", "Σy² (optional)"),
      hasIntercept ? "" : createField("sum:n", "n (needed with Σy²)"),
    ),
  ];
}

/** Fill a grid from the field that several numbers are pasted into. Return the fields changed. */
function pasteIntoGrid(input, text) {
  const inputs = [...(input.closest(".matrix")?.querySelectorAll("input") ?? [])];
  const numbers = text.split(/,?[\s;|[\]]+,?/).filter(Boolean);
  const targets = inputs.slice(inputs.indexOf(input));
  if (numbers.length < 2 || numbers.length > targets.length) return [];
  return numbers.map((value, index) => Object.assign(targets[index], { value }));
}
