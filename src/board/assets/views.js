// The parts of the board, and a report's page.

const NEEDS_OPEN = 2;
const CARDS_OPEN = 4;
const CARDS_FOLDED = 200;
const COLUMNS = [
  ["open", "Open"],
  ["assigned", "Assigned"],
  ["blocked", "Blocked"],
  ["resolved", "To verify"],
];

/** The first few, and the rest behind a toggle. @type {(items: HTMLElement[], open: number, total: number, last: Child) => Child} */
const folded = (items, open, total, last) => [
  items.slice(0, open),
  total > open &&
    el("details.stack", el("summary", `${total - open} more`), items.slice(open), total > items.length && last),
];

/** @type {(present: Present) => Child} */
const needsView = ({ needs, cards }) => {
  if (needs.length === 0) {
    const start = [
      el("p", "No issue is active. File one, or import a plan with ", el("code", "teamctl plan FILE"), "."),
      command('teamctl report new "What needs doing"'),
    ];
    return el("div.panel.calm", el("strong", "Nothing needs you."), cards.length === 0 && start);
  }
  const item = (/** @type {Need} */ need) => {
    const [, handle, rest] = need.text.match(/^(\S+)(.*)$/s) ?? [];
    const text = need.report ? [link("a", need.report, handle), rest] : need.text;
    return el("div", text, need.command && command(need.command));
  };
  const groups = needs.map(([title, { total, items, list }]) =>
    el("div.panel.stack", el("h3", `${title} (${total})`), folded(items.map(item), NEEDS_OPEN, total, command(list))),
  );
  return [el("h2", "Needs you"), el("div.grid", groups)];
};

/** @type {(card: Card) => HTMLElement} */
const cardView = (card) => {
  const about = [card.kind !== "issue" && card.kind, card.status === "archived" && "archived", card.who].filter(
    Boolean,
  );
  const facts = el(
    "div.faint",
    el(`span.${card.priority}`, card.priority),
    about.map((fact) => ` · ${fact}`),
  );
  return link(
    "a.panel.card",
    card.id,
    card.title,
    facts,
    card.stuck && el(`div.${card.status === "open" ? "faint" : "alert"}`, card.stuck),
  );
};

/** @type {(cards: Card[]) => Child} */
const columnsView = (cards) => {
  const column = (/** @type {string[]} */ [status, title]) => {
    const own = cards.filter((card) => card.status === status);
    const shown = folded(
      own.slice(0, CARDS_FOLDED).map(cardView),
      CARDS_OPEN,
      own.length,
      el("p.faint", "Search to see the rest."),
    );
    return Object.assign(el("div.stack", el("h3", `${title} (${own.length})`), shown), { id: `column-${status}` });
  };
  return el("div.grid", COLUMNS.map(column));
};

/** @type {(seats: Seat[]) => Child} */
const seatsView = (seats) => {
  const seatView = (/** @type {Seat} */ seat) => {
    const isHeld = ["active", "blocked"].includes(seat.status);
    const liveness = seat.stale ? el("div.alert", `silent for ${seat.stale}`) : el("div.good", "live");
    const holder =
      isHeld &&
      [seat.agent_id, seat.thread_id]
        .filter(Boolean)
        .slice(0, 1)
        .map((name) => ` · ${name}`);
    return el("div.panel", seat.role, el("div.faint", seat.status, holder, isHeld && liveness));
  };
  return seats.length > 0 && [el("h2", "Seats"), el("div.grid", seats.map(seatView))];
};

/** @type {(past: Past, page: number, pages: number, turn: (page: number) => void) => Child} */
const closedView = ({ closed, total }, page, pages, turn) =>
  total > 0 && [
    el("h2", `Closed (${total})`),
    el("div.grid", closed.map(cardView)),
    pages > 1 &&
      el(
        "div.pages",
        button("Newer", () => turn(page - 1), page === 0),
        `Page ${page + 1} of ${pages}`,
        button("Older", () => turn(page + 1), page + 1 >= pages),
      ),
  ];

/** @type {(page: ReportPage) => Child} */
const reportView = (page) => {
  const { card } = page;
  const section = (/** @type {string} */ title, /** @type {HTMLElement[]} */ rows) =>
    rows.length > 0 && [el("h2", title), el("div.panel.stack", rows)];
  // The only markup that comes as a string. The server has escaped all that a report holds.
  const article = Object.assign(el("article.panel"), { innerHTML: page.html });
  const links = page.links.map(([key, id]) =>
    el("div", el("span.faint", `${key.replace("_", " ")}: `), link("a", id, id)),
  );
  const lists = page.lists
    .filter(([, items]) => items.length > 0)
    .map(([key, items]) => el("div", el("span.faint", `${key}: `), el("code", items.join(", "))));
  const evidence = page.evidence.map(({ text, captured }) =>
    el("div.said", captured ? el("span.tag.good", "captured") : el("span.tag.faint", "written"), text),
  );
  const history = page.history.map((event) => {
    const stamp = `v${event.version} · ${when(event.at)} · ${event.role}${event.agent_id ? ` (${event.agent_id})` : ""}`;
    return el(
      "div",
      el("div.faint", stamp),
      el("div.said", el("strong", event.action), ` ${event.object} ${event.text}`),
    );
  });
  return [
    link("a", "", "← Board"),
    el("h1", card.title || card.id),
    el(
      "p.faint",
      el(`span.${card.priority}`, card.priority),
      [card.status, card.who, page.handle].filter(Boolean).map((fact) => ` · ${fact}`),
      el("br"),
      page.path,
    ),
    page.question && el("p.alert.said", page.question),
    page.next && el("div.panel", el("div.faint", "Next"), command(page.next)),
    section("Related", [...links, ...lists]),
    page.html.trim() && [el("h2", "Report"), article],
    section(`Evidence (${page.verification.replace("_", " ")})`, evidence),
    section("History", history),
  ];
};
