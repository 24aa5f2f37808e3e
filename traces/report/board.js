// The diagram of the machine, with each part's utilisation and the bottlenecks. A box is
// [x, y, width, height].
/* global formatCount, formatPercent, html, note, resourceTrack, section, settingOf, shareOf, svg,
   timeOf */
/* exported boardSection, kLanes */

const kDiagramWidth = 1200;
const kBoardHeight = 282;
const kGpuHeight = 122;
const kUserHeight = 100;
const kBusX = 294;  // of the line that joins the devices on the PCI bus
const kPartHeight = 42;
const kLanes = [0, 1, 2, 3];

const laneY = lane => 68 + 49 * lane;

// The box to highlight for each bottleneck that the summary can name. Coordinates are relative to
// the device's row.
const kLimitBoxes = new Map([
  ['local bus', [474, 141, 124, kPartHeight]],
  ['banks', [634, 68, 124, 189]],
  ['FIFOs', [886, 68, 136, 189]],
  ['cores', [1046, 68, 128, 189]],
  ['design', [796, 68, 378, 189]],
  ['PCIe link', [146, 22, 142, 89]],
  ['kernel', [886, 48, 288, kPartHeight]],
  ['device', [886, 36, 288, kPartHeight]],
]);

function rectangle([x, y, width, height], style) {
  return svg('rect', {x, y, width, height, rx: 4, class: style});
}

function caption(x, y, text, style = '') {
  return svg('text', {x, y, class: style}, text);
}

function wire(path) {
  return svg('path', {d: path, class: 'wire'});
}

function enclosure(box, title, style = 'chip') {
  return [rectangle(box, style), caption(box[0] + 10, box[1] + 17, title, 'name')];
}

function gauge(x, y, width, share) {
  return [rectangle([x, y, width, 6], 'trough'), rectangle([x, y, width * share, 6], 'level')];
}

function plainPart(box, title) {
  const [x, y, width, height] = box;
  return [rectangle(box, 'part'), caption(x + width / 2, y + height / 2 + 4, title, 'middle')];
}

// Draws a part with a utilisation gauge. If `share` is undefined, the part is marked as unused.
function gaugedPart([x, y, width], title, share, component) {
  const unused = share === undefined;
  return svg('g', {'data-part': title, 'data-component': component, 'class': unused && 'unused'},
             rectangle([x, y, width, kPartHeight], 'part'), caption(x + 8, y + 19, title),
             caption(x + width - 8, y + 19, unused ? 'unused' : formatPercent(share), 'share'),
             gauge(x + 8, y + 27, width - 16, share ?? 0));
}

function resourcePart(device, box, component, title) {
  const resource = device.resources.find(each => each.component === component);
  return gaugedPart(box, title, resource?.utilisation, resource?.component);
}

// `path` is relative to the device.
function devicePart(device, box, path, title) {
  return resourcePart(device, box, `${device.component}.${path}`, title);
}

function limitPart(device, box, limit, title) {
  const busy = device.limits.find(each => each.resource === limit)?.busy_ps ?? 0;
  return gaugedPart(box, title, shareOf(busy, timeOf(device)));
}

function clockText(data, key) {
  return settingOf(data, key).replace(/(?<=\d)(?=[a-z])/i, ' ');
}

function frame([x, y, width, height], text, style) {
  return svg('g', {class: style}, rectangle([x - 3, y - 3, width + 6, height + 6]),
             caption(x + width / 2, y - 8, text, 'middle'));
}

// The whole job's bottleneck, and that of processing if it differs.
function bottleneckFrames(device) {
  if (device.bytes === 0) return [];
  const processing = device.phases.find(phase => phase.name === 'processing')?.bottleneck;
  const mark = (limit, text, style) =>
      kLimitBoxes.has(limit) && frame(kLimitBoxes.get(limit), text, style);
  return [
    mark(device.bottleneck, 'Bottleneck', 'bottleneck'),
    processing !== device.bottleneck && mark(processing, 'Limits processing', 'limit'),
  ];
}

