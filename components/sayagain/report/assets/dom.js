// Building blocks. Text only ever enters the page as a text node, never as markup.

const byId = (id) => document.getElementById(id);
const block = (id) => JSON.parse(byId(id)?.textContent ?? "null");
const percent = (share) => `${Math.round(share * 100)}%`;
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const overview = block("overview");

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.flat().filter(Boolean));
  return node;
}

function shape(parent, tag, attributes, text = "") {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}
