// Gets the data, from the server or from an exported file itself, and keeps the page current.

const PAGE_SIZE = 50;
const live = /** @type {{since: number | null} | null} */ (embedded("live"));
const [search, role, priority] = ["search", "role", "priority"].map((id) => /** @type {HTMLInputElement} */ (byId(id)));
let present = /** @type {Present} */ (embedded("present"));
let page = 0;

/** @type {(path: string, parameters?: Record<string, string>) => Promise<unknown>} */
const get = async (path, parameters = {}) => {
  const token = new URLSearchParams(location.search).get("token") ?? "";
  const response = await fetch(`/${path}?${new URLSearchParams({ ...parameters, token })}`);
  const body = await response.json();
  if (!response.ok) throw new Error(`${body.error.message}; ${body.error.hint}`);
  return body;
};

/** @type {(error: unknown) => void} */
const complain = (error) =>
  fill(
    "state",
    el(
      "span.alert",
      error instanceof TypeError || error instanceof SyntaxError
        ? "Out of date: the board has stopped."
        : String(error),
    ),
  );

/** Lets only the latest of overlapping calls draw. @type {<T>(load: () => Promise<T>, draw: (data: T) => void) => () => Promise<void>} */
const latest = (load, draw) => {
  let calls = 0;
  return async () => {
    const call = ++calls;
    await load().then((data) => call === calls && draw(data), complain);
  };
};

/** @type {(card: Card) => boolean} */
const matches = (card) =>
  [card.id, card.title].some((text) => text.toLowerCase().includes(search.value.toLowerCase())) &&
  ["", card.role].includes(role.value) &&
  ["", card.priority].includes(priority.value);

const drawPresent = () => {
  document.title = `${present.needs.length > 0 ? "● " : ""}${present.project} · teamctl`;
  fill("project", present.project);
  fill("state", live ? "live" : `as of ${when(present.at)}`);
  fill("needs", needsView(present));
  fill("columns", present.cards.length > 0 && columnsView(present.cards.filter(matches)));
  fill("seats", seatsView(present.seats));
  fill("graph", graphView(present.cards));
};

/** @type {() => Promise<Past>} */
const loadPast = async () => {
  if (live)
    return /** @type {Past} */ (
      await get("past", { search: search.value, role: role.value, priority: priority.value, page: `${page}` })
    );
  const whole = /** @type {Past} */ (embedded("past"));
  const closed = whole.closed.filter(matches);
  return { ...whole, total: closed.length, closed: closed.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE) };
};

const drawPast = latest(loadPast, (past) => {
  fill("timeline", timelineView(past.timeline));
  document.querySelector("#timeline .scroll")?.scrollTo({ left: 1e5 });
  fill("charts", chartsView(past.stats));
  fill("closed", closedView(past, page, Math.ceil(past.total / PAGE_SIZE), turnTo));
});

/** @type {(number: number) => void} */
const turnTo = (number) => {
  page = number;
  drawPast();
};

/** @type {() => Promise<Child>} */
const loadReport = async () => {
  const id = decodeURIComponent(location.hash.slice(2));
  if (!id) return null;
  try {
    const found = live ? await get("report", { id }) : embedded(`report/${id}`);
    if (!found) throw new Error(`no report is called ${id}`);
    return reportView(/** @type {ReportPage} */ (found));
  } catch (error) {
    return [link("a", "", "← Board"), el("p.alert", String(error))];
  }
};

const drawReport = latest(loadReport, (view) => {
  const isOpening = view !== null && byId("report").hidden;
  byId("board").hidden = view !== null;
  byId("report").hidden = view === null;
  fill("report", view);
  if (isOpening) {
    byId("report").focus();
    scrollTo(0, 0);
  }
});

/** Waits for each change of the ledger, and draws it. @type {(since: number) => Promise<void>} */
const follow = async (since) => {
  for (let seen = since; ; ) {
    try {
      seen = Number(await get("changed", { since: `${seen}` }));
      present = /** @type {Present} */ (await get("present"));
      drawPresent();
      await Promise.all([drawReport(), drawPast()]);
    } catch (error) {
      complain(error);
      await new Promise((wake) => setTimeout(wake, 2000));
    }
  }
};

role.append(new Option("Any role", ""), ...present.roles.map((name) => new Option(name)));
priority.append(
  new Option("Any priority", ""),
  ...["critical", "high", "medium", "low"].map((name) => new Option(name)),
);
for (const filter of [search, role, priority]) {
  filter.addEventListener("input", () => {
    drawPresent();
    turnTo(0);
  });
}
byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = isDark ? "light" : "dark";
});
addEventListener("keydown", (event) => {
  if (event.key === "Escape" && byId("board").hidden) location.hash = "#/";
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  }
});
addEventListener("hashchange", drawReport);
drawPresent();
drawReport();
drawPast();
if (live) follow(live.since ?? Number.MAX_SAFE_INTEGER);
