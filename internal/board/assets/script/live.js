// Keeps the page up to date. It asks for its own address again, and patches the difference into the
// document, so that scroll positions, focus, selections and unfolded details stay as they are.

const interval = 1000;
// How long an answer may take before the server is asked whether it is there, and how long it then has.
const patience = 2000;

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
  const sameLabel = node.ariaLabel === wanted.ariaLabel;
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    // Whether details are unfolded is the reader's choice, and so is what was copied.
    if (name === "open" || (name === "data-copied" && sameLabel) || value === node.getAttribute(name)) continue;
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
 * Says whether the page is live. The notice stays in view at any scroll position.
 * @param {string} trouble why it is not, or nothing
 * @returns {void}
 */
function report(trouble) {
  const link = document.getElementById("link");
  const notice = document.getElementById("offline");
  if (!link || !notice) return;
  const state = trouble ? "Offline" : "Live";
  const text = trouble && `This page is out of date. ${trouble}`;
  if (link.textContent !== state) link.textContent = link.dataset.state = state;
  if (notice.textContent !== text) notice.textContent = text;
}

/**
 * Says who has answered, unless it is the board of this page's project.
 * @param {Response} response
 * @returns {string}
 */
function strangerIn(response) {
  const theirs = response.headers.get("Dotclaude-Project");
  if (theirs === null) return "Another program now answers on its port.";
  const ours = document.getElementById("link")?.dataset.project;
  // A board that cannot open its project names none.
  if (!theirs || theirs === ours) return "";
  if (!ours) location.reload();
  return "The board of another project now has its port. Reload to see that one.";
}

/**
 * Waits for an answer. A suspended server takes the connection and says nothing, as does one with a slow page, so
 * meanwhile it is asked for something that takes no time.
 * @param {Promise<Response>} answer
 * @returns {Promise<Response>}
 */
async function watchOver(answer) {
  let waiting = true;
  const timer = setInterval(async () => {
    try {
      await fetch("/icon.svg", { method: "HEAD", cache: "no-store", signal: AbortSignal.timeout(patience) });
    } catch {
      if (waiting) report("The board does not answer. If you suspended it, resume it with fg.");
    }
  }, patience);
  try {
    return await answer;
  } finally {
    waiting = false;
    clearInterval(timer);
  }
}

/** @returns {Promise<never>} */
async function follow() {
  let tag = "";
  for (;;) {
    const began = performance.now();
    try {
      // At first only the browser's cache knows the tag of the page, and sends it.
      /** @type {RequestInit} */
      const options = tag ? { cache: "no-store", headers: { "If-None-Match": tag } } : { cache: "no-cache" };
      const response = await watchOver(fetch(location.href, options));
      const stranger = strangerIn(response);
      if (!stranger) {
        const fresh = response.headers.get("ETag") ?? "";
        if (response.status !== 304 && fresh !== tag) show(await response.text());
        tag = fresh;
      }
      report(stranger);
    } catch {
      report("The board has ended. Start it again with: dotclaude board");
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
