// Compares an answer with a key from answer_keys.py. The ranges, hints and marks are all data.

const DECIMAL = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** Return the value of a decimal or a fraction: null if `text` is blank, and NaN if invalid. */
function parseNumber(text) {
  if (!text.trim()) return null;
  const terms = text.normalize("NFKC").replace(/[−–]/g, "-").split(/[/⁄]/);
  const [numerator, denominator = 1] = terms.map((term) => {
    const compact = term.trim().replace(/^([+-])\s+/, "$1");
    return DECIMAL.test(compact) ? Number(compact) : NaN;
  });
  const value = numerator / denominator;
  // NFKC would also turn 2² into 22 and 1½ into 11/2.
  return terms.length <= 2 && Math.abs(value) < 1e300 && !/\p{No}/u.test(text) ? value : NaN;
}

/** Return `{marks, hint, detail, isAccepted}` for `values`, in which null is a blank. */
function gradeNumbers(key, values) {
  const isInRanges = (value, ranges) =>
    value !== null && ranges.some(([low, high]) => low <= value && value <= high);
  const isAccepted = values.map((value, index) => isInRanges(value, key.accepted[index]));
  const labels = key.labels.filter((_, index) => isAccepted[index]);
  const result = { marks: key.marks[labels.length], hint: "", detail: "", isAccepted };
  if (labels.length === values.length) return result;
  const sorted = values.toSorted((first, second) => first - second);
  const rule = key.rules.find(({ ranges, ranks, allowsAccepted }) =>
    (ranks ? ranks.map((rank) => sorted[rank]) : values).every(
      (value, index) => isInRanges(value, ranges[index]) || (allowsAccepted && isAccepted[index]),
    ),
  );
  result.hint = rule?.hint ?? (values.includes(null) ? key.blankHint : key.defaultHint);
  result.detail = labels.length ? `Right so far: ${labels.join(", ")}.` : "";
  return result;
}

/** Return the hint and the detail for `letters`, or nothing if they are right. */
function findLetterMistake(key, letters) {
  if (key.kind === "matching") {
    if (letters.length !== key.accepted.length) return [key.countHint];
    const index = letters.findIndex((letter, row) => !key.accepted[row].includes(letter));
    return index < 0 ? [] : [key.hints[index]];
  }
  const falseLetter = letters.find((letter) => key.hints[letter]);
  if (falseLetter || key.kind === "choice") return [key.hints[falseLetter]];
  const steps = Object.keys(key.prerequisites);
  if (`${letters.toSorted()}` !== `${steps.toSorted()}`) return [key.countHint];
  const early = letters.find((letter, index) =>
    key.prerequisites[letter].some((earlier) => letters.indexOf(earlier) > index),
  );
  return early ? [key.orderHint, `The first such line is ${early}.`] : [];
}

/** Return `{marks, hint, detail}`, or `{problem, detail}` if `texts` cannot be marked. */
function gradeTexts(key, texts) {
  if (!texts.join("").trim()) {
    const detail = key.kind === "choice" ? "Choose one of the options." : "Type your answer first.";
    return { problem: "Not answered yet.", detail };
  }
  const problem = "That is in the wrong format.";
  if (key.kind !== "numbers") {
    const letters = [...texts[0].toUpperCase().replace(/[^\p{L}\p{N}_]/gu, "")];
    if (!letters.length || letters.some((letter) => !key.letters.includes(letter))) {
      return { problem, detail: `Give letters from ${key.letters.join(", ")}, such as B, A.` };
    }
    const [hint = "", detail = ""] = findLetterMistake(key, letters);
    return { marks: hint ? 0 : key.marks, hint, detail };
  }
  const values = texts.map(parseNumber);
  const invalidIndex = values.findIndex(Number.isNaN);
  if (invalidIndex < 0) return gradeNumbers(key, values);
  const advice = texts[invalidIndex].includes(",")
    ? "use a point for decimals, and no comma between thousands."
    : "give a number such as 2.5 or -5/2.";
  return { problem, detail: `For ${key.labels[invalidIndex]}, ${advice}` };
}

/** Return the result of each answer to one set. `keys` and `answers` are by question, in order. */
function gradeAnswers(keys, answers) {
  const names = Object.keys(answers).filter((name) => keys[name]);
  return Object.fromEntries(names.map((name) => [name, gradeTexts(keys[name], answers[name])]));
}
