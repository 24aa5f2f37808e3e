// Each device's register accesses, DMA and interrupts, the program's calls, and the GPU's kernels.
// The tables arrive formatted, because `trace summary` prints the same ones.
/* global componentLink, html, note, section, table */
/* exported ioSection, kernelsSection */

function tablesBox(timeline, {title, component, sentences, tables}, attributes) {
  const formatted = ({alignment, rows: [heading, ...rows]}) => table(alignment, heading, rows);
  return html('article', {class: 'io', ...attributes},
              html('h3', {}, componentLink(timeline, component, title)),
              sentences.map(sentence => note(sentence)), tables.map(formatted));
}

function ioSection(data, timeline) {
  const box = each => tablesBox(timeline, each, {'data-io': each.component});
  return data.io_sections.length > 0 &&
      section('io', 'I/O and calls', html('div', {class: 'columns'}, data.io_sections.map(box)));
}

function kernelsSection({kernel_sections: kernels}, timeline) {
  return kernels.length > 0 &&
      section('kernels', 'GPU kernels', kernels.map(each => tablesBox(timeline, each)));
}
