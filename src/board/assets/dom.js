// Building elements. Strings always become text nodes, so no report can add markup through here.

/** @type {(children: Child[]) => (Node | string)[]} */
const flat = (children) => children.flatMap((child) => (Array.isArray(child) ? flat(child) : child ? [child] : []));

/** An element such as `div.panel.stack`. @type {(shape: string, ...children: Child[]) => HTMLElement} */
const el = (shape, ...children) => {
  const [tag, ...classes] = shape.split(".");
  const element = document.createElement(tag);
  element.className = classes.join(" ");
  for (const child of flat(children)) element.append(child);
  return element;
};

/** @type {(id: string) => HTMLElement} */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** Redraws a part of the page, keeping the keyboard's place. @type {(id: string, ...children: Child[]) => void} */
const fill = (id, ...children) => {
  const part = byId(id);
  const stops = () => [...part.querySelectorAll("a, button, summary")];
  const place = stops().indexOf(document.activeElement ?? part);
  const opened = [...part.querySelectorAll("details")].map((details) => details.open);
  part.replaceChildren(...flat(children));
  for (const [index, details] of [...part.querySelectorAll("details")].entries()) details.open = opened[index] ?? false;
  /** @type {HTMLElement | undefined} */ (stops()[place])?.focus({ preventScroll: true });
};

/** A link to a report's page. @type {(shape: string, id: string, ...children: Child[]) => HTMLElement} */
const link = (shape, id, ...children) => Object.assign(el(shape, children), { href: `#/${encodeURIComponent(id)}` });

/** @type {(label: string, onclick: () => void, disabled?: boolean) => HTMLElement} */
const button = (label, onclick, disabled = false) =>
  Object.assign(el("button", label), { type: "button", onclick, disabled });

/** A command with a button that copies it. @type {(text: string) => HTMLElement} */
const command = (text) => {
  const code = el("code", text);
  const copy = button("Copy", async () => {
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard.writeText(text);
    copy.textContent = "Copied";
  });
  return el("div.command", code, copy);
};

/** @type {(time: string) => string} */
const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

/** The data that came with the page, if any has this name. @type {(name: string) => unknown} */
const embedded = (name) => {
  const hex = [...new TextEncoder().encode(name)].map((byte) => byte.toString(16).padStart(2, "0")).join("");
  return JSON.parse(document.getElementById(`data-${hex}`)?.textContent ?? "null");
};
