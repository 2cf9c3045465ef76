// Fits formulas, tables and printed output to a narrow page. What is cut off can look complete:
// 0.0004 would read as 0.000. Browsers break neither MathML nor a table into lines.

const MATHML_NAMESPACE = "http://www.w3.org/1998/Math/MathML";
const MIN_SCALE = 0.8; // of a table or a matrix. A wider one is split into blocks of columns.
const MIN_TEXT_SCALE = 0.45; // of printed output. Wider text wraps.

/** Split `elements` before each of `operators` that is binary and outside all brackets. */
function splitAtOperators(elements, operators) {
  const groups = [[]];
  let depth = 0;
  for (const element of elements) {
    // A closing bracket with an exponent is the first child of an <msup>.
    const base = element.matches("msup, msub, msubsup") ? element.firstChild : element;
    const symbol = base.localName === "mo" ? base.textContent : "";
    const previous = groups.at(-1).at(-1);
    const isBinary = previous && (previous.localName !== "mo" || /[)\]}|]/.test(previous.textContent));
    const followsGap = /^[12](\.0*)?em$/.test(previous?.getAttribute("width")); // \quad or \qquad
    if (depth <= 0 && ((isBinary && operators.test(symbol)) || followsGap)) groups.push([]);
    depth += /[([{]/.test(symbol) - /[)\]}]/.test(symbol);
    groups.at(-1).push(element);
  }
  return groups;
}

function createInlineMath(elements) {
  const math = document.createElementNS(MATHML_NAMESPACE, "math");
  math.setAttribute("displaystyle", "true");
  // The empty operand keeps the spacing of a leading operator.
  math.append(document.createElementNS(MATHML_NAMESPACE, "mi"));
  math.append(...elements.map((element) => element.cloneNode(true)));
  return math;
}

/** Return the indices of `cells` in groups that are at most `maxWidth` wide. */
function groupColumns(cells, maxWidth) {
  const groups = [];
  let width = Infinity;
  [...cells].forEach((cell, index) => {
    const cellWidth = cell.getBoundingClientRect().width;
    if (width + cellWidth > maxWidth) {
      groups.push([]);
      width = 0;
    }
    width += cellWidth;
    groups.at(-1).push(index);
  });
  return groups;
}

/** Return a copy of `element` whose rows have only the cells at `indices`. */
function selectColumns(element, indices) {
  const copy = element.cloneNode(true);
  for (const row of copy.querySelectorAll("tr, mtr")) {
    row.replaceChildren(...indices.map((index) => row.children[index] ?? ""));
  }
  return copy;
}

/** Split `elements` before each matrix, and within one that is wider than `maxWidth`. */
function splitAtMatrices(elements, maxWidth) {
  const groups = [[]];
  for (const element of elements) {
    const firstRow = element.querySelector(":scope > mtable > mtr");
    if (!firstRow) {
      groups.at(-1).push(element);
      continue;
    }
    const blocks = groupColumns(firstRow.children, maxWidth).map((x) => selectColumns(element, x));
    blocks.forEach((block, index) => {
      if (index < blocks.length - 1) block.querySelector("mtable + mo")?.replaceChildren("…");
      if (index > 0) block.querySelector(":scope > mo:first-child")?.replaceChildren("…");
      const isAfterSign = groups.at(-1).every((item) => item.localName === "mo");
      if (!isAfterSign) groups.push([]);
      groups.at(-1).push(block);
    });
  }
  return groups;
}

/** Return a copy of `math` in pieces that wrap: first at relations, then at signs and matrices. */
function createWrappingLines(math, maxWidth) {
  const isAligned = math.children.length === 1 && math.firstChild.matches("[displaystyle=true]");
  const rows = isAligned ? [...math.querySelectorAll(":scope > mtable > mtr")] : [];
  const lines = rows.length ? [] : [[...math.children]];
  for (const row of rows) {
    // A row whose first cell is empty continues the previous one.
    if (!lines.length || row.firstChild?.textContent) lines.push([]);
    lines.at(-1).push(...row.querySelectorAll(":scope > mtd > *"));
  }
  return lines.map((elements) => {
    const line = createElement("span", "", { className: "formula-line" });
    for (const side of splitAtOperators(elements, /[=≈≤≥<>]/)) {
      const group = line.appendChild(document.createElement("span"));
      const terms = splitAtOperators(side, /[+−±]/).flatMap((x) => splitAtMatrices(x, maxWidth));
      group.append(...terms.map(createInlineMath));
    }
    return line;
  });
}