// Returns a FIFO's mean level while its lane (one copy of the datapath) ran, or null if the
// counters do not cover the whole job.
function meanLevel(data, device, lane, fifo) {
  const component = `${device.component}.fpga.lane${lane}`;
  const totals = device.lanes.find(each => each.component === component);
  const counter = data.counters.find(each => each.component === `${component}.${fifo}`);
  const [from, to] = data.window_ps;
  if (!totals || !counter || from > device.start_ps || to < device.end_ps) return null;
  return counter.sums.reduce((sum, each) => sum + each, 0) / totals.running_ps;
}

function laneDrawing(data, device, lane) {
  const y = laneY(lane);
  const depth = Number(settingOf(data, 'fpga.fifo_depth'));
  const fifo = (top, name, title) => {
    const level = meanLevel(data, device, lane, name);
    return svg(
        'g', {class: 'small'}, wire(`M860 ${top + 10}H1046`),
        rectangle([886, top, 136, 20], 'part'),
        rectangle([887, top + 1, 134 * shareOf(level, depth), 18], 'fill'),
        caption(892, top + 14, title),
        level !== null && caption(1016, top + 14, `${level.toFixed(1)} of ${depth}`, 'share'));
  };
  return [
    fifo(y, 'to_core', 'FIFO →'),
    fifo(y + 22, 'from_core', 'FIFO ←'),
    plainPart([796, y, 68, kPartHeight], 'Movers'),
    devicePart(device, [1046, y, 128], `fpga.lane${lane}`, `Core ${lane}`),
  ];
}

function bankDrawing(device, bank) {
  const y = laneY(bank);
  return [
    wire(`M616 162V${y + 21}H800`),
    devicePart(device, [634, y, 124], `bank${bank}`, `Bank ${bank}`),
  ];
}

// A board design replaces all of the FPGA's logic. Only its pins are traced, so it is one box.
function fpgaDrawing(data, device) {
  const design = device.resources.find(each => each.component === `${device.component}.fpga`);
  if (device.lanes.length > 0 && !design)
    return kLanes.map(lane => laneDrawing(data, device, lane));
  const box = kLimitBoxes.get('design');
  if (!design) return plainPart(box, 'No processing was recorded');
  return [
    rectangle(box, 'part'),
    gaugedPart([box[0] + 64, 141, box[2] - 128], 'Design, holding banks', design.utilisation,
               design.component),
  ];
}

function boardDrawing(data, device) {
  const setting = key => clockText(data, key);
  const dma = (y, channel) =>
      devicePart(device, [326, y, 118], `plx.dma${channel}`, `DMA ${channel}`);
  return [
    enclosure([304, 1, 895, 274],
              device.title === 'FPGA' ? 'RC1000' : `RC1000, ${device.title.toLowerCase()}`,
              'board'),
    wire(`M${kBusX} 162H616`),
    enclosure([316, 90, 138, 130], 'PLX 9080'),
    dma(117, 0),
    dma(166, 1),
    devicePart(device, kLimitBoxes.get('local bus'), 'plx', 'Local bus'),
    caption(536, 202, setting('pci.local_clock'), 'middle small'),
    caption(696, 43, 'SRAM, 4 × 2 MiB', 'middle small'),
    enclosure([782, 9, 408, 258], 'FPGA'),
    rectangle([954, 29, 229, 233], 'domain'),
    caption(792, 43, `Memory domain, ${setting('fpga.memory_clock')}`, 'small'),
    caption(964, 43, `Core domain, ${setting('fpga.core_clock')}`, 'small'),
    kLanes.map(bank => bankDrawing(device, bank)),
    fpgaDrawing(data, device),
    bottleneckFrames(device),
  ];
}

function gpuDrawing(data, device) {
  const units = `${settingOf(data, 'gpu.compute_units')} compute units`;
  return [
    enclosure([304, 16, 895, 101], 'GPU', 'board'),
    wire('M128 43H316V90H128M316 69H886'),
    resourcePart(device, [146, 22, 142], 'node0.pcie.to_device', 'PCIe to GPU'),
    resourcePart(device, [146, 69, 142], 'node0.pcie.to_host', 'PCIe to host'),
    devicePart(device, [400, 48, 198], 'copy', 'Copy engine'),
    plainPart([634, 48, 216, kPartHeight], 'GPU memory'),
    devicePart(device, kLimitBoxes.get('kernel'), 'compute', units),
    bottleneckFrames(device),
  ];
}

