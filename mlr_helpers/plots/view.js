// The controls of an interactive view, in a shadow root. view.py joins view_drawing.js and this file
// in a function that defines STYLESHEET. Every saved output holds a copy, which rules out a 3D
// library: a subset of three.js is 570 KB, and plotly's gl3d bundle 1.75 MB.

const ROTATION_KEYS = {
  ArrowLeft: [5, 0],
  ArrowRight: [-5, 0],
  ArrowUp: [0, -5],
  ArrowDown: [0, 5],
};

// Strings among `children` become text nodes, so a label is never parsed as markup.
function createHtml(name, attributes, ...children) {
  const element = document.createElement(name);
  setAttributes(element, attributes);
  element.append(...children);
  return element;
}

function formatNumber(value, digits = 5) {
  const size = Math.abs(value);
  const rounded =
    size >= 10 ** digits && size < 1e9 ? Math.round(value) : +value.toPrecision(digits);
  return size >= 1e9 ? rounded.toExponential() : String(rounded);
}

const formatRss = (value) =>
  formatNumber(value).replace(/^\d{4,}/, (digits) => (+digits).toLocaleString("en"));

class CoefficientControls {
  constructor(guess, onChange) {
    Object.assign(this, { guess, onChange });
    this.checkbox = createHtml("input", { type: "checkbox" });
    this.checkbox.oninput = () => this.update();
    this.inputs = guess.sliders.map((slider, index) => this.createInputs(slider, index));
    const rows = guess.sliders.flatMap(({ symbol, term }, index) => [
      createHtml(
        "span",
        { class: "term", title: term },
        createHtml("i", {}, symbol[0]),
        createHtml("sub", {}, symbol.slice(1)),
        ` ${term}`,
      ),
      ...this.inputs[index],
    ]);
    if (guess.can_center) {
      rows.push(
        createHtml(
          "label",
          {},
          this.checkbox,
          createHtml(
            "span",
            {},
            "Set ",
            createHtml("i", {}, "b"),
            createHtml("sub", {}, "0"),
            " so that the fit passes through the means",
          ),
        ),
      );
    }
    this.rss = createHtml("b", { class: "rss" });
    this.remark = createHtml("div", { class: "remark" });
    this.bar = createHtml("div", { class: "bar" });
    this.element = createHtml(
      "div",
      { class: "controls" },
      createHtml("div", { class: "sliders" }, ...rows),
      createHtml(
        "div",
        { class: "score", role: "status" },
        createHtml(
          "div",
          { class: "total" },
          createHtml("span", {}, `Your ${guess.is_weighted ? "weighted " : ""}RSS `),
          this.rss,
        ),
        this.bar,
        createHtml(
          "div",
          {},
          "Least possible: ",
          createHtml("b", { class: "minimum" }, formatRss(guess.minimum_rss)),
        ),
        this.remark,
      ),
    );
  }

  createInputs({ symbol, term, min, max, step }, index) {
    const label = `${symbol} (${term})`;
    const inputs = [
      createHtml("input", { type: "range", min, max, step, "aria-label": label }),
      createHtml("input", { type: "number", step: "any", "aria-label": `Value of ${label}` }),
    ];
    for (const input of inputs) {
      input.oninput = () => {
        const coefficients = this.coefficients.with(index, input.valueAsNumber);
        if (!Number.isFinite(this.computeRss(coefficients))) return; // incomplete or overflowing
        this.coefficients = coefficients;
        if (index === 0) this.checkbox.checked = false;
        this.update(input);
      };
    }
    inputs[1].onblur = () => this.update();
    return inputs;
  }

  // R(b − b̂), whose squared length is the excess of the RSS over its minimum.
  computeOffsets(coefficients = this.coefficients) {
    const differences = this.guess.sliders.map(
      ({ estimate }, index) => coefficients[index] - estimate,
    );
    return this.guess.factor.map((row) => dot(row, differences));
  }

  computeRss(coefficients) {
    const offsets = this.computeOffsets(coefficients);
    return this.guess.minimum_rss + dot(offsets, offsets);
  }

  reset() {
    this.coefficients = this.guess.sliders.map(({ value }) => value);
    this.checkbox.checked = this.guess.can_center;
    this.initialRss = this.computeRss();
    this.update();
  }

