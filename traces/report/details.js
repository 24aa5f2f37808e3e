// The panel beside the timeline: the details of the selection, or help if there is none.
/* global button, capitalised, command, componentLink, facts, faultKindOf, formatBytes, formatCount,
   formatHex, formatInstant, formatTime, formatWindow, html, itemLink, labelOf, linkButton,
   nodeLink, note, settingOf, shellWord, stallLink, swatch, table */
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
                       'Click a group for the commands that show its transactions.'),
              html('h4', {}, 'Navigation'), facts([
                ['Zoom', 'Ctrl + wheel, pinch, or + and −'],
                ['Pan', 'Drag, Shift + wheel, or ← and →'],
                ['Fit', 'Double-click, or Z'],
                ['Jobs, all', '1, 0'],
                ['Select', 'N and P along a track, J and K across; Esc to deselect'],
                ['Undo', 'The browser\'s Back. The URL holds the view and the selection'],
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

function detailPair(timeline, item, [name, value]) {
  const title = capitalised(name.replace(/^mend$/, 'fix').replace(/_ps$/, '').replaceAll('_', ' '));
  if (name === 'setting' && faultKindOf(item))
    return [title, `${value} = ${settingOf(timeline.data, value)}`];
  if (name === 'data' && /^[0-9a-f]+$/.test(value)) {
    const words = value.slice(0, 512).match(/.{1,8}/g).join(' ');
    return [title, value.length > 512 ? `${words} ...` : words];
  }
  if (typeof value !== 'number') {
    return [title, typeof value === 'string' ? value : JSON.stringify(value)];
  }
  if (name === 'first_stall_ps') return [title, stallLink(timeline, item.track.component, value)];
  if (name === 'to') return [title, nodeLink(timeline, value)];
  if (name === 'interrupt' && timeline.tracks.byId.has(value)) {
    return [title, itemLink(timeline, timeline.tracks.byId.get(value))];
  }
  if (name.endsWith('_ps')) return [title, formatTime(value)];
  return [title, name === 'offset' ? formatHex(value) : String(value)];
}

function transactionPairs(timeline, item) {
  const {file, line, ...others} = item.details;
  const shownElsewhere =
      faultKindOf(item) ? ['fields', 'node', 'component'] : ['fields', 'changed', 'profile'];
  const hex = (number, digits) => number === null ? null : formatHex(number, digits);
  return [
    ['Id', item.id],
    ['Address', hex(item.address, 8)],
    ['Local address', hex(item.localAddress, 6)],
    ['Size', item.bytes === null ? null : formatBytes(item.bytes)],
    ['Value', hex(item.value)],
    ...Object.entries(others)
        .filter(([name]) => !shownElsewhere.includes(name))
        .map(pair => detailPair(timeline, item, pair)),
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

// A link is {item, role}. A transaction may have thousands of effects, so the list grows on
// request.
function linkList(timeline, title, items, remark) {
  if (items.length === 0 && !remark) return null;
  const whereIs = ({area, title}) =>
      /^(Node|Card|Device) /.test(area) ? `${area}, ${title}` : title;
  const link = ({item, role}) =>
      html('li', {'data-id': item.id}, role && `${role}: `, itemLink(timeline, item), ' ',
           html('small', {}, `${whereIs(item.track)}, ${formatInstant(item.start)}`));
  const list = html('ul');
  const more = linkButton('', () => extend(kMoreLinks));
  const extend = count => {
    list.append(...items.slice(list.children.length, list.children.length + count).map(link));
    more.textContent = `and ${formatCount(items.length - list.children.length)} more`;
    more.hidden = list.children.length === items.length;
  };
  extend(kFirstLinks);
  return html('div', {'data-list': title}, html('h4', {}, title), remark && note(remark), list,
              more);
}

function linksTo(items) {
  return items.map(item => ({item}));
}

function transactionDetails(timeline, item) {
  const {causes, tracks, links} = timeline;
  const {affected, followed, diagnostics} = links.of(item);
  const missing = (causes[0] ?? item).cause;
  const isOldFault = item.name === 'fault-injected' && !faultKindOf(item);
  const linked = new Set(diagnostics.map(link => link.item));
  const effects = tracks.effectsOf(item).filter(effect => !linked.has(effect));
  return [
    isOldFault &&
        note('This trace does not say what the fault affected. Record the run again for that.'),
    linkList(timeline, 'Affected', affected),
    linkList(timeline, 'Followed by', followed),
    linkList(timeline, 'Diagnostics', diagnostics),
    linkList(timeline, 'Ended the wait', linksTo([links.waits.get(item.id)].filter(Boolean))),
    linkList(timeline, 'Causes', linksTo(causes),
             missing !== null && `Transaction ${missing}, which is not in this page.`),
    linkList(timeline, 'Effects', linksTo(effects)),
    tracks.all.some(track => track.groups) && note('Effects on grouped tracks are not listed.'),
    registerFields(item),
  ];
}

// A diagnostic lies on a track of the whole machine, but arises in one place.
function placePairs(timeline, item) {
  const {component, kind} = item.track;
  const node = kind === 'diagnostic' && !item.count ? timeline.links.nodeOf(item) : undefined;
  return [
    ['Node', node === undefined ? null : nodeLink(timeline, node)],
    [
      'Component',
      faultKindOf(item) ? componentLink(timeline, String(item.details.component)) : component
    ],
  ];
}

function itemDetails(timeline, item, nearby) {
  const duration = formatTime(item.end - item.start);
  const pairs = [
    ...placePairs(timeline, item),
    ['Kind', item.track.kind],
    ['Start', formatInstant(item.start)],
    ['End', item.unfinished ? 'unfinished; drawn to the end of the run' : formatInstant(item.end)],
    ['Duration', item.unfinished ? `at least ${duration}` : duration],
  ];
  return html(
      'div', {},
      html('div', {class: 'toolbar'}, button('Zoom to it', () => timeline.zoomToSelection()),
           button('Close', () => timeline.close())),
      html('h3', {}, labelOf(item)),
      facts(item.count ? pairs : [...pairs, ...transactionPairs(timeline, item)]),
      item.count ? groupDetails(timeline.data, item) : transactionDetails(timeline, item),
      !item.count && linkList(timeline, 'Nearby', linksTo(nearby)));
}
