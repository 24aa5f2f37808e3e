// Each device's result, side by side, and their phases on one scale.
/* global capitalised, formatBytes, formatPercent, formatRate, formatTime, html, itemLink, note,
   resourceLink, section, shareOf, swatch, table */
/* exported headlinesSection, timeOf, titleOf */

function titleOf(device) {
  return device.device.toUpperCase();
}

function timeOf(device) {
  return device.end_ps - device.start_ps;
}

// The transaction with which a phase begins.
function startOfPhase({tracks}, device, {name}) {
  const kinds = ['descriptor', 'lane', 'work', 'kernel', 'message'];
  const parts = [device.device === 'fpga' ? 'node0.board' : `node0.${device.device}`, 'network'];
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
    limit && resourceLink(timeline, limit.resource),
    limit && formatPercent(shareOf(limit.busy_ps, phase.time_ps)),
    limit && formatRate(limit.ceiling_mibps),
  ];
}

function headline(timeline, device) {
  const [limit] = device.limits;
  const figure = (name, value, remark) => html('div', {class: 'figure'}, html('span', {}, name),
                                               html('b', {}, value), html('span', {}, remark));
  const work = `${formatBytes(device.bytes)} in ${formatTime(timeOf(device))}`;
  const job = timeline.tracks.below(`node0.host.${device.device}_job`)[0]?.items[0];
  const card = (...children) =>
      html('article', {'class': 'card', 'data-device': device.device},
           html('h3', {}, itemLink(timeline, job, titleOf(device)), ' ',
                html('small', {}, device.model, device.nodes > 1 && ` on ${device.nodes} nodes`)),
           children);
  if (device.bytes === 0 || !limit) return card(note(`${work}, so there is no rate to give.`));

  const busy = formatPercent(device.bottleneck_utilisation);
  const hasTwoWays = ['PCIe link', 'network'].includes(limit.resource);
  const figures = [
    figure('Rate', formatRate(device.rate_mibps), work),
    figure('Bottleneck', resourceLink(timeline, limit.resource, capitalised(limit.resource)),
           `busy for ${busy} of the time${hasTwoWays ? ', both ways' : ''}`),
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
    return [html('b', {}, titleOf(device)), phases, total];
  };
  const overlap = device => sumOf(device) > 1.001 * timeOf(device) &&
      note(`The ${titleOf(device)}'s phases overlap, so its bar is longer than its time.`);
  return [html('div', {class: 'bars'}, devices.map(bar)), devices.map(overlap)];
}

function comparison(devices) {
  const [best, ...others] = [...devices].sort((a, b) => b.rate_mibps - a.rate_mibps);
  const ratio = other =>
      `${(best.rate_mibps / other.rate_mibps).toFixed(2)} times the ${titleOf(other)}'s`;
  return others.length > 0 && `The ${titleOf(best)}'s rate is ${others.map(ratio).join(' and ')}. `;
}

function headlinesSection({devices, state}, timeline) {
  if (devices.length === 0) {
    return section('results', 'Results', note('No device moved or processed any data.'));
  }
  const working = devices.filter(device => device.rate_mibps > 0);
  const units = 'Rates include transfers. A Mib is 1,048,576 bits, and all times are simulated.';
  return section(
      'results', 'Results',
      html('div', {class: 'columns'}, devices.map(device => headline(timeline, device))),
      working.length > 0 &&
          [phaseBars(working), note(state === 'finished' && comparison(working), units)]);
}
