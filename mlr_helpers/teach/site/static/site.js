// What every page needs: saved state, table buttons, keyboard access, enlarging, printing.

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
  for (const element of root.querySelectorAll("table.dataframe:not(.column-block), pre.file")) {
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

/** Show a figure or reduced output at its full size, in a dialog that scrolls. */
function enableEnlarging() {
  document.querySelector("article").addEventListener("click", (event) => {
    const source = event.target.closest("figure:has(> img, > .enlarge), pre.reduced");
    if (!source || event.ctrlKey || event.metaKey || !getSelection().isCollapsed) return;
    event.preventDefault();
    const dialog = createElement("dialog", "", { className: "enlarged" });
    const copy = (source.querySelector("img") ?? source).cloneNode(true);
    copy.classList.remove("reduced");
    dialog.append(createElement("button", "Close"), copy);
    dialog.onclick = () => dialog.close();
    dialog.onclose = () => dialog.remove();
    event.currentTarget.append(dialog);
    dialog.showModal();
  });
}

/** Unfold the passage that the address names, such as a result of the search, and scroll to it. */
function revealTarget() {
  const target = document.getElementById(location.hash.slice(1));
  for (let item = target; (item = item?.parentElement?.closest("details")); ) item.open = true;
  target?.scrollIntoView({ behavior: "instant" });
}

/** Unfold everything while the page is printed. */
function enablePrinting() {
  let folded = [];
  addEventListener("beforeprint", () => {
    // A worked solution is not part of the exercises, and each has its own page.
    folded = [...document.querySelectorAll("article details:not([open], .worked-solution)")];
    for (const details of folded) details.open = true;
  });
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)));
}

if (location.protocol === "file:") enableLocalDownloads();
enableGuesses();
addDataButtons();
enableDrawerKeys();
enableEnlarging();
enablePrinting();
// layout.js moves the text after the browser has scrolled. A reload keeps its own position.
if (performance.getEntriesByType("navigation")[0]?.type === "navigate") {
  addEventListener("load", () => document.fonts.ready.then(revealTarget));
}
addEventListener("pageshow", showSavedScores);