function userDeviceDrawing(data, device) {
  const {register_reads: reads, register_writes: writes} =
      data.summary.io.find(each => each.device === device.device) ?? {};
  const accesses = `Registers: ${formatCount(reads?.count ?? 0, 'read')}, ` +
      formatCount(writes?.count ?? 0, 'write');
  return [
    enclosure([304, 6, 895, 86], device.title, 'board'),
    wire(`M${kBusX} 57H886`),
    devicePart(device, [326, 36, 198], 'dma', 'DMA'),
    plainPart([560, 36, 290, kPartHeight], accesses),
    limitPart(device, kLimitBoxes.get('device'), 'device', 'Processing, until an interrupt'),
    bottleneckFrames(device),
  ];
}

// The one PCI bus, joined to the rows of its devices at the heights `ys`. Its utilisation is over
// the span of all cards, or else of the first device.
function pciBusDrawing(data, devices, ys) {
  const owner = data.summary.cards ?? devices[0];
  const box = [160, ys[0] - 21, 124, kPartHeight];
  const isBottleneck = device => device.bytes > 0 && device.bottleneck === 'PCI bus';
  return svg('g', {'data-device': owner.device}, wire(`M128 ${ys[0]}H${kBusX}V${ys.at(-1)}`),
             resourcePart(owner, box, 'node0.pci', 'PCI bus'),
             caption(222, ys[0] + 40, `32 bit, ${clockText(data, 'pci.clock')}`, 'middle small'),
             [owner, ...devices].some(isBottleneck) && frame(box, 'Bottleneck', 'bottleneck'));
}

// The host's part in a device's job: the driver phase, or the whole job if the device is the CPU.
function hostDrawing(device, y) {
  const [limit, title] = device.device === 'cpu' ? ['CPU', 'CPU'] : ['driver', 'Driver'];
  const box = [10, y, 110, kPartHeight];
  return [
    limitPart(device, box, limit, title),
    device.bytes > 0 && device.bottleneck === limit && frame(box, 'Bottleneck', 'bottleneck'),
  ];
}

function linkParts(diagram, timeline) {
  const {cards, devices} = timeline.data.summary;
  for (const part of diagram.querySelectorAll('[data-component]')) {
    const name = part.closest('[data-device]').dataset.device;
    const device = devices.find(each => each.device === name) ?? cards;
    const track = resourceTrack(timeline, device, part.dataset.component);
    if (!track) continue;
    part.setAttribute('role', 'link');
    part.setAttribute('tabindex', 0);
    part.addEventListener('click', () => timeline.goToTrack(track));
    part.addEventListener('keydown', ({key}) => key === 'Enter' && timeline.goToTrack(track));
  }
}

// Returns the section, or null unless a device other than the CPU did some work.
function boardSection(data, timeline) {
  const layouts = {
    card: {draw: boardDrawing, height: kBoardHeight, hostY: 141},
    user: {draw: userDeviceDrawing, height: kUserHeight, hostY: 36},
    gpu: {draw: gpuDrawing, height: kGpuHeight, hostY: 48},
    cpu: {draw: () => [], height: 76, hostY: 20},
  };
  const {devices} = data.summary;
  if (devices.every(device => device.kind === 'cpu')) return null;
  const onPci = devices.filter(({kind}) => kind === 'card' || kind === 'user');
  const rows = [];
  const busYs = [];
  let top = 0;
  for (const device of devices) {
    const {draw, height, hostY} = layouts[device.kind];
    const attributes = {'transform': `translate(0 ${top})`, 'data-device': device.device};
    rows.push(svg('g', attributes, draw(data, device), hostDrawing(device, hostY)));
    if (onPci.includes(device)) busYs.push(top + hostY + kPartHeight / 2);
    top += height;
  }
  const diagram =
      svg('svg', {'viewBox': `0 0 ${kDiagramWidth} ${top}`, 'aria-label': 'The machine'},
          enclosure([1, 1, 128, top - 6], 'Host', 'board'),
          onPci.length > 0 && pciBusDrawing(data, onPci, busYs), rows);
  linkParts(diagram, timeline);
  return section('board', 'Utilisation', html('div', {class: 'wide'}, diagram),
                 note('Each part shows the share of its own device\'s job for which it was busy. ',
                      devices.some(device => device.lanes.length > 0) &&
                          'A FIFO shows its mean level, in blocks, while its lane ran. ',
                      'Click a part to go to its track.'));
}
