// The Markdown of a derivation's steps, as elements. marked parses it, and Temml typesets its TeX.

const createMathExtension = (level, pattern, renderer) => ({
  name: `${level}Math`,
  level,
  start: (source) => (level === "inline" ? source.indexOf("$") : undefined),
  tokenizer(source) {
    const match = pattern.exec(source);
    return match ? { type: `${level}Math`, raw: match[0], tex: match[1] } : undefined;
  },
  renderer: ({ tex }) => renderer(tex),
});

// The package escapes column names. As a second barrier, no HTML, link or image is rendered.
const stepParser = new marked.Marked({
  renderer: { html: () => "", link: () => "", image: () => "" },
  extensions: [
    createMathExtension("block", /^\$\$([^$]+)\$\$\n*/, (tex) => {
      const math = temml.renderToString(tex, { displayMode: true });
      return `<span class="formula scrollable">${math}</span>`;
    }),
    createMathExtension("inline", /^\$([^$]+)\$/, (tex) => temml.renderToString(tex, { wrap: "none" })),
  ],
});

function typesetStep(markdown) {
  const step = createElement("div", "", { className: "step" });
  step.innerHTML = stepParser.parse(markdown.replace(/^#+/, "###"));
  // layout.js breaks a line between the children of <math> or of a cell.
  for (const row of step.querySelectorAll(".formula :is(math, mtd) > mrow:only-child")) {
    row.replaceWith(...row.childNodes);
  }
  for (const table of step.querySelectorAll("table")) {
    table.className = "dataframe";
    const frame = createElement("div", "", { className: "table-frame scrollable" });
    table.replaceWith(frame);
    frame.append(table);
  }
  return step;
}
