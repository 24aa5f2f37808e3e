// Each device's register accesses, DMA and interrupts, and the program's calls. The tables arrive
// formatted, because `trace summary` prints the same ones.
/* global componentLink, html, note, section, table */
/* exported ioSection */

function ioSection(data, timeline) {
  const ioTable = ({alignment, rows: [heading, ...rows]}) => table(alignment, heading, rows);
  const box = ({title, component, sentences, tables}) =>
      html('article', {'class': 'io', 'data-io': component},
           html('h3', {}, componentLink(timeline, component, title)),
           sentences.map(sentence => note(sentence)), tables.map(ioTable));
  return data.io_sections.length > 0 &&
      section('io', 'I/O and calls', html('div', {class: 'columns'}, data.io_sections.map(box)));
}
