// Makes a node like another by changing only what differs, so that focus, scrolling, typed text and
// a chosen file all stay. A node with `data-own` is the scripts' alone.

const READERS_OWN = ["open", "data-open"];
const keyOf = (node) => node.getAttribute?.("id") ?? node.dataset?.key;

function morph(shown, wanted) {
  if (shown.isEqualNode(wanted) || shown.hasAttribute?.("data-own")) return;
  if (shown.nodeType !== Node.ELEMENT_NODE) {
    shown.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...shown.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (READERS_OWN.includes(name) || shown.getAttribute(name) === value) continue;
    if (value === null) shown.removeAttribute(name);
    else shown.setAttribute(name, value);
  }
  morphChildren(shown, wanted);
}

function morphChildren(shown, wanted) {
  const keyed = new Map([...shown.children].filter(keyOf).map((node) => [keyOf(node), node]));
  const unkeyed = [...shown.childNodes].filter((node) => !keyOf(node));
  const children = [...wanted.childNodes].map((node) => {
    const isAlike = (other) => other.nodeName === node.nodeName && other.dataset?.own === node.dataset?.own;
    const place = keyOf(node) ? -1 : unkeyed.findIndex(isAlike);
    const old = place < 0 ? keyed.get(keyOf(node)) : unkeyed.splice(place, 1)[0];
    if (old?.nodeName !== node.nodeName) return node;
    morph(old, node);
    return old;
  });
  const kept = new Set(children);
  for (const node of [...shown.childNodes]) if (!kept.has(node)) node.remove();
  let next = shown.firstChild;
  for (const node of children) {
    if (node === next) next = next.nextSibling;
    else shown.insertBefore(node, next);
  }
}
