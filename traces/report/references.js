// Turns what the page names into links to the timeline. Whatever the timeline does not have stays
// plain text.
/* global formatInstant, labelOf, linkButton */
/* exported componentLink, itemLink, nodeLink, resourceLink, resourceTrack, stallLink */

// The tracks that show the work of each resource or limit of the summary, the best first. Any other
// resource has a track of its own.
const kResourceTracks = [
  [/^(node0\.pci|PCI bus)$/, /^node0\.pci burst/, /^node0\.board\.plx\.dma\d dma/],
  [/^(node0\.board\.plx|local bus)$/, /^node0\.board\.plx\.dma\d descriptor/],
  [/^(node0\.board\.fpga|design)$/, /^node0\.board\.fpga\.bank\d work/],
  [/^(node0\.pcie\.\w+|PCIe link)$/, /^node0\.gpu\.copy descriptor/],
  [/^(node0\.gpu\.compute|kernel)$/, /^node0\.gpu\.compute kernel/],
  [/^(network\.link0\.to_switch|network)$/, /^network\.interface0 message/],
  [/^network\.link0\.to_node$/, /^network\.interface[1-9]\d* message/],
  [/^(cores|FIFOs)$/, /^node0\.board\.fpga\.lane\d lane/],
  [/^banks$/, /^node0\.board\.bank\d handover/],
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

function resourceTrack(timeline, resource) {
  const [, ...patterns] = kResourceTracks.find(([pattern]) => pattern.test(resource)) ?? [];
  if (patterns.length === 0) return trackOf(timeline, resource);
  return patterns.map(pattern => timeline.tracks.all.find(track => pattern.test(track.name)))
      .find(Boolean);
}

function resourceLink(timeline, resource, text = resource) {
  return trackLink(timeline, resourceTrack(timeline, resource), text);
}

// Selects the lane's run, and marks the time in it.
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
