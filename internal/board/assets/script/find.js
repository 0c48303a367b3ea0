// Shows the match on the page that a search hit leads to. The address says what that is:
//
//   find=…  a piece of text to mark, once for each piece
//   near=…  the words around the match to scroll to
//   #id     the element to look in; without it, the whole page
//
// The marks are CSS highlights. They add nothing to the document, so a patch has nothing to undo.

/**
 * The text of an element, with a line break after each text node, and the offset at which each node starts.
 * @typedef {{ text: string, nodes: { node: Node, start: number }[] }} FlatText
 */

/**
 * A match, as offsets in a FlatText.
 * @typedef {{ start: number, end: number }} FlatMatch
 */

/**
 * @param {Element} scope
 * @returns {FlatText}
 */
function flatTextOf(scope) {
  /** @type {FlatText} */
  const flat = { text: "", nodes: [] };
  const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    // Lists of contents and graphs only repeat titles.
    if (node.parentElement?.closest("nav, svg")) continue;
    flat.nodes.push({ node, start: flat.text.length });
    flat.text += `${node.nodeValue}\n`;
  }
  return flat;
}

/**
 * @param {string} text
 * @returns {string[]}
 */
function findWordsIn(text) {
  return text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

/**
 * Finds the words of a piece in a row. What stands between them may differ, since the piece is from Markdown.
 * @param {string} text
 * @param {string} piece
 * @returns {FlatMatch[]}
 */
function findPiece(text, piece) {
  const words = findWordsIn(piece);
  if (words.length === 0) return [];
  /** @param {string} pattern */
  const matchesOf = (pattern) => {
    const all = [...text.matchAll(new RegExp(pattern, "gu"))];
    return all.map((found) => ({ start: found.index, end: found.index + found[0].length }));
  };
  const row = words.join("[^\\p{L}\\p{N}]+");
  // A match does not start or end inside a word. Not any letter makes one: Chinese has no spaces between words.
  const letter = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{N}]";
  const edge = `(?:(?<!${letter})|(?!${letter}))`;
  const matches = matchesOf(edge + row + edge);
  if (matches.length > 0 || words.length === 1) return matches;
  // The source has words in between that the page does not show, such as the number of a list item.
  return words.flatMap((word) => findPiece(text, word));
}

/**
 * Picks the first of the matches that have the most of the words around them.
 * @param {string} text
 * @param {FlatMatch[]} matches
 * @param {string} near
 * @returns {FlatMatch | undefined}
 */
function findNearest(text, matches, near) {
  const words = findWordsIn(near);
  /** @param {FlatMatch} match */
  const likeness = ({ start }) => {
    const around = text.slice(Math.max(0, start - near.length), start + near.length);
    const row = findWordsIn(around).join(" ");
    const pairs = words.slice(1).map((word, i) => `${words[i]} ${word}`);
    return [...words, ...pairs].filter((part) => row.includes(part)).length;
  };
  const scored = matches.map((match) => ({ match, score: likeness(match) }));
  return scored.sort((a, b) => b.score - a.score || a.match.start - b.match.start)[0]?.match;
}

/**
 * @param {FlatText} flat
 * @param {FlatMatch} match
 * @returns {Range}
 */
function rangeOfMatch(flat, match) {
  const first = flat.nodes.findLast(({ start }) => start <= match.start);
  const last = flat.nodes.findLast(({ start }) => start < match.end);
  const range = new Range();
  if (first && last) {
    range.setStart(first.node, match.start - first.start);
    range.setEnd(last.node, match.end - last.start);
  }
  return range;
}

/**
 * Marks the matches in the element, and returns the best.
 * @param {Element} scope
 * @param {URLSearchParams} wanted
 * @returns {Range | undefined}
 */
function markMatches(scope, wanted) {
  const flat = flatTextOf(scope);
  const matches = wanted.getAll("find").flatMap((piece) => findPiece(flat.text, piece));
  const nearest = findNearest(flat.text, matches, wanted.get("near") ?? "");
  const best = nearest && rangeOfMatch(flat, nearest);
  CSS.highlights?.set("match", new Highlight(...matches.map((match) => rangeOfMatch(flat, match))));
  CSS.highlights?.set("best-match", best ? new Highlight(best) : new Highlight());
  return best;
}

/**
 * Opens the details around a node.
 * @param {Node} node
 * @returns {void}
 */
function unfoldAround(node) {
  for (let parent = node.parentElement; parent; parent = parent.parentElement) {
    if (parent instanceof HTMLDetailsElement) parent.open = true;
  }
}

/**
 * Brings a range to the middle of each box that scrolls around it, and of the window.
 * @param {Range} range
 * @returns {void}
 */
function scrollToRange(range) {
  // A match that wraps has a rectangle for each line.
  const place = () => range.getClientRects()[0] ?? range.getBoundingClientRect();
  for (let box = range.startContainer.parentElement; box && box !== document.body; box = box.parentElement) {
    const inner = place();
    const outer = box.getBoundingClientRect();
    const hidden = inner.left < outer.left || inner.right > outer.right;
    const across = hidden ? inner.left - outer.left - Math.max(0, outer.width - inner.width) / 2 : 0;
    box.scrollBy(across, inner.top - outer.top - outer.height / 2);
  }
  window.scrollBy(0, place().top - window.innerHeight / 3);
}

/**
 * Marks what the address names, shows it, and keeps it marked while the page changes.
 * @returns {void}
 */
function showSearchHit() {
  const wanted = new URLSearchParams(location.search);
  if (!wanted.has("find")) return;
  // The reader may go on to another anchor of the page.
  const id = decodeURIComponent(location.hash.slice(1));
  const scope = () => document.getElementById(id) ?? document.querySelector("main") ?? document.body;

  let shown = scope();
  const best = markMatches(shown, wanted);
  // The match may be in what the page does not show, such as the address of a link.
  const fallback = document.getElementById(id)?.querySelector("summary");
  const unfolded = best?.startContainer ?? fallback;
  if (unfolded) unfoldAround(unfolded);
  // After a reload, or a step back, the browser returns to where the reader was.
  const [visit] = performance.getEntriesByType("navigation");
  const returned = visit instanceof PerformanceNavigationTiming && visit.type !== "navigate";
  if (best && !returned) scrollToRange(best);
  if (best && !CSS.highlights) getSelection()?.addRange(best);

  // A range collapses when its text is replaced or moved.
  const observer = new MutationObserver(() => {
    const replaced = shown !== scope();
    shown = scope();
    const again = markMatches(shown, wanted);
    if (again && replaced) unfoldAround(again.startContainer);
  });
  observer.observe(document.body, { subtree: true, childList: true, characterData: true });
}

// Until the page has loaded, the browser may still scroll to the anchor.
window.addEventListener("load", showSearchHit);
