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

const isInRanges = (value, ranges) =>
  value !== null && ranges.some(([low, high]) => low <= value && value <= high);

const OPERATORS = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "**": (a, b) => a ** b,
  "<": (a, b) => Number(a < b),
};

/** Return the value of a `program` from programs.py. `values` maps labels to numbers. */
function runProgram(program, values) {
  const results = [];
  for (const [symbol, a, b] of program) {
    if (symbol === "input") results.push(values[a]);
    else results.push(symbol === "number" ? a : OPERATORS[symbol](results[a], results[b]));
  }
  return results.at(-1);
}

/** Return whether `program` uses an error and can give `value`, as in follow_through.py. */
function isFollowed(program, inputs, value, tolerance) {
  const labels = program.filter(([symbol]) => symbol === "input").map(([, label]) => label);
  const used = labels.map((label) => inputs[label]);
  if (!used.some((x) => x?.isError) || used.some((x) => x.isDegenerate)) return false;
  const corners = labels.reduce(
    (partial, label) =>
      partial.flatMap((corner) => [...inputs[label].bounds].map((x) => ({ ...corner, [label]: x }))),
    [{}],
  );
  const results = corners.map((corner) => runProgram(program, corner));
  const [low, high] = [Math.min(...results) - tolerance, Math.max(...results) + tolerance];
  return results.every(Number.isFinite) && low <= value && value <= high;
}

/** Return the labels of the values that follow from an error, and add each value to `inputs`. */
function followNumbers(key, values, inputs) {
  const isConstant = new Set(values).size === 1 && new Set(key.expected).size > 1;
  return key.labels.filter((label, index) => {
    const [value, expected, scale] = [values[index], key.expected[index], 10 ** key.decimals[index]];
    if (value === null || isInRanges(value, key.accepted[index])) {
      inputs[label] = { bounds: new Set([expected, value ?? expected]) };
      return false;
    }
    const programs = (value && key.programs?.[label]) || [];
    const follows = programs.some((program) => isFollowed(program, inputs, value, 0.500001 / scale));
    const isPlausible = !isConstant && isInRanges(Math.abs(value), key.plausible[index]);
    const error = scale > 1 ? 0.5 / scale : 0;
    const bounds = new Set([value - error, value + error]);
    inputs[label] = { bounds, isError: true, isDegenerate: !isPlausible && !follows };
    return follows;
  });
}

/** Return the heading and the detail of an answer in which `labels` follow from an error. */
const describeFollowed = (key, labels) => ({
  heading: "✓ Follows.",
  detail: key.followDetail.replace("{}", () => labels.join(", ")),
});

/** Return `{marks, hint, detail, isAccepted}` for `values`, in which null is a blank. */
function gradeNumbers(key, values, inputs = {}) {
  const followed = followNumbers(key, values, inputs);
  const labels = key.labels.filter((_, index) => isInRanges(values[index], key.accepted[index]));
  const isAccepted = key.labels.map((label) => labels.includes(label) || followed.includes(label));
  const marks = key.marks[labels.length + followed.length];
  const result = { marks, hint: "", detail: "", isAccepted };
  const followThrough = followed.length ? describeFollowed(key, followed) : {};
  if (isAccepted.every(Boolean)) return { ...result, ...followThrough };
  const sorted = values.toSorted((first, second) => first - second);
  const rule = key.rules.find(({ ranges, ranks, allowsAccepted }) =>
    (ranks ? ranks.map((rank) => sorted[rank]) : values).every(
      (value, index) => isInRanges(value, ranges[index]) || (allowsAccepted && isAccepted[index]),
    ),
  );
  result.hint = rule?.hint ?? (values.includes(null) ? key.blankHint : key.defaultHint);
  const progress = labels.length && `Right so far: ${labels.join(", ")}.`;
  result.detail = [progress, followThrough.detail].filter(Boolean).join(" ");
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
function gradeTexts(key, texts, inputs = {}) {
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
    if (key.programs?.[letters[0]]?.some((program) => isFollowed(program, inputs, 1, 0))) {
      return { marks: key.marks, hint: "", ...describeFollowed(key, letters) };
    }
    const [hint = "", detail = ""] = findLetterMistake(key, letters);
    return { marks: hint ? 0 : key.marks, hint, detail };
  }
  const values = texts.map(parseNumber);
  const invalidIndex = values.findIndex(Number.isNaN);
  if (invalidIndex < 0) return gradeNumbers(key, values, inputs);
  const advice = texts[invalidIndex].includes(",")
    ? "use a point for decimals, and no comma between thousands."
    : "give a number such as 2.5 or -5/2.";
  return { problem, detail: `For ${key.labels[invalidIndex]}, ${advice}` };
}

/** Return the result of each answer to one set. `keys` and `answers` are by question, in order. */
function gradeAnswers(keys, answers) {
  const [results, inputsByName] = [{}, {}];
  for (const [name, key] of Object.entries(keys).filter(([, key]) => key)) {
    const inputs = Object.assign({}, ...(key.needs ?? []).map((need) => inputsByName[need]));
    // An unanswered value counts as the expected one.
    if (key.labels) followNumbers(key, Array(key.labels.length).fill(null), inputs);
    if (answers[name]) results[name] = gradeTexts(key, answers[name], inputs);
    inputsByName[name] = inputs;
  }
  return results;
}
