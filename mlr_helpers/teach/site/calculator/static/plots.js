// The fitted surface and the residuals, as the data of view_data.py. view.js draws them.

const CURVED_GRID_SIZE = 17;
const ELEVATION = 18;
const AZIMUTHS = [-60, -35, -125, -150];

function buildAxis(label, values, margin) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const isConstant = high - low <= 1e-13 * Math.abs(high);
  const padding = isConstant ? 0.1 * (Math.abs(high) || 1) : margin * (high - low);
  return { label, limits: [low - padding, high + padding], ticks: null };
}

function buildGrid(values, size) {
  const [low, high] = buildAxis("", values, 0.04).limits;
  return Array.from({ length: size }, (_, index) => low + ((high - low) * index) / (size - 1));
}

/** Return the azimuth that looks at the surface from just above, so that each residual shows. */
function chooseAzimuth({ grid: [xs], surface: [heights] }, [low, high]) {
  const slopes = [heights[xs.length - 1], heights.at(-xs.length)];
  const [x, y] = slopes.map((height) => (heights[0] - height) / (high - low));
  const [cos, sin] = [Math.cos, Math.sin].map((f) => (degrees) => f((degrees * Math.PI) / 180));
  const getCost = (azimuth) => {
    const height = cos(ELEVATION) * (x * cos(azimuth) + y * sin(azimuth)) + sin(ELEVATION);
    return Math.abs(height / Math.hypot(x, y, 1) - 0.36) + 0.015 * AZIMUTHS.indexOf(azimuth);
  };
  return AZIMUTHS.toSorted((a, b) => getCost(a) - getCost(b))[0];
}

function createView(title, labels, { grid, heights, positions, fitted, residuals }, options = {}) {
  const observed = fitted.map((value, index) => value + residuals[index]);
  const axes = [
    ...grid.map((values, index) => buildAxis(labels[index], values, 0.02)),
    buildAxis(labels.at(-1), [...heights, ...observed], 0.06),
  ];
  const layer = { name: null, style: 0, rows: [...fitted.keys()], grid, positions };
  Object.assign(layer, { surface: [heights], fitted: [fitted], residuals: [residuals] });
  const element = createElement("div", "", { className: "mlr-view" });
  element.dataset.view = JSON.stringify({
    title,
    description: `${title}: ${labels.at(-1)} against ${labels.slice(0, -1).join(" and ")}.`,
    notes: options.notes ?? [],
    axes,
    camera: grid.length === 2 ? [chooseAzimuth(layer, axes[2].limits), ELEVATION] : null,
    is_planar: options.isPlanar ?? false,
    layers: [layer],
    guess: null,
  });
  return element;
}

/** Return the surface over the first two predictors. Any other is held at its mean. */
function createSurfaceView({ response, inputs, terms, intercept }, { columns, theta, residuals }) {
  const valuesByName = new Map(columns);
  const [shown, held] = [inputs.slice(0, 2), inputs.slice(2)];
  const means = held.map((name) => valuesByName.get(name).reduce((a, b) => a + b) / residuals.length);
  const factorLists = [...(intercept ? [[]] : []), ...terms.map(([, factors]) => factors)];
  const getHeight = (...point) => {
    const row = [...point, ...means];
    const multiply = (product, name) => product * row[inputs.indexOf(name)];
    return factorLists.reduce((sum, factors, j) => sum + factors.reduce(multiply, theta[j]), 0);
  };
  const isPlanar = factorLists.every((factors) => factors.length < 2);
  const positions = shown.map((name) => valuesByName.get(name));
  const grid = positions.map((values) => buildGrid(values, isPlanar ? 9 : CURVED_GRID_SIZE));
  const heights = grid[1]
    ? grid[1].flatMap((y) => grid[0].map((x) => getHeight(x, y)))
    : grid[0].map((x) => getHeight(x));
  const fitted = residuals.map((_, index) => getHeight(...positions.map((values) => values[index])));
  const shape = (grid[1] ? ["surface", "plane"] : ["curve", "line"])[+isPlanar];
  const notes = held.length
    ? [`Held at the mean: ${held.join(", ")}. Each point is its residual away from the ${shape}.`]
    : [];
  const layer = { grid, heights, positions, fitted, residuals };
  return createView(`The fitted ${shape}`, [...shown, response], layer, { isPlanar, notes });
}

function createViews(model, plot) {
  const { fitted, residuals } = plot;
  const layer = { grid: [buildGrid(fitted, 2)], heights: [0, 0], positions: [fitted], residuals };
  const labels = [`Fitted ${model.response}`, "Residual"];
  const residualView = createView("The residuals", labels, { ...layer, fitted: fitted.map(() => 0) });
  return [...(model.inputs.length ? [createSurfaceView(model, plot)] : []), residualView];
}
