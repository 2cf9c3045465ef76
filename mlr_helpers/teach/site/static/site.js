// What every page needs: saved state, table buttons, keyboard access to the menus, and search.

function createElement(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

// The path keeps two sites on one host apart. Some hosts serve a page without its ".html".
const getStorageKey = (url) => `mlr:${new URL(url).pathname.replace(/\.html$/, "")}`;

/** Return the state of the page at `url`. Storage may be disabled, full or damaged. */
function loadState(url) {
  try {
    return JSON.parse(localStorage.getItem(getStorageKey(url))) ?? {};
  } catch {
    return {};
  }
}

function saveState(url, state) {
  try {
    localStorage.setItem(getStorageKey(url), JSON.stringify(state));
  } catch {
    // The page still works, and only forgets its state when it is closed.
  }
}

/** Add the reader's score to each link to an exercise page. */
function showSavedScores() {
  for (const link of document.querySelectorAll(".sidebar-tree a, .toolbar a, td a")) {
    const { score, maxScore } = loadState(link.href);
    if (score) link.dataset.score = `${score}/${maxScore}`;
    else delete link.dataset.score;
  }
}

function enableGuesses() {
  for (const input of document.querySelectorAll("[data-guess]")) {
    input.value = loadState(location.href)[input.dataset.guess] ?? "";
    input.addEventListener("input", () => {
      saveState(location.href, { ...loadState(location.href), [input.dataset.guess]: input.value });
    });
    input.addEventListener("keydown", (event) => {
      const answer = input.closest(".guess").querySelector(".reveal");
      if (event.key === "Enter" && answer) answer.open = true;
    });
  }
}

/** Return the cells of `table` as delimited text, without an unnamed column of row numbers. */
function formatTable(table, delimiter) {
  const rows = [...table.rows].map((row) => [...row.cells].map((cell) => cell.textContent.trim()));
  const isNumbered = rows.every((row, index) => (index ? /^\d+$/.test(row[0]) : !row[0]));
  const quote = (text) => (/[",\t\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return rows.map((row) => `${row.slice(+isNumbered).map(quote).join(delimiter)}\n`).join("");
}

async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // The Clipboard API is unavailable over plain HTTP.
    const setData = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", setData, { once: true });
    return document.execCommand("copy");
  }
}

function downloadText(text, fileName) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  createElement("a", "", { href, download: fileName }).click();
}

/** Browsers ignore `download` on a link to a local file. The script beside it saves a copy. */
function enableLocalDownloads() {
  for (const link of document.querySelectorAll("a[download][href$='.ipynb']")) {
    link.addEventListener("click", (event) => {
      event.preventDefault();
      document.body.append(createElement("script", "", { src: `${link.href}.js` }));
    });
  }
}

/** Return a link that opens `table` in the calculator, or "" if it is not a table of observations. */
function createCalculatorLink(table) {
  const [header, ...rows] = formatTable(table, "\t").trimEnd().split("\n").map((line) => line.split("\t"));
  const isNumeric = (_, index) => rows.every((row) => /^([-−]?[\d.,]+|NaN|)$/.test(row[index] ?? ""));
  const isSummary = table.querySelector("math") || (!header[0] && !table.closest(".data"));
  if (isSummary || rows.length < 3 || rows.length > 1000 || header.filter(isNumeric).length < 2) return "";
  const url = new URL("check_your_homework.html", new URL(document.documentElement.dataset.content_root, location));
  const holder = table.closest("[data-response]");
  url.hash = new URLSearchParams({ table: formatTable(table, "\t"), response: holder?.dataset.response ?? "y" });
  return createElement("a", "Open in the calculator", { href: url });
}

function addDataButtons(root = document) {
  for (const element of root.querySelectorAll("table.dataframe, pre.file")) {
    const isTable = element.tagName === "TABLE";
    const name = element.closest("[data-name]")?.dataset.name;
    if (isTable && element.rows.length < 3) continue;
    const getText = (delimiter) => (isTable ? formatTable(element, delimiter) : element.textContent);
    const copyButton = createElement("button", "Copy", { className: "quiet", ariaLive: "polite" });
    copyButton.addEventListener("click", async () => {
      copyButton.textContent = (await copyText(getText("\t"))) ? "Copied" : "Could not copy";
      setTimeout(() => (copyButton.textContent = "Copy"), 2000);
    });
    const downloadButton = createElement("button", "Download CSV", { className: "quiet" });
    downloadButton.addEventListener("click", () => {
      downloadText(getText(","), isTable ? `${name ?? "table"}.csv` : name);
    });
    const buttons = createElement("div", "", { className: "data-buttons" });
    buttons.append(copyButton, downloadButton, isTable ? createCalculatorLink(element) : "");
    (element.closest(".table-frame") ?? element).after(buttons);
  }
}

/** Furo opens its drawers with labels of hidden checkboxes, which the keyboard cannot reach. */
function enableDrawerKeys() {
  const drawers = [
    ["__navigation", ".sidebar-drawer", "Menu and search"],
    ["__toc", ".toc-drawer", "On this page"],
  ];
  for (const [id, selector, name] of drawers) {
    const checkbox = document.getElementById(id);
    const drawer = document.querySelector(selector);
    const labels = [...document.querySelectorAll(`.page label[for=${id}]`)];
    const setOpen = (isOpen) => {
      checkbox.checked = isOpen;
      labels.forEach((label) => (label.ariaExpanded = isOpen));
    };
    for (const label of labels) {
      Object.assign(label, { tabIndex: 0, role: "button", ariaLabel: name, ariaExpanded: false });
      label.addEventListener("keydown", (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        setOpen(!checkbox.checked);
        if (checkbox.checked) drawer.querySelector("a")?.focus();
      });
    }
    checkbox.addEventListener("change", () => setOpen(checkbox.checked));
    drawer.addEventListener("click", (event) => event.target.closest("a") && setOpen(false));
    drawer.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget && !drawer.contains(relatedTarget) && !labels.includes(relatedTarget)) {
        setOpen(false);
      }
    });
    document.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !checkbox.checked) return;
      setOpen(false);
      labels.find((label) => label.checkVisibility())?.focus();
    });
  }
}

function configureSearch() {
  // Sphinx fetches each page for its excerpt, which a browser forbids for local files.
  DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== "file:";
  if (window.Scorer) {
    // List the lessons and the glossary before the exercises and the solutions.
    Scorer.score = ([page, , , , score]) => (page.includes("/") ? score - 100 : score);
  }
  // Sphinx highlights the search terms on the page that a result opens. Show the first of them.
  const observer = new MutationObserver(() => {
    const match = document.querySelector("article .highlighted");
    if (!match) return;
    observer.disconnect();
    for (let item = match; (item = item.parentElement?.closest("details")); ) item.open = true;
    if (!location.hash) match.scrollIntoView({ block: "center", behavior: "instant" });
  });
  if (!window.Scorer) {
    observer.observe(document.querySelector("article"), { childList: true, subtree: true });
    addEventListener("load", () => setTimeout(() => observer.disconnect(), 1000));
  }
}

if (location.protocol === "file:") enableLocalDownloads();
enableGuesses();
addDataButtons();
enableDrawerKeys();
configureSearch();
addEventListener("pageshow", showSavedScores);
