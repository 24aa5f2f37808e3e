// Counters over time, under the timeline and on its axis. A counter has a sum for each step, so a
// plot shows means: over a step, or over a pixel where that is longer.
/* global formatTime, html, kLanes, note, roundStep, settingOf, styleValue, swatch */
/* exported plotsBlock */

const kPlotHeight = 104;
const kPlotMargin = 8;
const kMegabytesPerSecond = 1e6;  // MB/s in one byte per picosecond

// Returns a counter's mean increase per picosecond, over the steps that overlap from..to.
function rateIn({start_ps: start, step_ps: step, sums}, from, to) {
  const first = Math.floor((from - start) / step);
  const end = Math.max(first + 1, Math.ceil((to - start) / step));
  let sum = 0;
  for (let index = Math.max(0, first); index < Math.min(end, sums.length); ++index) {
    sum += sums[index];
  }
  return sum / ((end - first) * step);
}

// Builds one series of a plot: the mean of the counter `name` over `components`, with `suffix`
// appended to each component's path. A counter that stayed at zero is not in the data.
function seriesOf(data, components, [title, colour, name, suffix = ''], scale) {
  const names = components.map(component => component + suffix);
  const counters =
      data.counters.filter(each => each.name === name && names.includes(each.component));
  const valueIn = (from, to) =>
      counters.reduce((sum, each) => sum + rateIn(each, from, to), 0) * scale / components.length;
  const peaks = counters.map(each => Math.max(...each.sums) / each.step_ps * scale);
  return {title, colour, valueIn, peak: Math.max(0, ...peaks)};
}

// Lists every lane (one copy of the datapath) of every card. Lane N uses SRAM bank N.
function lanesOf(data) {
  const cards = data.devices.filter(({kind}) => kind === 'card');
  return cards.flatMap(
      ({component, title}, card) => kLanes.map(
          lane => ({
            id: card * kLanes.length + lane,
            title: cards.length > 1 ? `${title.toLowerCase()}, lane ${lane}` : `lane ${lane}`,
            card: component,
            core: `${component}.fpga.lane${lane}`,
            bank: `${component}.bank${lane}`,
          })));
}

// Plots of banks, FIFOs and cores show the mean over `lanes`.
function plotsOf(data, lanes) {
  const plot = (title, unit, scale, components, series, options) => ({
    title,
    unit,
    series: series.map(each => seriesOf(data, components, each, scale)),
    ...options,
  });
  const used = (...kinds) => data.summary.io.some(({kind}) => kinds.includes(kind));
  const directions =
      [['To the device', 'upload', 'to_device'], ['To the host', 'download', 'to_host']];
  const hasPeerTraffic = data.counters.some(({name}) => name === 'between_devices');
  const peers = hasPeerTraffic ? [['Between devices', 'scatter', 'between_devices']] : [];
  const cores = lanes.map(lane => lane.core);
  const shares = {top: 100, stacked: true};
  return [
    plot('Node 0\'s link', 'MB/s', kMegabytesPerSecond, ['network.link0'],
         [['To the switch', 'scatter', 'to_switch'], ['From the switch', 'gather', 'to_node']]),
    // Enumeration alone puts a few bytes on the link of a device that then does nothing.
    (used('card', 'user') || data.summary.devices.length === 0) &&
        plot('PCI bandwidth', 'MB/s', kMegabytesPerSecond, ['node0.pci'],
             [...directions, ...peers]),
    used('gpu') && plot('PCIe bandwidth', 'MB/s', kMegabytesPerSecond, ['node0.pcie'], directions),
    plot('Bank use', '%', 100, lanes.map(lane => lane.bank),
         [['FPGA', 'processing', 'fpga_busy'], ['Host', 'driver', 'host_busy']], shares),
    plot('FIFO level', 'blocks', 1, cores,
         [
           ['To the core', 'upload', 'level', '.to_core'],
           ['From the core', 'download', 'level', '.from_core']
         ],
         {top: Number(settingOf(data, 'fpga.fifo_depth'))}),
    plot('Core time', '%', 100, cores,
         [
           ['Busy', 'processing', 'core_busy'], ['Starved', 'starved', 'starved'],
           ['Blocked', 'blocked', 'blocked']
         ],
         shares),
  ].filter(Boolean);
}