  update(editedInput) {
    const { sliders, factor, minimum_rss: minimum } = this.guess;
    // The first offset is proportional to the mean residual.
    if (this.checkbox.checked) this.coefficients[0] -= this.computeOffsets()[0] / factor[0][0];
    this.inputs.forEach((inputs, index) => {
      const value = this.coefficients[index];
      const digits = Math.floor(Math.log10(Math.abs(value) / sliders[index].step)) + 4;
      const text = digits > 0 ? formatNumber(value, Math.min(digits, 15)) : "0";
      for (const input of inputs) if (input !== editedInput) input.value = text;
    });
    const isExact = this.computeRss() <= 1e-20 * this.initialRss;
    const rss = isExact ? 0 : this.computeRss();
    const ratio = rss / minimum;
    this.rss.textContent = formatRss(rss);
    this.remark.textContent = isExact
      ? "That is the exact fit."
      : !minimum
        ? ""
        : ratio < 1.0005
          ? "You have reached it."
          : ratio < 2
            ? `Yours is ${formatNumber(100 * (ratio - 1), 2)}% larger.`
            : `Yours is ${formatNumber(ratio, 3)} times as large.`;
    this.element.classList.toggle("close", isExact || ratio <= 1.05);
    const fullScale = Math.max(1.25 * this.initialRss, rss) || 1;
    this.bar.style.setProperty("--minimum", `${(100 * minimum) / fullScale}%`);
    this.bar.style.setProperty("--rss", `${(100 * rss) / fullScale}%`);
    this.onChange();
  }
}

class View {
  constructor(host) {
    const data = (this.data = JSON.parse(host.dataset.view));
    const description = host.querySelector("img")?.alt || data.description;
    const createPanel = (className, label) =>
      createHtml(
        "div",
        { class: `panel ${className}`, role: "img", "aria-label": label },
        updateSvg(null, describeSvg("svg", { "aria-hidden": true })),
      );
    this.camera = data.camera;
    this.panels = [createPanel("scene", description)];
    if (data.guess) {
      this.controls = new CoefficientControls(data.guess, () => this.requestDraw());
      this.panels.push(
        createPanel(
          "residual-plot",
          "The residual of each observation for the current coefficients.",
        ),
      );
      this.controls.reset();
    }
    if (data.camera) this.enableRotation(this.panels[0], description);

    const isGrouped = data.layers.some(({ name }) => name !== null);
    const element = createHtml(
      "div",
      { class: `view ${isGrouped ? "grouped" : ""}`, role: "group", "aria-label": data.title },
      this.createHeader(),
      isGrouped ? this.createLegend() : "",
      createHtml("div", { class: "panels" }, ...this.panels, this.controls?.element ?? ""),
      createHtml("p", { class: "notes" }, data.notes.join(" ")),
    );
    // JupyterLab and reveal.js bind these keys too. Page Down and Shift+Enter still reach them.
    element.onkeydown = (event) => {
      const { key, target } = event;
      const isTyping =
        target.type === "number" && (key.length === 1 || /^(Backspace|Delete)$/.test(key));
      const isPress =
        target.matches("button, [type=checkbox]") && /^( |Enter)$/.test(key) && !event.shiftKey;
      const isShortcut = event.ctrlKey || event.metaKey;
      if (!isShortcut && (isTyping || isPress || /^(Arrow|Home|End)/.test(key)))
        event.stopPropagation();
    };
    host.toggleAttribute("data-prevent-swipe", true); // read by reveal.js

    // The slot holds the static image, which is displayed only in print.
    element.classList.toggle("has-image", host.querySelector("img") !== null);
    const root = host.attachShadow({ mode: "open" });
    root.adoptedStyleSheets = [new CSSStyleSheet()];
    root.adoptedStyleSheets[0].replaceSync(STYLESHEET);
    root.append(element, createHtml("slot", {}));
    const observer = new ResizeObserver(() => this.measurePanels());
    for (const panel of this.panels) observer.observe(panel);
  }

  createHeader() {
    const { title, camera, is_planar: isPlanar } = this.data;
    const createButton = (text, onclick) =>
      Object.assign(createHtml("button", { type: "button" }, text), { onclick });
    const showEdgeOn = () =>
      this.animateCamera(
        findEdgeOnCamera(this.data.axes, this.evaluateLayers()[0], this.camera[0]),
      );
    const hint = ["Drag", createHtml("span", { class: "keys" }, " or use arrow keys"), " to rotate"];
    const reset = () => {
      this.controls?.reset();
      if (camera) this.animateCamera(camera);
    };
    return createHtml(
      "header",
      {},
      createHtml("b", {}, title),
      createHtml("span", { class: "hint" }, ...(camera ? hint : [])),
      ...(camera && isPlanar ? [createButton("Edge on", showEdgeOn)] : []),
      ...(camera || this.controls ? [createButton("Reset", reset)] : []),
    );
  }

