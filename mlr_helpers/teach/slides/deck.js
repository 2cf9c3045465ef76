// Fits each slide's content to the slide, then initializes reveal.js.

const MAX_FONT_SIZE = 34; // px, as in deck.css
const SPLIT_FONT_SIZE = 28; // a splittable slide that overflows at this size is split
const MIN_FONT_SIZE = 4;
const PREVIEW_READY = JSON.stringify({ namespace: "preview-ready" });

const getFontSize = (element) => parseFloat(getComputedStyle(element).fontSize);
const isHeading = (block) => block.matches("h1, h2, h3, h4, h5, h6");

// Shrinks each wide formula, code block or table alone, so that the other text keeps its size.
function shrinkWideElements(content) {
  const right = content.getBoundingClientRect().right;
  for (const element of content.querySelectorAll('math[display="block"], pre, table')) {
    element.style.fontSize = "";
    const isTooWide = () => element.getBoundingClientRect().left + element.scrollWidth > right + 0.5;
    for (let size = getFontSize(element); isTooWide() && size > MIN_FONT_SIZE; size *= 0.97) {
      element.style.fontSize = `${size}px`;
    }
  }
}

// Applies the font size, and returns whether the content then fits.
function tryFontSize(content, size) {
  content.parentElement.style.fontSize = `${size}px`;
  shrinkWideElements(content);
  return content.scrollHeight <= content.clientHeight && content.scrollWidth <= content.clientWidth;
}

// Splits a list that crosses the bottom edge of the slide into two lists.
function splitList(content, isOverflowing) {
  const list = [...content.children].find(isOverflowing);
  if (!list?.matches("ul, ol")) return;
  const splitIndex = [...list.children].findIndex(isOverflowing);
  if (splitIndex <= 0) return;
  const secondList = list.cloneNode(false);
  if (list.matches("ol")) secondList.start = list.start + splitIndex;
  secondList.append(...[...list.children].slice(splitIndex));
  list.after(secondList);
}

// Moves the overflowing blocks to a new slide after this one.
function splitSlide(slide, content) {
  const bottom = content.getBoundingClientRect().bottom;
  const isOverflowing = (element) => element.getBoundingClientRect().bottom > bottom + 1;
  splitList(content, isOverflowing);
  const blocks = [...content.children];
  // A heading, or a sentence that introduces a formula, stays with the next block.
  const isIntroduction = (block) => isHeading(block) || /:\s*$/.test(block.textContent);
  let splitIndex = blocks.findIndex(isOverflowing);
  while (splitIndex > 0 && isIntroduction(blocks[splitIndex - 1])) splitIndex--;
  if (splitIndex <= 0) splitIndex = blocks.findIndex((block) => !isHeading(block)) + 1;
  if (splitIndex <= 0 || splitIndex >= blocks.length) return;

  const movedBlocks = blocks.slice(splitIndex);
  movedBlocks.forEach((block) => block.remove());
  const nextSlide = slide.cloneNode(true);
  nextSlide.classList.remove("title");
  nextSlide.classList.add("continued");
  const firstFragmentIndex = movedBlocks[0].dataset.fragmentIndex;
  for (const block of movedBlocks) {
    if (block.dataset.fragmentIndex === firstFragmentIndex) block.classList.remove("fragment");
  }
  const heading = blocks.slice(0, splitIndex).findLast(isHeading)?.cloneNode(true);
  if (heading && !heading.matches("h1") && !isHeading(movedBlocks[0])) {
    heading.classList.remove("fragment");
    movedBlocks.unshift(heading);
  }
  nextSlide.querySelector(".content").replaceChildren(...movedBlocks);
  slide.after(nextSlide);
}

// Distributes the free height between the blocks, up to one blank line for each.
function distributeFreeSpace(content) {
  const getSpacerHeight = (spacer) => parseFloat(getComputedStyle(content, spacer).height);
  const freeHeight = getSpacerHeight("::before") + getSpacerHeight("::after");
  const baseSpacing = 0.55 * getFontSize(content);
  const extraSpacing = Math.min(freeHeight / (content.children.length + 1), baseSpacing);
  content.style.setProperty("--block-spacing", `${baseSpacing + extraSpacing}px`);
}

// Aligns the left edges of a derivation's formulas, and centers them as a group.
function alignFormulas(content) {
  const formulas = [...content.querySelectorAll('math[display="block"]')];
  const maxWidth = Math.max(...formulas.map((formula) => formula.getBoundingClientRect().width));
  const indent = Math.max(0, (content.clientWidth - maxWidth) / 2);
  for (const formula of formulas) formula.style.marginLeft = `${indent}px`;
}

function fitSlide(slide) {
  const content = slide.querySelector(".content");
  if (slide.matches(".splittable") && !tryFontSize(content, SPLIT_FONT_SIZE)) {
    splitSlide(slide, content);
  }
  let size = MAX_FONT_SIZE;
  while (!tryFontSize(content, size) && size > MIN_FONT_SIZE) size -= 1;
  distributeFreeSpace(content);
  if (slide.matches(".derivation")) alignFormulas(content);
}

async function initializeDeck() {
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  for (let slide = document.querySelector("section"); slide; slide = slide.nextElementSibling) {
    fitSlide(slide);
  }
  document.querySelectorAll(".slide-layout > footer").forEach((footer, index, footers) => {
    footer.dataset.number = `${index + 1} / ${footers.length}`;
  });
  document.documentElement.classList.remove("measuring");
  await Reveal.initialize({
    width: 1280,
    height: 720,
    margin: 0,
    maxScale: 8,
    center: false,
    controls: false,
    hash: true,
    transition: "none",
    scrollActivationWidth: null,
    plugins: [RevealNotes],
  });
  // A view with the focus takes the arrow keys, so release it when its slide is left.
  // The field of the G key keeps the focus: it changes the slide while a number is being typed.
  Reveal.on("slidechanged", () => document.querySelector(".slides :focus")?.blur());
  if (Reveal.isSpeakerNotes()) top.opener?.postMessage(PREVIEW_READY, "*");
}

// The speaker view's previews initialize after the current slide is sent, so send it again.
addEventListener("message", ({ data }) => {
  if (data === PREVIEW_READY) Reveal.dispatchEvent({ type: "fragmentshown" });
});

addEventListener("load", initializeDeck);
