// Fits display formulas to a narrow page. Browsers do not break MathML into lines, and a formula
// that is cut off can look complete.

const MATHML_NAMESPACE = "http://www.w3.org/1998/Math/MathML";
const MIN_SCALE = 0.75;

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

/** Return a copy of `math` in pieces that wrap: first at relations, then at signs. */
function createWrappingLines(math) {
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
      group.append(...splitAtOperators(side, /[+−±]/).map(createInlineMath));
    }
    return line;
  });
}

const originalMath = new WeakMap();

/** Wrap each formula that is too wide, then shrink those that still are. The rest scroll. */
function fitFormulas() {
  const getRatio = (formula) => formula.clientWidth / formula.scrollWidth;
  const formulas = [...document.querySelectorAll(".formula")];
  for (const formula of formulas) {
    if (!originalMath.has(formula)) originalMath.set(formula, formula.firstChild);
    if (!originalMath.get(formula).isConnected) formula.replaceChildren(originalMath.get(formula));
    formula.style.fontSize = "";
  }
  const wideFormulas = formulas.filter((formula) => getRatio(formula) < 1);
  for (const formula of wideFormulas.filter((item) => getRatio(item) < 0.9)) {
    formula.replaceChildren(...createWrappingLines(originalMath.get(formula)));
  }
  wideFormulas.map(getRatio).forEach((ratio, index) => {
    if (ratio < 1) wideFormulas[index].style.fontSize = `${Math.max(MIN_SCALE, ratio - 0.02)}em`;
  });
}

// On a phone, scrolling also resizes the window, but only in height.
let fittedWidth = innerWidth;
addEventListener("resize", () => {
  if (innerWidth !== fittedWidth) fitFormulas();
  fittedWidth = innerWidth;
});
fitFormulas();
document.fonts.addEventListener("loadingdone", fitFormulas);
document.fonts.ready.then(fitFormulas);
const fitIfRevealed = ({ target }) => target.querySelector(".formula") && fitFormulas();
document.addEventListener("toggle", fitIfRevealed, { capture: true });
matchMedia("print").addEventListener("change", fitFormulas);
