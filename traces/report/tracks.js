// Prepares the trace's tracks for drawing. A track is one component's transactions of one kind.
// Tracks are named, ordered from the host to the devices, and packed into levels (rows) so that
// overlapping transactions are all visible. An area is a collapsible section of tracks.
/* global formatCount */
/* exported Tracks, faultKindOf, itemsWithin, labelOf */

// [area, pattern of "component kind", title]. Within an area the order is by the number that the
// pattern captures, and then as here. Here `board` stands for any card, and `user` for any device
// of a user's. In a title, # is the first captured group, and @ the second.
const kTrackTitles = [
  ['Host', / diagnostic$/, 'Diagnostics'],
  ['Host', /^host\.fpga_job /, 'FPGA job'],
  ['Host', /^host\.fpga(\d)_job /, 'Job of card #'],
  ['Host', /^host\.gpu_job /, 'GPU job'],
  ['Host', /^host\.cpu_job /, 'CPU job'],
  ['Host', /^host\.memory mapping$/, 'DMA mappings'],
  ['Host', /^host\.main call$/, 'Main thread'],
  ['Host', /^host\.guest call$/, 'Guest CPU'],
  ['Host', /^host\.thread(\d+) call$/, 'Thread #'],
  ['Network', /^network\.interface(\d+) message$/, 'Messages from node #'],
  ['Network', /^network\.link(\d+)\.to_switch train$/, 'Link # to the switch'],
  ['Network', /^network\.link(\d+)\.to_node train$/, 'Link # to its node'],
  ['PCI and PLX 9080', /^pci burst$/, 'PCI bursts'],
  ['PCI and PLX 9080', /^board\.plx\.config register$/, 'Configuration space'],
  ['PCI and PLX 9080', /^board\.plx register$/, 'Registers'],
  ['PCI and PLX 9080', /^board\.plx interrupt$/, 'Interrupts'],
  ['PCI and PLX 9080', /^board\.plx\.dma(\d) dma$/, 'DMA #'],
  ['PCI and PLX 9080', /^board\.plx\.dma(\d) descriptor$/, 'DMA # descriptors'],
  ['Board', /^board\.control register$/, 'Registers'],
  ['Board', /^board\.bank(\d) handover$/, 'Bank # owner'],
  ['Board', /^board\.bank(\d) sram$/, 'Bank # accesses'],
  ['FPGA', /^board\.fpga configuration$/, 'Configuration'],
  ['FPGA', /^board\.fpga command$/, 'Commands'],
  ['FPGA', /^board\.fpga\.lane(\d) lane$/, 'Lane #'],
  ['FPGA', /^board\.fpga\.lane(\d)\.to_core crossing$/, 'FIFO to core #'],
  ['FPGA', /^board\.fpga\.lane(\d) block$/, 'Core #'],
  ['FPGA', /^board\.fpga\.lane(\d)\.from_core crossing$/, 'FIFO from core #'],
  ['FPGA', /^board\.fpga\.bank(\d) work$/, 'Work on bank #'],
  ['FPGA', /^board\.fpga\.bridge register$/, 'Ports and bridge'],
  ['FPGA', /^board\.fpga\.()(\w+) register$/, 'Registers of @'],
  ['FPGA', /^board\.fpga\.()(\w+) bus$/, 'Bus @'],
  ['GPU', /^gpu\.config register$/, 'Configuration space'],
  ['GPU', /^gpu register$/, 'Registers'],
  ['GPU', /^gpu interrupt$/, 'Interrupts'],
  ['GPU', /^gpu\.copy command$/, 'Copy commands'],
  ['GPU', /^gpu\.copy descriptor$/, 'Copy segments'],
  ['GPU', /^gpu\.compute command$/, 'Compute commands'],
  ['GPU', /^gpu\.compute kernel$/, 'Kernels'],
  ['Device', /^user\.config register$/, 'Configuration space'],
  ['Device', /^user register$/, 'Registers'],
  ['Device', /^user interrupt$/, 'Interrupts'],
  ['Device', /^user\.dma dma$/, 'DMA'],
];
const kAreas = [...new Set(kTrackTitles.map(([area]) => area)), 'Other'];
const kProcessingKinds = ['lane', 'work', 'block', 'crossing', 'kernel', 'bus'];
const kMaxLevels = 6;

// Node 0 has an area for each part of a single card, or for each of several cards, and for each
// other device. Any other node has one area for all.
function placeOf({component, kind}, devices) {
  const [prefix, digits] = /^node(\d+)\./.exec(component) ?? ['', '0'];
  const node = Number(digits);
  const [first, ...rest] = component.slice(prefix.length).split('.');
  const index = prefix ? devices.findIndex(each => each.component === `node0.${first}`) : -1;
  const device = devices[index];
  const generic = {card: 'board', user: 'user'}[device?.kind] ?? first;
  const name = `${[generic, ...rest].join('.')} ${kind}`;
  const rank = kTrackTitles.findIndex(([, pattern]) => pattern.test(name));
  const [part, pattern, template] = kTrackTitles[rank] ?? ['Other', /$/, name];
  const [, captured = -1, word = '@'] = pattern.exec(name);
  const number = Number(captured);
  const title = template.replace('#', number).replace('@', word);
  const order =
      [node, part === 'Other' ? devices.length : index, kAreas.indexOf(part), number, rank];
  const hasSeveralCards = devices.filter(each => each.kind === 'card').length > 1;
  const hasOwnArea = device?.kind === 'user' || (device?.kind === 'card' && hasSeveralCards);
  const isAmbiguous = /^(Registers|Interrupts|Configuration space)$/.test(title);
  const qualified =
      isAmbiguous && device?.kind !== 'user' ? `${part.replace('PCI and ', '')}: ${title}` : title;
  if (node > 0) {
    const full = hasOwnArea ? `${device.title}, ${qualified}` : qualified;
    return {area: `Node ${node}`, title: full, order, node};
  }
  if (hasOwnArea) {
    return {area: device.title, title: title === 'Registers' ? qualified : title, order, node};
  }
  return {area: hasSeveralCards && first === 'pci' ? 'PCI bus' : part, title, order, node};
}

