// Makes links to the timeline. A name whose target is not in the timeline stays plain text.
/* global formatInstant, labelOf, linkButton */
/* exported componentLink, componentsOf, itemLink, nodeLink, resourceLink, resourceTrack, stallLink
 */

// The tracks that show the work of each resource or limit of the summary, the best first. Any other
// resource has a track of its own. In these patterns, @ stands for the device's component.
const kResourceTracks = [
  [/^(node0\.pci|PCI bus)$/, /^node0\.pci burst/, /^@(\.plx)?\.dma\d? dma/],
  [/^(@\.plx|local bus)$/, /^@\.plx\.dma\d descriptor/],
  [/^(@\.fpga|design)$/, /^@\.fpga\.bank\d work/],
  [/^(node0\.pcie\.\w+|PCIe link)$/, /^@\.copy descriptor/],
  [/^(@\.compute|kernel)$/, /^@\.compute kernel/],
  [/^(network\.link0\.to_switch|network)$/, /^network\.interface0 message/],
  [/^network\.link0\.to_node$/, /^network\.interface[1-9]\d* message/],
  [/^(cores|FIFOs)$/, /^@\.fpga\.lane\d lane/],
  [/^banks$/, /^@\.bank\d handover/],
  [/^device$/, /^@ interrupt/],
  [/^CPU$/, /^node0\.host\.cpu_job /],
  [/^driver$/, /^node0\.host\.\w+ call/],
];
// A stall lasts a few cycles, so it is shown with this much time on each side.
const kAroundAStallPs = 2e6;

function itemLink(timeline, item, text = labelOf(item)) {
  return item ? linkButton(text, () => timeline.goTo(item)) : text;
}

function trackLink(timeline, track, text) {
  return track ? linkButton(text, () => timeline.goToTrack(track)) : text;
}

// The component's own track, or else the first below it.
function trackOf({tracks}, component) {
  const own = tracks.all.filter(track => track.component === component);
  return own.find(track => track.kind !== 'register') ?? own[0] ?? tracks.below(component)[0];
}

function componentLink(timeline, component, text = component) {
  return trackLink(timeline, trackOf(timeline, component), text);
}

function nodeLink(timeline, node, text = `Node ${node}`) {
  return trackLink(timeline, timeline.tracks.below(`node${node}`)[0], text);
}

// The summary of all cards together has no component of its own.
function componentsOf(data, device) {
  if (device.component !== null) return [device.component];
  return data.devices.filter(({kind}) => kind === 'card').map(card => card.component);
}

function resourceTrack(timeline, device, resource) {
  const components = componentsOf(timeline.data, device);
  const relative = name =>
      name.replace(/^\w+\.\w+/, component => components.includes(component) ? '@' : component);
  const [, ...patterns] = kResourceTracks.find(([each]) => each.test(relative(resource))) ?? [];
  if (patterns.length === 0) return trackOf(timeline, resource);
  const trackFor = pattern => timeline.tracks.all.find(({name}) => pattern.test(relative(name)));
  return patterns.map(trackFor).find(Boolean);
}

function resourceLink(timeline, device, resource, text = resource) {
  return trackLink(timeline, resourceTrack(timeline, device, resource), text);
}

// Returns a link that selects the lane's run and marks the time of the stall in it.
function stallLink(timeline, lane, time) {
  const {tracks, view} = timeline;
  const run = tracks.first(tracks.below(lane, 'lane'), time, time);
  const text = formatInstant(time);
  if (!run || time < view.bounds[0] || time > view.bounds[1]) return text;
  return linkButton(text, () => {
    view.show(time - kAroundAStallPs, time + kAroundAStallPs);
    timeline.goTo(run, time);
  });
}
