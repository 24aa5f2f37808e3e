// A cluster's nodes and links: a row for each, with when it received, worked and sent.
/* global capitalised, formatBytes, formatInstant, formatTime, html, nodeLink, note, section,
   shareOf, swatch, table */
/* exported nodesSection */

const kNodeColours = ['scatter', 'upload', 'processing', 'download', 'gather'];
const kCopyColours = new Map([['COPY_IN', 'upload'], ['COPY_OUT', 'download']]);
const kThinnestMark = 0.002;  // as a fraction of a row's width

// [node, colour] for each row that an item shows in. A message is in two.
function marksOf({track, name, action, details, colour}) {
  if (track.kind === 'message') {
    const from = Number(/\d+$/.exec(track.component)?.[0]);
    return [[from, colour], [details?.to, colour]];
  }
  if (['lane', 'work', 'kernel'].includes(track.kind)) return [[track.node, 'processing']];
  if (track.kind === 'dma') return [[track.node, action]];
  return track.kind === 'command' ? [[track.node, kCopyColours.get(name)]] : [];
}

// Each node's marks, in the time from the first to the last. Adjacent marks of one colour merge.
function barsOf(tracks) {
  const marks =
      tracks.all.flatMap(track => track.items)
          .flatMap(item => marksOf(item).map(
                       ([node, colour]) => ({node, colour, start: item.start, end: item.end})))
          .filter(({colour}) => kNodeColours.includes(colour))
          .sort((a, b) => a.start - b.start);
  const from = marks[0]?.start ?? 0;
  const length = marks.reduce((last, {end}) => Math.max(last, end), from) - from;
  const rows = new Map();
  for (const mark of marks) {
    if (!rows.has(mark.node)) rows.set(mark.node, []);
    const last = rows.get(mark.node).findLast(({colour}) => colour === mark.colour);
    if (last && mark.start - last.end < kThinnestMark * length) {
      last.end = Math.max(last.end, mark.end);
    } else {
      rows.get(mark.node).push(mark);
    }
  }
  const span = ({colour, start, end}) => html('i', {
    title: `${capitalised(colour)} from ${formatInstant(start)} to ${formatInstant(end)}`,
    style: `left: ${100 * shareOf(start - from, length)}%; ` +
        `width: ${100 * shareOf(end - start, length)}%; background: var(--${colour})`,
  });
  return {
    from,
    to: from + length,
    barOf: node => html('div', {class: 'marks'}, rows.get(node)?.map(span))
  };
}

function nodesSection({nodes}, timeline) {
  if (nodes.length === 0) return null;
  const {from, to, barOf} = barsOf(timeline.tracks);
  const repeats = nodes.some(node => node.repeated_bytes > 0);
  const load = (bytes, time) => [formatBytes(bytes), formatTime(time)];
  const row =
      ({node, bytes, repeated_bytes: repeated, processing_ps: processing, sent, received}) => {
        const links = [sent, received].flatMap(way => load(way.bytes, way.busy_ps));
        const queued = formatTime(received.queued_ps);
        return [
          nodeLink(timeline, node, String(node)), barOf(node), ...load(bytes, processing), ...links,
          queued, ...repeats ? [formatBytes(repeated)] : []
        ];
      };
  const heading = [
    'Node',
    `From ${formatInstant(from)} to ${formatInstant(to)}`,
    'Share',
    'Processing',
    'Sent',
    'Link busy',
    'Received',
    'Link busy',
    'Queued',
    ...repeats ? ['Repeated'] : [],
  ];
  const legend = note(kNodeColours.map(colour => [swatch(colour), capitalised(colour), '\u2003']));
  return section(
      'nodes', 'Nodes and links', legend, table('rlrrrrrrrr', heading, nodes.map(row)),
      note('Scatter is a message from node 0, and gather one from any other. Share and processing ',
           'are those of the accelerators, since a CPU leaves no record. Queued is the time for ',
           'which frames waited at the switch for the link. The other sections show node 0, and ',
           'the timeline has every node.'));
}