  createLegend() {
    return createHtml(
      "div",
      { class: "legend" },
      ...this.data.layers.map(({ name, style }) =>
        createHtml(
          "span",
          { class: `style-${style}` },
          updateSvg(
            null,
            describeSvg("svg", { viewBox: "-7 -7 14 14", "aria-hidden": true }, [
              drawPath("points", [formatMarker(style, [0, 0], 5)]),
            ]),
          ),
          name,
        ),
      ),
    );
  }

  enableRotation(panel, description) {
    setAttributes(panel, {
      tabindex: 0,
      role: "application",
      "aria-roledescription": "3D plot",
      "aria-label": `${description} Rotate it with the arrow keys, and with Shift for small steps.`,
    });
    const rotateBy = (turn, tilt) => {
      cancelAnimationFrame(this.animation);
      this.camera = [wrapAngle(this.camera[0] + turn), clamp(this.camera[1] + tilt, -90, 90)];
      this.requestDraw();
    };
    let previous;
    panel.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      panel.setPointerCapture(event.pointerId);
      previous = event;
    };
    panel.onpointermove = (event) => {
      if (!panel.hasPointerCapture(event.pointerId) || !event.isPrimary) return;
      const degreesPerPixel = 160 / panel.getBoundingClientRect().height;
      rotateBy(
        (previous.clientX - event.clientX) * degreesPerPixel,
        (event.clientY - previous.clientY) * degreesPerPixel,
      );
      previous = event;
    };
    panel.onkeydown = (event) => {
      if (
        !Object.hasOwn(ROTATION_KEYS, event.key) ||
        event.altKey ||
        event.ctrlKey ||
        event.metaKey
      )
        return;
      event.preventDefault();
      rotateBy(
        ...ROTATION_KEYS[event.key].map((degrees) => (event.shiftKey ? degrees / 5 : degrees)),
      );
    };
  }

  animateCamera([azimuth, elevation]) {
    const [turn, tilt] = [wrapAngle(azimuth - this.camera[0]), elevation - this.camera[1]];
    const duration = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 600;
    const endTime = performance.now() + duration;
    const drawStep = () => {
      const fraction = duration && Math.max(0, endTime - performance.now()) / duration;
      const remaining = (1 - Math.cos(Math.PI * fraction)) / 2;
      this.camera = [azimuth - remaining * turn, elevation - remaining * tilt];
      this.draw();
      if (remaining) this.animation = requestAnimationFrame(drawStep);
    };
    cancelAnimationFrame(this.animation);
    drawStep();
  }

  evaluateLayers() {
    const offsets = this.controls?.computeOffsets() ?? [];
    return this.data.layers.map((layer) => evaluateLayer(layer, offsets));
  }

  requestDraw() {
    cancelAnimationFrame(this.drawRequest);
    this.drawRequest = requestAnimationFrame(() => this.draw());
  }

  measurePanels() {
    const em = parseFloat(getComputedStyle(this.panels[0]).fontSize);
    const pointCount = this.data.layers.reduce((count, { rows }) => count + rows.length, 0);
    this.frames = this.panels.map((panel) => ({
      width: panel.clientWidth,
      height: panel.clientHeight,
      em,
      pointCount,
    }));
    this.draw();
  }

  draw() {
    if (!this.frames?.[0].width) return; // hidden; the ResizeObserver fires when it is shown
    const layers = this.evaluateLayers();
    const heights = layers.flatMap(({ surface, observed }) => [...surface, ...observed]);
    const axes = this.data.axes.with(-1, extendAxis(this.data.axes.at(-1), heights));
    const drawScene = this.camera ? drawSurfaces : drawCurves;
    const contents = [drawScene(axes, layers, this.frames[0], this.camera)];
    if (this.controls)
      contents.push(drawResidualPlot(this.data.guess.residual_axes, layers, this.frames[1]));
    contents.forEach((content, index) =>
      updateSvg(this.panels[index].firstChild, describeSvg("svg", {}, content)),
    );
  }
}

// In a notebook the script's parent is one output. In a page it is the body.
for (const host of (document.currentScript?.parentElement ?? document).querySelectorAll(
  ".mlr-view[data-view]",
)) {
  if (!host.shadowRoot) new View(host);
}