function topOf({top, series}) {
  const peak = Math.max(...series.map(each => each.peak));
  const step = roundStep(peak / 10);
  return top || 2 * step * Math.ceil(peak / step / 2);
}

function drawPlot({context, width, height, fill}, view, plot, top) {
  const y = value => height - kPlotMargin - Math.min(1, value / top) * (height - 2 * kPlotMargin);
  for (const value of [0, top / 2, top]) fill(value ? 'grid' : 'rule', 0, y(value), width, 1);
  const perPixel = view.length / width;
  let floor = new Array(width).fill(0);
  for (const {colour, valueIn} of plot.series.filter(each => each.peak > 0)) {
    const values = floor.map((below, pixel) => {
      const from = view.from + pixel * perPixel;
      return below + valueIn(from, from + perPixel);
    });
    const outline = new Path2D();
    values.forEach((value, pixel) => {
      outline.lineTo(pixel, y(value));
      outline.lineTo(pixel + 1, y(value));
    });
    const area = new Path2D(outline);
    for (let pixel = floor.length - 1; pixel >= 0; --pixel) {
      area.lineTo(pixel + 1, y(floor[pixel]));
      area.lineTo(pixel, y(floor[pixel]));
    }
    context.fillStyle = context.strokeStyle = styleValue(colour);
    context.globalAlpha = plot.stacked ? 1 : 0.2;
    context.fill(area);
    context.globalAlpha = 1;
    context.lineWidth = 1.5;
    if (plot.stacked) {
      floor = values;
    } else {
      context.stroke(outline);
    }
  }
}

// `current` returns the plot for the lanes that are currently selected.
function plotStrip(view, current) {
  const {title, unit, series} = current();
  const top = topOf(current());
  const readings = series.map(() => html('output'));
  const legend = series.map(
      (each, index) => html('div', {}, swatch(each.colour), each.title, ' ', readings[index]));
  const axis = [top, top / 2, 0].map(value => html('span', {}, Number(value.toPrecision(4))));
  return view.strip({
    attributes: {'class': 'strip plot', 'data-plot': title},
    label: [
      html('div', {}, html('b', {}, title), html('div', {class: 'unit'}, unit), legend),
      html('div', {class: 'axis'}, axis),
    ],
    height: kPlotHeight,
    draw: pen => drawPlot(pen, view, current(), top),
    hover: point => current().series.forEach(({valueIn}, index) => {
      const value = point && valueIn(point.time, point.time + point.psPerPixel);
      readings[index].value = value?.toFixed(top < 100 ? 2 : 1) ?? '';
    }),
  });
}

function plotsBlock(data, view) {
  const counted = component => data.counters.some(each => each.component === component);
  const lanes = lanesOf(data);
  const ran = lanes.filter(lane => counted(lane.core));
  const onUsedCard = ({card}) => lanes.some(lane => lane.card === card && counted(lane.bank));
  const all = ran.length > 0 ? ran : lanes.filter(onUsedCard);
  let plots = plotsOf(data, all);
  const worthDrawing = plot => plot.series.some(each => each.peak > 0);
  const titled = title => plots.find(plot => plot.title === title);
  const strips = plots.filter(worthDrawing).map(({title}) => plotStrip(view, () => titled(title)));
  const heading = html('h2', {}, 'Bandwidth and utilisation');
  if (strips.length === 0) {
    return html('div', {id: 'plots'}, heading, note('No bus or device was active in this time.'));
  }
  const change = ({target}) => {
    plots = plotsOf(data, target.value ? lanes.filter(({id}) => id === Number(target.value)) : all);
    view.redraw();
  };
  const chooser = ran.length > 1 &&
      html('label', {}, 'Banks, FIFOs and cores: ',
           html('select', {change}, html('option', {value: ''}, 'mean of the lanes'),
                ran.map(lane => html('option', {value: lane.id}, lane.title))));
  const steps = note(
      `Values are means over steps of ${formatTime(data.counters[0].step_ps)}, so anything `,
      'shorter is spread out. For finer steps, record with a lower trace.interval and report on ',
      'less time. Point at a plot to read it.');
  return html('div', {id: 'plots'}, html('div', {class: 'toolbar'}, heading, chooser), steps,
              strips, view.ruler());
}
