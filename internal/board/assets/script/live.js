// Keeps the page up to date. It asks for its own address again, and patches the difference into the
// document, so that scroll positions, focus, selections and unfolded details stay as they are.

const interval = 1000;

/**
 * What a node is matched by: two nodes with the same key are taken for the same thing.
 * @param {Node} node
 * @returns {string}
 */
function keyOf(node) {
  return node instanceof Element ? `${node.tagName}#${node.id || node.getAttribute("href") || ""}` : node.nodeName;
}

/**
 * Makes a node of the page like its new version.
 * @param {Node} node
 * @param {Node} wanted
 * @returns {void}
 */
function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (!(node instanceof Element && wanted instanceof Element)) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether details are unfolded is the reader's choice.
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }

  /** @type {Map<string, ChildNode[]>} */
  const unused = Map.groupBy(node.childNodes, keyOf);
  const pairs = [...wanted.childNodes].map((child) => ({ child, old: unused.get(keyOf(child))?.shift() }));
  for (const gone of [...unused.values()].flat()) gone.remove();
  let next = node.firstChild;
  for (const { child, old } of pairs) {
    if (old) patch(old, child);
    if (old && old === next) next = old.nextSibling;
    else node.insertBefore(old ?? child, next);
  }
}

/**
 * @param {string} html
 * @returns {void}
 */
function show(html) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const main = document.querySelector("main");
  const wanted = page.querySelector("main");
  if (!main || !wanted) return;
  const focused = document.activeElement;
  document.title = page.title;
  patch(main, wanted);
  // An element that moved in its list has lost the focus.
  if (focused !== document.activeElement && (focused instanceof HTMLElement || focused instanceof SVGElement)) {
    focused.focus({ preventScroll: true });
  }
}

/**
 * @param {"Live" | "Offline"} state
 * @returns {void}
 */
function report(state) {
  const link = document.getElementById("link");
  if (!link || link.textContent === state) return;
  link.textContent = state;
  link.dataset.state = state;
  link.title = state === "Live" ? "This page follows the store" : "The board does not answer. Run: dotclaude board";
}

/** @returns {Promise<never>} */
async function follow() {
  let tag = "";
  for (;;) {
    const began = performance.now();
    try {
      const response = await fetch(location.href, { cache: "no-store", headers: { "If-None-Match": tag } });
      const fresh = response.headers.get("ETag") ?? "";
      if (response.status !== 304 && fresh !== tag) show(await response.text());
      tag = fresh;
      report("Live");
    } catch {
      report("Offline");
    }
    // A page that is slow to render is asked for less often, and a hidden one not at all.
    await new Promise((resolve) => setTimeout(resolve, Math.max(interval, performance.now() - began)));
    if (document.hidden) {
      await new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));
    }
  }
}

/**
 * Scrolls a graph that is taller than its box to the first package that is under way.
 * @returns {void}
 */
function revealWork() {
  for (const graph of document.querySelectorAll(".graph")) {
    const node = graph.querySelector(".node:not(.done, .canceled, .planned)");
    const box = graph.parentElement;
    if (!node || !box) continue;
    const { top, bottom } = node.getBoundingClientRect();
    const visible = box.getBoundingClientRect();
    if (bottom > visible.bottom) box.scrollTop = top - visible.top - box.clientHeight / 3;
  }
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target instanceof HTMLInputElement || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.getElementById("q")?.focus();
});
revealWork();
void follow();
