// Each device's result, side by side, and their phases on one scale.
/* global capitalised, componentsOf, formatBytes, formatPercent, formatRate, formatTime, html,
   itemLink, note, resourceLink, section, shareOf, swatch, table */
/* exported headlinesSection, timeOf */

function timeOf(device) {
  return device.end_ps - device.start_ps;
}

// The transaction with which a phase begins.
function startOfPhase({data, tracks}, device, {name}) {
  const kinds =
      [device.kind === 'user' ? 'dma' : 'descriptor', 'lane', 'work', 'kernel', 'message'];
  const parts = [...componentsOf(data, device), 'network'];
  return tracks.first(parts.flatMap(part => tracks.below(part, ...kinds)), device.start_ps,
                      device.end_ps, item => item.colour === name);
}

function repeatsNote(device) {
  const parts = Object.entries(device.repeated_bytes)
                    .filter(([, bytes]) => bytes > 0)
                    .map(([phase, bytes]) => `${formatBytes(bytes)} of ${phase}`);
  return parts.length > 0 &&
      note(`Repeated after a failure: ${
          parts.join(', ')}. Rates and ceilings count each byte once.`);
}

function phaseRow(timeline, device, phase) {
  const [limit] = phase.limits;
  return [
    [
      swatch(phase.name),
      itemLink(timeline, startOfPhase(timeline, device, phase), capitalised(phase.name))
    ],
    formatTime(phase.time_ps),
    formatPercent(shareOf(phase.time_ps, timeOf(device))),
    limit && resourceLink(timeline, device, limit.resource),
    limit && formatPercent(shareOf(limit.busy_ps, phase.time_ps)),
    limit && formatRate(limit.ceiling_mibps),
  ];
}

function headline(timeline, device) {
  const [limit] = device.limits;
  const figure = (name, value, remark) => html('div', {class: 'figure'}, html('span', {}, name),
                                               html('b', {}, value), html('span', {}, remark));
  const work = `${formatBytes(device.bytes)} in ${formatTime(timeOf(device))}`;
  const jobName = device.component === null ? 'fpga' : device.device;
  const job = timeline.tracks.below(`node0.host.${jobName}_job`)[0]?.items[0];
  const card = (...children) =>
      html('article', {'class': 'card', 'data-device': device.device},
           html('h3', {}, itemLink(timeline, job, device.title), ' ',
                html('small', {}, device.model, device.nodes > 1 && ` on ${device.nodes} nodes`)),
           children);
  if (device.bytes === 0 || !limit) return card(note(`${work}, so there is no rate to give.`));

  const busy = formatPercent(device.bottleneck_utilisation);
  const isBidirectional = ['PCIe link', 'network'].includes(limit.resource);
  const figures = [
    figure('Rate', formatRate(device.rate_mibps), work),
    figure('Bottleneck',
           resourceLink(timeline, device, limit.resource, capitalised(limit.resource)),
           `busy for ${busy} of the time${isBidirectional ? ', both ways' : ''}`),
    figure('Ceiling', formatRate(limit.ceiling_mibps), 'if it did only this work'),
  ];
  const heading = ['Phase', 'Time', 'Share', 'Bottleneck', 'Busy', 'Ceiling'];
  return card(
      html('div', {class: 'figures'}, figures),
      table('lrrlrr', heading, device.phases.map(phase => phaseRow(timeline, device, phase))),
      repeatsNote(device));
}

function phaseBars(devices) {
  const sumOf = device => device.phases.reduce((sum, phase) => sum + phase.time_ps, 0);
  const longest = Math.max(...devices.map(sumOf));
  const segment = ({name, time_ps: time}) => {
    const share = shareOf(time, longest);
    const title = `${capitalised(name)} ${formatTime(time)}`;
    const style = `width: ${100 * share}%; background: var(--${name})`;
    return html('span', {style, title}, share > 0.12 && title);
  };
  const bar = device => {
    const phases =
        html('div', {'class': 'phases', 'data-device': device.device}, device.phases.map(segment));
    const total = html('span', {class: 'r'}, formatTime(timeOf(device)));
    return [html('b', {}, device.title), phases, total];
  };
  const overlap = device => sumOf(device) > 1.001 * timeOf(device) &&
      note(`${device.title}: the phases overlap, so the bar is longer than the total time.`);
  return [html('div', {class: 'bars'}, devices.map(bar)), devices.map(overlap)];
}

function comparison(devices) {
  const nameOf = device => device.kind === 'card' ? 'FPGA' : device.title;
  const [best, ...others] = [...devices].sort((a, b) => b.rate_mibps - a.rate_mibps);
  const ratio = other =>
      `${(best.rate_mibps / other.rate_mibps).toFixed(2)} times the ${nameOf(other)}'s`;
  return others.length > 0 && `The ${nameOf(best)}'s rate is ${others.map(ratio).join(' and ')}. `;
}

function headlinesSection({cards, devices, io, nodes, state}, timeline) {
  if (devices.length === 0) {
    const text = nodes.length > 0 ? 'No device on node 0 did any DMA or processing.' :
                                    'The program did not access the BARs of any device.';
    return io.length === 0 && section('results', 'Results', note(text));
  }
  const working = devices.filter(device => device.rate_mibps > 0);
  // A user's device does other work than the rest, so its rate is not compared with theirs.
  const isCompared = ({kind}) => kind !== 'user' && !(cards && kind === 'card');
  const compared = [cards, ...working.filter(isCompared)].filter(each => each?.rate_mibps > 0);
  const units = 'Rates include transfers. A Mib is 1,048,576 bits, and all times are simulated.';
  const row = list => html('div', {class: 'columns'}, list.map(each => headline(timeline, each)));
  const sharing =
      'The cards share one PCI bus, so each card\'s bus time includes the others\' DMA.';
  return section(
      'results', 'Results', cards && [row([cards]), note(sharing)], row(devices),
      working.length > 0 &&
          [phaseBars(working), note(state === 'finished' && comparison(compared), units)]);
}
