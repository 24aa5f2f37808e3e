// The panel beside the timeline: all that is known of the selection, or else how to use it.
/* global button, capitalised, command, facts, formatBytes, formatCount, formatHex, formatInstant,
   formatTime, formatWindow, html, labelOf, note, shellWord, swatch, table */
/* exported itemDetails, timelineHelp */

const kFirstLinks = 7;
const kMoreLinks = 100;

function timelineHelp(data) {
  const key = (colour, text) => html('li', {}, swatch(colour), text);
  const grouped = data.tracks.some(track => track.groups);
  return html('div', {}, html('h3', {}, 'Details'),
              note('Click a transaction to see its details, its causes and its effects.'),
              html('ul', {}, key('upload', 'Upload'), key('processing', 'Processing'),
                   key('download', 'Download'),
                   data.summary.nodes.length > 0 &&
                       [key('scatter', 'From node 0'), key('gather', 'From another node')],
                   key('driver', 'Everything else'), key('alert', 'Diagnostic')),
              grouped &&
                  note('Tracks marked “grouped” have too many transactions for one page. ',
                       'Click a group for the commands that open it up.'),
              html('h4', {}, 'Moving about'), facts([
                ['Zoom', 'Ctrl + wheel, pinch, or + and −'],
                ['Pan', 'Drag, Shift + wheel, or ← and →'],
                ['Fit', 'Double-click, or Z'],
                ['Jobs, all', '1, 0'],
                ['Select', 'N and P along a track, J and K across; Esc for nothing'],
              ]));
}

function groupDetails(data, group) {
  const {component, kind} = group.track;
  const filter = `--component ${shellWord(component)} --kind ${shellWord(kind)}`;
  const time = `--time ${formatWindow(group.start, group.end)}`;
  return [
    note('This track has too many transactions for one page. To list these:'),
    command(`rc1000 trace list ${data.file_argument} ${filter} ${time}`),
    note('To make a page of this time alone:'),
    command(`rc1000 trace report ${data.file_argument} ${time}`),
  ];
}

function detailPair([name, value]) {
  const title = capitalised(name.replace(/_ps$/, '').replaceAll('_', ' '));
  if (typeof value !== 'number') {
    return [title, typeof value === 'string' ? value : JSON.stringify(value)];
  }
  if (name.endsWith('_ps')) return [title, formatTime(value)];
  return [title, name === 'offset' ? formatHex(value) : String(value)];
}

function transactionPairs(item) {
  const {file, line, ...others} = item.details;
  const hex = (number, digits) => number === null ? null : formatHex(number, digits);
  return [
    ['Id', item.id],
    ['Address', hex(item.address, 8)],
    ['Local address', hex(item.localAddress, 6)],
    ['Size', item.bytes === null ? null : formatBytes(item.bytes)],
    ['Value', hex(item.value)],
    ...Object.entries(others).filter(([name]) => name !== 'fields').map(detailPair),
    ['Source', file === undefined ? null : [file, line].filter(Boolean).join(':')],
  ];
}

function fieldRow([name, value]) {
  return [value ? html('b', {}, name) : name, value > 9 ? formatHex(value) : String(value)];
}

function registerFields({details}) {
  const fields = Object.entries(details.fields ?? {});
  if (fields.length === 0) return null;
  return [html('h4', {}, 'Register'), table('lr', ['Field', 'Value'], fields.map(fieldRow))];
}

// A transaction may have thousands of effects, so the list grows on request.
function linkList(timeline, title, items, remark) {
  if (items.length === 0 && !remark) return null;
  const link = item =>
      html('li', {}, button(labelOf(item), () => timeline.goTo(item), {class: 'link'}), ' ',
           html('small', {}, `${item.track.title}, ${formatInstant(item.start)}`));
  const list = html('ul');
  const more = button('', () => extend(kMoreLinks), {class: 'link'});
  const extend = count => {
    list.append(...items.slice(list.children.length, list.children.length + count).map(link));
    more.textContent = `and ${formatCount(items.length - list.children.length)} more`;
    more.hidden = list.children.length === items.length;
  };
  extend(kFirstLinks);
  return html('div', {'data-list': title}, html('h4', {}, title), remark && note(remark), list,
              more);
}

function transactionDetails(timeline, item) {
  const {causes, tracks} = timeline;
  const missing = (causes[0] ?? item).cause;
  return [
    linkList(timeline, 'Causes', causes,
             missing !== null && `Transaction ${missing}, which is not in this page.`),
    linkList(timeline, 'Effects', tracks.effectsOf(item)),
    tracks.all.some(track => track.groups) && note('Effects on grouped tracks are not listed.'),
    registerFields(item),
  ];
}

function itemDetails(timeline, item, nearby) {
  const duration = formatTime(item.end - item.start);
  const pairs = [
    ['Component', item.track.component],
    ['Kind', item.track.kind],
    ['Start', formatInstant(item.start)],
    ['End', item.unfinished ? 'unfinished; drawn to the end of the run' : formatInstant(item.end)],
    ['Duration', item.unfinished ? `at least ${duration}` : duration],
  ];
  return html(
      'div', {},
      html('div', {class: 'toolbar'}, button('Zoom to it', () => timeline.zoomToSelection()),
           button('Close', () => timeline.select(null))),
      html('h3', {}, labelOf(item)),
      facts(item.count ? pairs : [...pairs, ...transactionPairs(item)]),
      item.count ? groupDetails(timeline.data, item) : transactionDetails(timeline, item),
      !item.count && linkList(timeline, 'Nearby', nearby));
}
