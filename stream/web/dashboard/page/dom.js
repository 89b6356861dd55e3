// Posts are strangers' text, so nothing on this page is ever built from HTML strings.

export const byId = (id) => document.getElementById(id);

// element makes a node. Properties that start with "--" are CSS variables, and strings among the children become text.
export function element(tag, properties = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("--")) node.style.setProperty(name, value);
    else node[name] = value;
  }
  node.append(...children.filter(Boolean));
  return node;
}

// setText leaves unchanged text alone, so that a selection survives and a screen reader stays quiet.
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// setNote shows text, and hides the node when there is none.
export function setNote(node, text) {
  node.hidden = !text;
  setText(node, text || "");
}

const drawnFrom = new WeakMap();

// setList redraws only the items that changed, and keeps the keyboard's place.
export function setList(list, items, { key, draw, nothing }) {
  const focused = list.contains(document.activeElement) && drawnFrom.get(document.activeElement.closest("li"));
  const old = new Map([...list.children].map((node) => [drawnFrom.get(node)?.content, node]));
  const nodes = items.map((item) => {
    const content = JSON.stringify(item);
    const node = old.get(content) ?? draw(item);
    drawnFrom.set(node, { key: key(item), content });
    return node;
  });
  if (nodes.length === 0) nodes.push(element("li", { className: "nothing" }, nothing));

  for (const node of [...list.children]) if (!nodes.includes(node)) node.remove();
  nodes.forEach((node, i) => node === list.children[i] || list.insertBefore(node, list.children[i] ?? null));
  if (focused && !list.contains(document.activeElement)) {
    const same = nodes.find((node) => drawnFrom.get(node)?.key === focused.key);
    (same?.querySelector("button") ?? list.querySelector("button") ?? list).focus({ preventScroll: true });
  }
}
