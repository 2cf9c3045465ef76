// Ranks the passages of search.py for the query in the page's field.

const MAX_RESULTS = 40;
const EXCERPT_LENGTH = 220;
const PAGE_WEIGHTS = { exercises: 0.3, solutions: 0.2, index: 0.5, glossary: 0.4 };
const CODE_WEIGHT = 0.2;
const STOP_WORDS = new Set("a an and do does how i in is of the to what why".split(" "));
// Each rule maps the spellings or the inflections of a word to one form.
const WORD_RULES = [
  [/skedas/, "scedas"],
  [/(?<=..[iy])z(?=e|ing|ation)/, "s"],
  [/(?<=...)our(?=s?$)/, "or"],
  [/(?<=cent|met)er/, "re"],
  [/(?<=...)ies$/, "y"],
  [/(?<=..[^s])s$/, ""],
  [/(?<=....)(ity|ing|ed)$/, ""],
  [/(?<=...)e$/, ""],
  [/([a-z])\1/g, "$1"],
];
const WORD_PATTERN = /[\p{L}\p{N}\p{M}]+/gu;

const stems = new Map();

function getStem(word) {
  if (!stems.has(word)) {
    const plain = word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
    stems.set(word, WORD_RULES.reduce((text, rule) => text.replace(...rule), plain));
  }
  return stems.get(word);
}

/** Return the stems of `text` with a space on each side, so that `includes` finds a phrase. */
function normalizeText(text) {
  const words = text.replace(/['’]s\b/g, "").match(WORD_PATTERN) ?? [];
  return ` ${words.map(getStem).join(" ")} `.replace(/ r (2|squar) /g, " r2 ");
}

const passages = SEARCH_INDEX.pages.flatMap(([page, title, rows]) =>
  rows.map(([id, heading, text, terms, isCode], index) => ({
    ...{ page, title, id, heading, text },
    weight: (PAGE_WEIGHTS[page.split("/")[0]] ?? 1) * (isCode ? CODE_WEIGHT : 1),
    body: normalizeText(text),
    terms: terms.map(normalizeText),
    // A heading counts for the first passage under it.
    label: rows[index - 1]?.[1] === heading ? "" : normalizeText(heading || title),
  })),
);
const synonyms = SEARCH_INDEX.synonyms.map((names) => names.map(normalizeText));

/** Return a function that scores a passage for `phrase`. A long word also matches as a prefix. */
function createScorer(phrase) {
  const words = phrase.trim().split(" ").filter((word) => !STOP_WORDS.has(word));
  const patterns = words.map((word) => (word.length > 3 ? ` ${word}` : ` ${word} `));
  return ({ body, terms, label }) => {
    if (!patterns.every((pattern) => body.includes(pattern) || label.includes(pattern))) return 0;
    const count = body.split(phrase).length - 1;
    // A lesson sets a term in bold where it defines it.
    const termScore = terms.includes(phrase) ? 100 : 30 * terms.some((term) => term.includes(phrase));
    const score = termScore + 40 * label.includes(phrase) + (count ? 10 + Math.min(count, 4) : 0);
    return score || 2 * (words.length > 0);
  };
}

/** Return the best passage of each section that matches, and the phrases that were looked for. */
function findPassages(query) {
  const phrase = normalizeText(query.replace(/^\s*(what|why|how) (is|are|does|do) (an? |the )?/i, ""));
  const entries = synonyms.filter((names) => names.includes(phrase));
  const alternatives = [...new Set(entries.flat())].filter((name) => name.trim().length > 1);
  const [scoreQuery, ...synonymScorers] = [phrase, ...alternatives].map(createScorer);
  const scorePassage = (passage) => {
    const entry = passage.page === "glossary" && entries.find(([name]) => name === passage.label);
    if (entry) return passage.label === phrase ? 2000 : entry[1] === phrase ? 1500 : 1000;
    // A part of a term, such as "partial F", ranks its entry beside the lesson's definition.
    if (passage.page === "glossary" && passage.label.includes(phrase)) return 35;
    const keepBest = (best, scoreSynonym) => Math.max(best, 0.7 * scoreSynonym(passage));
    return passage.weight * synonymScorers.reduce(keepBest, scoreQuery(passage));
  };
  const scores = passages.map(scorePassage);
  const indices = [...scores.keys()].filter((index) => scores[index] > 0);
  const ranked = indices.sort((a, b) => scores[b] - scores[a]).map((index) => passages[index]);
  const sections = Map.groupBy(ranked, ({ page, heading }) => `${page}#${heading}`);
  return { results: [...sections.values()].map(([best]) => best), phrases: [phrase, ...alternatives] };
}

/** Return the part of `text` around the first of `phrases` that it has, which is marked. */
function createExcerpt(text, phrases) {
  const words = [...text.matchAll(WORD_PATTERN)];
  let [start, end] = [0, 0];
  for (const phrase of [...phrases, ...phrases[0].match(/ \S{3,}(?= )/g)?.map((x) => `${x} `) ?? []]) {
    const length = phrase.trim().split(" ").length;
    const isMatch = (_, i) => normalizeText(words.slice(i, i + length).join(" ")) === phrase;
    const index = words.findIndex(isMatch);
    if (index < 0) continue;
    const last = words[index + length - 1] ?? words.at(-1);
    [start, end] = [words[index].index, last.index + last[0].length];
    break;
  }
  const from = start < EXCERPT_LENGTH / 2 ? 0 : text.indexOf(" ", start - EXCERPT_LENGTH / 3) + 1;
  const after = text.slice(end, Math.max(end, from + EXCERPT_LENGTH));
  const excerpt = createElement("p", `${from ? "… " : ""}${text.slice(from, start)}`);
  excerpt.append(end ? createElement("mark", text.slice(start, end)) : "");
  excerpt.append(end + after.length < text.length ? `${after.replace(/\s\S*$/, "")} …` : after);
  return excerpt;
}

function showResults(query) {
  const { results, phrases } = query.trim() ? findPassages(query) : { results: [] };
  const items = results.slice(0, MAX_RESULTS).map(({ page, title, id, heading, text }) => {
    const item = createElement("li", "");
    const link = createElement("a", heading || title, { href: `${page}.html#${id}` });
    item.append(link, createElement("small", heading ? title : ""), createExcerpt(text, phrases));
    return item;
  });
  document.getElementById("search-results").replaceChildren(...items);
  const shown = results.length > MAX_RESULTS ? `The best ${MAX_RESULTS} of ` : "";
  document.getElementById("search-status").textContent = results.length
    ? `${shown}${results.length} result${results.length > 1 ? "s" : ""}.`
    : query.trim() && "Nothing was found. Try fewer words, or another spelling.";
}

const searchField = document.getElementById("search-query");
searchField.value = new URLSearchParams(location.search).get("q") ?? "";
searchField.addEventListener("input", () => {
  history.replaceState(null, "", `?${new URLSearchParams({ q: searchField.value })}`);
  showResults(searchField.value);
});
showResults(searchField.value);
