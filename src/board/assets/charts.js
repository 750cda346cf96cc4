// The dependency graph, the timeline and the bar charts.

const GRAPH_NODES = 150;

/** @typedef {[number, number]} Point */

/** Elements at fixed points, over curves. @type {(size: Point, nodes: [HTMLElement, Point][], curves: [Point, Point][]) => HTMLElement} */
const diagram = ([width, height], nodes, curves) => {
  const [svg, path] = ["svg", "path"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  const curve = curves.map(([[a, b], [c, d]]) => `M${a} ${b}C${(a + c) / 2} ${b} ${(a + c) / 2} ${d} ${c} ${d}`);
  path.setAttribute("d", curve.join(""));
  svg.append(path);
  const frame = el("div.diagram", svg);
  for (const part of [svg, frame]) Object.assign(part.style, { width: `${width}px`, height: `${height}px` });
  for (const [node, [x, y]] of nodes) Object.assign(frame.appendChild(node).style, { left: `${x}px`, top: `${y}px` });
  return frame;
};

/** @type {(cards: Card[]) => Child} */
const graphView = (cards) => {
  const needed = new Set(cards.flatMap((card) => card.after ?? []));
  const linked = cards.filter((card) => card.after || needed.has(card.id));
  if (linked.length === 0) return null;
  const cycle = Math.max(-1, ...new Set(linked.map((card) => card.wave ?? -1))) + 1;
  const shown = linked.sort((a, b) => (a.wave ?? cycle) - (b.wave ?? cycle)).slice(0, GRAPH_NODES);
  const waves = [...Map.groupBy(shown, (card) => card.wave ?? cycle)];
  /** @type {Map<string, Point>} */
  const places = new Map(waves.flatMap(([, wave], x) => wave.map((card, y) => [card.id, [x * 250, 26 + y * 40]])));
  /** @type {[HTMLElement, Point][]} */
  const nodes = waves.map(([wave], x) => [
    el("div.faint", wave === cycle ? "In a cycle" : `Wave ${wave + 1}`),
    [x * 250, 0],
  ]);
  /** @type {[Point, Point][]} */
  const curves = [];
  for (const card of shown) {
    const [x, y] = places.get(card.id) ?? [0, 0];
    nodes.push([
      Object.assign(link(`a.panel.node.${card.status}`, card.id, card.title), { title: card.title }),
      [x, y],
    ]);
    for (const from of (card.after ?? []).map((id) => places.get(id))) {
      if (from)
        curves.push([
          [from[0] + 200, from[1] + 15],
          [x, y + 15],
        ]);
    }
  }
  const height = 20 + 40 * Math.max(...waves.map(([, wave]) => wave.length));
  return [
    el("h2", "Dependencies"),
    el("div.panel.scroll", diagram([waves.length * 250 - 50, height], nodes, curves)),
    linked.length > shown.length && el("p.faint", `The first ${shown.length} of ${linked.length}.`),
  ];
};

/** @type {Record<string, string>} */
const MARKS = { created: "+", resolved: "●", verified: "✓", rejected: "✕", reopened: "✕" };

/** @type {(steps: Step[]) => Child} */
const timelineView = (steps) => {
  if (steps.length === 0) return null;
  const roles = [...new Set(steps.map((step) => step.role))];
  /** @type {(index: number) => Point} */
  const centre = (index) => [index * 27 + 14, roles.indexOf(steps[index].role) * 36 + 18];
  /** @type {[HTMLElement, Point][]} */
  const nodes = steps.map((step, index) => {
    const title = `${step.role} ${step.action} ${step.id}, ${when(step.at)}`;
    const dot = Object.assign(link(`a.dot.${step.action}`, step.id, MARKS[step.action] ?? "→"), {
      title,
      ariaLabel: title,
    });
    return [dot, [centre(index)[0] - 11, centre(index)[1] - 11]];
  });
  /** @type {[Point, Point][]} */
  const curves = steps.flatMap((step, index) => {
    const before = steps.findLastIndex((other, at) => at < index && other.id === step.id);
    return before < 0 ? [] : [[centre(before), centre(index)]];
  });
  const names = el(
    "div.names.faint",
    roles.map((role) => el("div", role)),
  );
  return [
    el("h2", "Handoffs"),
    el("div.panel.lanes", names, el("div.scroll", diagram([steps.length * 27, roles.length * 36], nodes, curves))),
    el("p.faint", `Since ${when(steps[0].at)}: + filed, → changed hands, ● resolved, ✓ verified, ✕ sent back.`),
  ];
};

/** @type {(seconds: number) => string} */
const span = (seconds) => {
  /** @type {[number, string][]} */
  const units = [
    [86400, "d"],
    [3600, "h"],
    [60, "m"],
  ];
  const [size, unit] = units.find(([size]) => seconds >= 2 * size) ?? [1, "s"];
  return `${Math.floor(seconds / size)}${unit}`;
};

/** @type {(title: string, rows: Figures[], pick: (row: Figures) => (number | null)[], show: (value: number) => string) => HTMLElement} */
const bars = (title, rows, pick, show) => {
  const most = Math.max(
    1,
    ...rows.map((row) => pick(row).reduce((/** @type {number} */ sum, value) => sum + (value ?? 0), 0)),
  );
  const line = (/** @type {Figures} */ row) => {
    const values = pick(row).filter((value) => value !== null);
    const parts = values.map((value) => {
      const part = el("span");
      part.style.width = `${(100 * value) / most}%`;
      return part;
    });
    return el(
      "div",
      el("div.row.faint", el("span", row.name), el("span", values.map(show).join(" + ") || "unknown")),
      el("div.bar", parts),
    );
  };
  return el("div.panel.stack", el("h3", title), rows.map(line));
};

/** @type {(stats: Past["stats"]) => Child} */
const chartsView = ({ total, by_role, by_period }) => {
  const roles = by_role.filter((row) => row.done > 0 || row.tokens !== null);
  return (
    total.done > 0 && [
      el("h2", "How it has gone"),
      el(
        "div.grid",
        bars("Issues verified, by week", by_period.slice(-8), (row) => [row.done], String),
        bars("Median working + waiting", roles, (row) => [row.working_seconds, row.waiting_seconds], span),
        bars(
          "Passed first time",
          roles,
          (row) => [row.first_pass_rate],
          (rate) => `${Math.round(rate * 100)}%`,
        ),
        bars(
          "Tokens",
          roles,
          (row) => [row.tokens],
          (tokens) => tokens.toLocaleString(),
        ),
      ),
    ]
  );
};