const originalMath = new WeakMap();
const getRatio = (element) => (element.scrollWidth ? element.clientWidth / element.scrollWidth : 1);
const findAll = (selector) => [...document.querySelectorAll(`article :is(${selector})`)];

/** Give a line of its own to each formula in the text that is wider than its paragraph. */
function displayWideInlineMath() {
  const isWide = (math) =>
    math.getBoundingClientRect().width + 8 > (math.closest("p, li, div").clientWidth || Infinity);
  for (const math of findAll("math:not(.formula *, table *)").filter(isWide)) {
    const formula = createElement("span", "", { className: "formula scrollable" });
    math.replaceWith(formula);
    formula.append(math);
  }
}

function resetLayout() {
  for (const formula of findAll(".formula")) {
    if (originalMath.get(formula)?.isConnected === false) formula.replaceChildren(originalMath.get(formula));
  }
  for (const block of findAll(".column-block")) block.remove();
  for (const element of findAll(".split, .reduced, .wrapped")) {
    element.classList.remove("split", "reduced", "wrapped");
    element.style.removeProperty("--scale");
  }
}

/** Measure `element`, and return the change that breaks it into lines, if it needs one. */
function planWrapping(element) {
  const ratio = getRatio(element);
  if (element.matches(".formula") && ratio < 0.9) {
    originalMath.set(element, element.firstChild);
    const lines = createWrappingLines(element.firstChild, element.clientWidth / MIN_SCALE - 30);
    return () => element.replaceChildren(...lines);
  }
  if (element.matches("pre") && ratio < MIN_TEXT_SCALE) return () => element.classList.add("wrapped");
  const table = element.querySelector(":scope > table:not(:has([colspan], [rowspan]))");
  if (!table || ratio >= MIN_SCALE) return;
  // Each block repeats the first column, which labels the rows.
  const [label, ...cells] = table.rows[0].cells;
  const groups = groupColumns(cells, element.clientWidth - label.offsetWidth - 2);
  const blocks = groups.map((indices) => selectColumns(table, [0, ...indices.map((i) => i + 1)]));
  return () => {
    for (const block of blocks) block.classList.add("column-block");
    table.classList.add("split");
    element.append(...blocks);
  };
}

/** Wrap what is much too wide, then reduce what still is. Measurements precede changes, for speed. */
function fitToWidth() {
  resetLayout();
  displayWideInlineMath();
  let elements = findAll(".formula, .table-frame, pre.text").filter((item) => getRatio(item) < 1);
  for (const applyChange of elements.map(planWrapping)) applyChange?.();
  // Padding and the rounding of glyphs do not scale, so one reduction may be too small.
  for (let pass = 0; pass < 3; pass++) {
    elements = elements.filter((element) => getRatio(element) < 1);
    elements.map(getRatio).forEach((ratio, index) => {
      const { classList, style } = elements[index];
      style.setProperty("--scale", (style.getPropertyValue("--scale") || 1) * (ratio - 0.02));
      classList.add("reduced");
    });
  }
}

// On a phone, scrolling also resizes the window, but only in height.
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth) fitToWidth();
  fittedWidth = innerWidth;
});
const fitIfRevealed = ({ target }) => target.querySelector("math, table, pre.text") && fitToWidth();
document.addEventListener("toggle", fitIfRevealed, { capture: true });
document.fonts.addEventListener("loadingdone", fitToWidth);
matchMedia("print").addEventListener("change", fitToWidth);
fitToWidth();
