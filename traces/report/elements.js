// Builds the page's elements. A string always becomes a text node, so nothing that a trace holds
// can become markup.
/* exported button, command, facts, forgetStyleValues, html, linkButton, note, section, styleValue,
   svg, swatch, table */

// An attribute that is a function listens for the event of its name. Attributes and children that
// are false, null or undefined are left out, and arrays of children are flattened.
function filled(element, attributes, children) {
  const present = value => value !== false && value !== null && value !== undefined;
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') {
      element.addEventListener(name, value);
    } else if (present(value)) {
      element.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity).filter(present)) element.append(child);
  return element;
}

function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function section(id, title, ...children) {
  return html('section', {id}, html('h2', {}, title), children);
}

function note(...children) {
  return html('p', {class: 'note'}, children);
}

// Each word gets its own span, or else a browser would break a line after an option's dashes.
function command(text) {
  const words = text.split(/( )/).map(word => word === ' ' ? word : html('span', {}, word));
  return html('code', {class: 'command'}, words);
}

function button(label, click, attributes = {}) {
  return html('button', {type: 'button', click, ...attributes}, label);
}

function linkButton(label, click) {
  return button(label, click, {class: 'link'});
}

// `alignment` has an l or an r for each column.
function table(alignment, heading, rows) {
  const cell = tag => (content, column) => html(tag, {class: alignment[column]}, content);
  const row = (tag, cells) => html('tr', {}, cells.map(cell(tag)));
  const body = html('tbody', {}, rows.map(cells => row('td', cells)));
  return html('div', {class: 'wide'},
              html('table', {}, html('thead', {}, row('th', heading)), body));
}

// Builds a list of [name, value] pairs. A pair whose value is null is omitted.
function facts(pairs) {
  const given = pairs.filter(([, value]) => value !== null);
  return html('dl', {},
              given.map(([name, value]) => [html('dt', {}, name), html('dd', {}, value)]));
}

// Colours are named once, in the style sheet.
function swatch(colour) {
  return html('i', {class: 'swatch', style: `background: var(--${colour})`});
}

const styleValues = new Map();

// Clears the cache of style values. Call it when the theme has changed.
function forgetStyleValues() {
  styleValues.clear();
}

function styleValue(name) {
  if (!styleValues.has(name)) {
    styleValues.set(name, getComputedStyle(document.body).getPropertyValue(`--${name}`));
  }
  return styleValues.get(name);
}
