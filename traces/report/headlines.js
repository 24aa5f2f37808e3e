// Each device's result, side by side, and their phases on one scale.
/* global capitalised, formatBytes, formatPercent, formatRate, formatTime, html, note, section,
   shareOf, swatch, table */
/* exported headlinesSection, timeOf, titleOf */

function titleOf(device) {
  return device.device.toUpperCase();
}

function timeOf(device) {
  return device.end_ps - device.start_ps;
}

function phaseRow(device, phase) {
  const [limit] = phase.limits;
  return [
    [swatch(phase.name), capitalised(phase.name)],
    formatTime(phase.time_ps),
    formatPercent(shareOf(phase.time_ps, timeOf(device))),
    limit?.resource,
    limit && formatPercent(shareOf(limit.busy_ps, phase.time_ps)),
    limit && formatRate(limit.ceiling_mibps),
  ];
}

function headline(device) {
  const [limit] = device.limits;
  const figure = (name, value, remark) => html('div', {class: 'figure'}, html('span', {}, name),
                                               html('b', {}, value), html('span', {}, remark));
  const work = `${formatBytes(device.bytes)} in ${formatTime(timeOf(device))}`;
  const card = (...children) =>
      html('article', {'class': 'card', 'data-device': device.device},
           html('h3', {}, titleOf(device), ' ',
                html('small', {}, device.model, device.nodes > 1 && ` on ${device.nodes} nodes`)),
           children);
  if (device.bytes === 0 || !limit) return card(note(`${work}, so there is no rate to give.`));

  const busy = formatPercent(shareOf(limit.busy_ps, timeOf(device)));
  const figures = [
    figure('Rate', formatRate(device.rate_mibps), work),
    figure('Bottleneck', capitalised(limit.resource), `busy for ${busy} of the time`),
    figure('Ceiling', formatRate(limit.ceiling_mibps), 'if it were never idle'),
  ];
  const heading = ['Phase', 'Time', 'Share', 'Bottleneck', 'Busy', 'Ceiling'];
  return card(html('div', {class: 'figures'}, figures),
              table('lrrlrr', heading, device.phases.map(phase => phaseRow(device, phase))));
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

function headlinesSection({devices, state}) {
  if (devices.length === 0) {
    return section('results', 'Results', note('No device moved or processed any data.'));
  }
  const working = devices.filter(device => device.rate_mibps > 0);
  const units = 'Rates include transfers. A Mib is 1,048,576 bits, and all times are simulated.';
  return section(
      'results', 'Results', html('div', {class: 'columns'}, devices.map(headline)),
      working.length > 0 &&
          [phaseBars(working), note(state === 'finished' && comparison(working), units)]);
}