function inOrder(a, b) {
  return a.order.map((value, index) => value - b.order[index]).find(Boolean) ?? 0;
}

function colourNameOf({component, kind}, action) {
  if (kind === 'diagnostic') return 'alert';
  if (kind === 'message') return component === 'network.interface0' ? 'scatter' : 'gather';
  if (action === 'upload' || action === 'download') return action;
  return kProcessingKinds.includes(kind) ? 'processing' : 'driver';
}

// An item is one transaction, or a group of `count` that were too many to embed.
function itemsOf(track, runEnd) {
  const group = ([start, end, count]) => ({track, start, end, count, colour: colourNameOf(track)});
  const transaction = row => {
    const [start, end, id, cause, name, action, address, localAddress, bytes, value, details] = row;
    const columns = {id, cause, name, action, address, localAddress, bytes, value, details};
    const colour = colourNameOf(track, action);
    return {track, start, end: end ?? runEnd, unfinished: end === null, colour, ...columns};
  };
  return {groups: track.groups?.map(group) ?? [], transactions: track.rows.map(transaction)};
}

// Returns the kind of an injected fault, such as 'master_abort'. Returns null for any other item,
// or if the trace does not record the kind.
function faultKindOf({name, details}) {
  const setting = name === 'fault-injected' && details.setting;
  return typeof setting === 'string' ? setting.replace(/^fault\./, '') : null;
}

function labelOf(item) {
  if (item.count) return formatCount(item.count, 'transaction');
  if (faultKindOf(item)) return item.details.setting;
  return [item.name, item.action, item.unfinished && '(unfinished)'].filter(Boolean).join(' ');
}

// Each item goes on the first level that is free, or else on the one that becomes free first.
// Its `reach` is the latest end on its level so far, which is monotonic and allows binary search.
function packed(items, maxLevels) {
  const levels = [];
  const reachOf = level => level.at(-1)?.reach ?? 0;
  for (const item of items) {
    let level = levels.find(each => reachOf(each) <= item.start);
    if (!level && levels.length < maxLevels) levels.push(level = []);
    if (!level) level = levels.reduce((a, b) => reachOf(b) < reachOf(a) ? b : a);
    item.reach = Math.max(item.end, reachOf(level));
    level.push(item);
  }
  return levels;
}

// The index before which every item of a level has ended by `from`.
function firstReaching(level, from) {
  let low = 0;
  for (let high = level.length; low < high;) {
    const middle = (low + high) >> 1;
    if (level[middle].reach < from) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// The items of a level that touch from..to, in order of their start.
function* eachWithin(level, from, to) {
  for (let index = firstReaching(level, from); level[index]?.start <= to; ++index) {
    if (level[index].end >= from) yield level[index];
  }
}

function itemsWithin(level, from, to) {
  return [...eachWithin(level, from, to)];
}

class Tracks {
  constructor(data) {
    this.all = data.tracks.map(
        track => (
            {...track, ...placeOf(track, data.devices), name: `${track.component} ${track.kind}`}));
    this.all.sort(inOrder);
    this.byId = new Map();
    this.effects = new Map();
    for (const track of this.all) {
      // A grouped track has the transactions that led to diagnostics on a level of their own.
      const {groups, transactions} = itemsOf(track, data.summary.end_ps);
      track.levels = [...packed(groups, 1), ...packed(transactions, track.groups ? 1 : kMaxLevels)];
      track.levels.forEach((items, level) => items.forEach(item => item.level = level));
      track.items = [...groups, ...transactions].sort((a, b) => a.start - b.start);
      for (const item of transactions) {
        this.byId.set(item.id, item);
        if (!this.effects.has(item.cause)) this.effects.set(item.cause, []);
        this.effects.get(item.cause).push(item);
      }
    }
  }

  // [name, tracks] of each area that has any.
  areas() {
    const names = new Set(this.all.map(track => track.area));
    return [...names].map(area => [area, this.all.filter(track => track.area === area)]);
  }

  // The tracks of these kinds whose component is `path`, or lies below it. '' stands for all.
  below(path, ...kinds) {
    return this.all.filter(({component, kind}) => (kinds.length === 0 || kinds.includes(kind)) &&
                               (path === '' || `${component}.`.startsWith(`${path}.`)));
  }

  // The earliest transaction on these tracks that touches from..to and passes the test.
  first(tracks, from, to, test = () => true) {
    let first;
    for (const level of tracks.flatMap(track => track.levels)) {
      for (const item of eachWithin(level, from, first?.start ?? to)) {
        if (item.count || !test(item)) continue;
        first = item;
        break;
      }
    }
    return first;
  }

  // The embedded causes of an item, the earliest first. A cause must have a lower id, which
  // prevents an endless loop in a damaged trace.
  causesOf(item) {
    const causes = [];
    while (item.cause < item.id && (item = this.byId.get(item.cause))) causes.push(item);
    return causes.reverse();
  }

  effectsOf(item) {
    return [...this.effects.get(item.id) ?? []].sort((a, b) => a.start - b.start);
  }
}
