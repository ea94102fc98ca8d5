// Builds and updates the page. Strings only ever become text nodes, never markup.

/** @typedef {Node | string | false | null | undefined} Leaf */
/** @typedef {Leaf | (Leaf | Leaf[])[]} Content */
/** @typedef {Record<string, any>} Attributes */

const HANDLERS = /** @type {const} */ (["onclick", "onchange", "oninput", "onsubmit"]);

/**
 * An element. `class` may be a list with falsy gaps, and `vars` sets CSS custom properties.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
export function h(tag, attributes = {}, ...content) {
  return fill(document.createElement(tag), attributes, content);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {...Content} content
 */
export function svg(tag, attributes = {}, ...content) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, content);
}

/**
 * A button whose name also keeps its place, and so the focus, across updates.
 * @param {string} key
 * @param {Content} content
 * @param {() => unknown} onclick
 * @param {string} look
 */
export function button(key, content, onclick, look = "") {
  return h(
    "button",
    { type: "button", class: ["button", look], "data-key": key, onclick },
    content,
  );
}

/**
 * One of the pictures in index.html.
 * @param {string} name
 */
export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" };
  return svg("svg", attributes, svg("use", { href: `#${name}` }));
}

/**
 * A button that has a picture or a sign in place of its name.
 * @param {string} key
 * @param {Content} sign
 * @param {string} name
 * @param {() => unknown} onclick
 * @param {string} look
 */
export function signButton(key, sign, name, onclick, look = "") {
  return amend(button(key, sign, onclick, `sign ${look}`), { title: name, "aria-label": name });
}

/**
 * Gives an element more attributes.
 * @template {HTMLElement} T
 * @param {T} element
 * @param {Attributes} attributes
 */
export function amend(element, attributes) {
  return fill(element, attributes, []);
}

/**
 * Makes `parent` hold `content`, keeping the nodes that it already has where they match. So the
 * focus stays put, and a tap that spans an update still lands.
 * @param {Element} parent
 * @param {...Content} content
 */
export function update(parent, ...content) {
  const spare = [...parent.childNodes];
  const wanted = nodes(content).map((fresh) => {
    const index = spare.findIndex((old) => alike(old, fresh));
    return index < 0 ? fresh : morph(spare.splice(index, 1)[0], fresh);
  });
  for (const node of spare) node.remove();
  wanted.forEach((node, index) => {
    const occupant = parent.childNodes[index] ?? null;
    if (occupant !== node) parent.insertBefore(node, occupant);
  });
}

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
export function all(parent, selector) {
  return /** @type {HTMLElement[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {Attributes} attributes
 * @param {Content[]} content
 */
function fill(element, { vars = {}, ...attributes }, content) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (name.startsWith("on")) Object.assign(element, { [name]: value });
    else if (Array.isArray(value)) element.setAttribute(name, value.filter(Boolean).join(" "));
    else element.setAttribute(name, value === true ? "" : value);
  }
  for (const [name, value] of Object.entries(vars)) element.style.setProperty(`--${name}`, value);
  element.append(...nodes(content));
  return element;
}

/** @param {Content[]} content */
function nodes(content) {
  return content.flat(2).flatMap((leaf) => {
    if (!leaf) return [];
    return [typeof leaf === "string" ? document.createTextNode(leaf) : leaf];
  });
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function alike(old, fresh) {
  const identity = (/** @type {Node} */ node) =>
    node instanceof Element ? (node.getAttribute("data-key") ?? node.classList[0]) : undefined;
  return old.nodeName === fresh.nodeName && identity(old) === identity(fresh);
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (old instanceof HTMLElement && fresh instanceof HTMLElement) {
    // Whether a fold is open is the reader's choice, unless the page insists.
    if (old instanceof HTMLDetailsElement && old.open) fresh.setAttribute("open", "");
    const entered = entryOf(fresh, old === document.activeElement);
    for (const name of old.getAttributeNames()) {
      if (!fresh.hasAttribute(name)) old.removeAttribute(name);
    }
    for (const { name, value } of fresh.attributes) {
      if (old.getAttribute(name) === value) continue;
      // The content security policy forbids the style attribute, but not the style object.
      if (name === "style") old.style.cssText = value;
      else old.setAttribute(name, value);
    }
    for (const name of HANDLERS) Object.assign(old, { [name]: fresh[name] });
    update(old, [...fresh.childNodes]);
    Object.assign(old, entered);
    return old;
  }
  if (old.isEqualNode(fresh)) return old;
  old.parentNode?.replaceChild(fresh, old);
  return fresh;
}

/**
 * What a control should hold. Text is left alone while it is being typed, or if none is given.
 * @param {HTMLElement} control
 * @param {boolean} focused
 */
function entryOf(control, focused) {
  if (control instanceof HTMLSelectElement) return { value: control.value };
  if (!(control instanceof HTMLInputElement)) return {};
  if (["checkbox", "radio"].includes(control.type)) return { checked: control.checked };
  const typing = focused && control.type !== "range";
  return control.hasAttribute("value") && !typing ? { value: control.value } : {};
}
