// The timeline: a strip for each track, the controls, and the selection.
/* global Tracks, View, button, formatCount, formatInstant, formatTime, html, itemDetails,
   itemsWithin, labelOf, note, plotsBlock, section, styleValue, timelineHelp */
/* exported Timeline */

const kLevelPx = 18;
const kThinLevelPx = 8;
const kReachPx = 4;  // how near a click must be, since an instant is a pixel wide

// A deep track has thin levels with no text, so that it does not push the others apart.
function levelHeightOf(track) {
  return track.levels.length > 2 ? kThinLevelPx : kLevelPx;
}

function drawLevel({context, width, x, fill}, items, top, height) {
  let painted = -Infinity;
  for (const item of items) {
    const exact = x(item.end) - x(item.start);
    const left = Math.max(0, Math.min(Math.floor(x(item.start)), width - 1));
    // A wide bar stops a pixel short, to stand apart from the next. Narrow ones run together.
    const end = exact > 5 ? Math.floor(x(item.end)) - 1 : Math.ceil(x(item.end));
    const length = Math.max(1, Math.min(width, end) - left);
    // Thousands may fall on one pixel, and the first speaks for them all.
    if (exact < 1 && left + length <= painted) continue;
    painted = left + length;
    if (item.colour === 'alert') {
      fill('alert', left - 2, top, 5, height);
      continue;
    }
    // Groups and unfinished transactions are pale: neither is known to fill its bar.
    context.globalAlpha = exact > 2 && (item.count || item.unfinished) ? 0.55 : 1;
    fill(item.colour === 'driver' && exact < 2 ? 'instant' : item.colour, left, top, length,
         height);
    context.globalAlpha = 1;
    if (length < 24 || height < 12) continue;
    const label = labelOf(item);
    if (context.measureText(label).width > length - 8) continue;
    context.fillStyle = styleValue('ink');
    context.fillText(label, left + 4, top + height / 2 + 0.5);
  }
}

// The items within reach of a point, the nearest first.
function itemsAt(track, {time, y, psPerPixel}) {
  const reach = kReachPx * psPerPixel;
  const level = Math.floor(y / levelHeightOf(track));
  const distance = item =>
      Math.max(0, item.start - time, time - item.end) + (item.level === level ? 0 : 2 * reach);
  return track.levels.flatMap(each => itemsWithin(each, time - reach, time + reach))
      .sort((a, b) => distance(a) - distance(b));
}

class Timeline {
  constructor(data) {
    this.data = data;
    this.tracks = new Tracks(data);
    this.view = new View(data.window_ps);
    this.strips = new Map();
    this.causes = [];
    this.details = html('aside', {'id': 'details', 'aria-live': 'polite'});
    this.select(null);
  }

  // `nearby` are the other items that the click might have meant.
  select(item, nearby = []) {
    this.view.selected = item;
    this.causes = item ? this.tracks.causesOf(item) : [];
    this.details.replaceChildren(item ? itemDetails(this, item, nearby) : timelineHelp(this.data));
    this.details.classList.toggle('chosen', item !== null);
    this.details.scrollTop = 0;
    this.view.redraw();
  }

  // Selects an item, and brings it into sight if it is not.
  goTo(item) {
    this.select(item);
    if (item.end < this.view.from || item.start > this.view.to) {
      this.view.frame(item.start, item.end);
    }
    const strip = this.strips.get(item.track);
    strip.closest('details').open = true;
    strip.scrollIntoView({block: 'nearest'});
    // The button that led here may have gone, and the keys should still work.
    strip.closest('[tabindex]').focus({preventScroll: true});
  }

  // Moves the selection along its track. With none, it starts at the first item in view.
  step(direction) {
    const {selected, from, to} = this.view;
    const inView = track => track.levels.flatMap(level => itemsWithin(level, from, to));
    const items = selected?.track.levels.flat().sort((a, b) => a.start - b.start) ??
        this.tracks.areas().flatMap(([, tracks]) => tracks.flatMap(inView));
    const next = items[selected ? items.indexOf(selected) + direction : 0];
    if (next) this.goTo(next);
  }

  // Moves the selection to the item nearest in time on the track above or below.
  cross(direction) {
    const {selected} = this.view;
    if (!selected) return this.step(direction);
    const tracks = [...this.strips.keys()];
    const distance = item => Math.abs(item.start - selected.start);
    const items = tracks[tracks.indexOf(selected.track) + direction]?.levels.flat();
    if (items) this.goTo(items.reduce((a, b) => distance(b) < distance(a) ? b : a));
  }

  drawTrack(track, pen) {
    const {from, to, selected} = this.view;
    const pitch = levelHeightOf(track);
    track.levels.forEach((level, index) => {
      drawLevel(pen, itemsWithin(level, from, to), index * pitch + 1, pitch - 2);
    });
    for (const item of [...this.causes, selected]) {
      if (item?.track !== track || item.end < from || item.start > to) continue;
      // The outline stands clear of a sliver, which it would otherwise hide.
      const clearance = pen.x(item.end) - pen.x(item.start) < 5 ? 4 : 1;
      const left = Math.max(-4, pen.x(item.start) - clearance);
      const right = Math.min(pen.width + 4, pen.x(item.end) + clearance);
      pen.context.strokeStyle = styleValue('ink');
      pen.context.lineWidth = item === selected ? 2 : 1;
      pen.context.setLineDash(item === selected ? [] : [3, 2]);
      pen.context.strokeRect(left, item.level * pitch + 1, right - left, pitch - 2);
    }
  }

  trackStrip(track) {
    const name = `${track.component} ${track.kind}`;
    const title = `${name}: ${formatCount(track.total, 'transaction')}`;
    const strip = this.view.strip({
      attributes: {'data-track': name},
      label: html('span', {title}, track.title, track.groups && html('small', {}, ' grouped')),
      height: levelHeightOf(track) * track.levels.length,
      draw: pen => this.drawTrack(track, pen),
      click: point => {
        const [item = null, ...nearby] = itemsAt(track, point);
        this.select(item, nearby);
      },
      hover: point => {
        if (!point) return;
        const [item] = itemsAt(track, point);
        point.canvas.style.cursor = item ? 'pointer' : '';
        point.canvas.title = item ? `${labelOf(item)}, ${formatTime(item.end - item.start)}` : '';
      },
    });
    this.strips.set(track, strip);
    return strip;
  }

  // Configuring the FPGA takes far longer than a small job, so the view opens on the jobs. A user's
  // own program has none, and opens on what follows the configuration.
  showJobs() {
    const all = kind =>
        this.tracks.all.filter(track => track.kind === kind).flatMap(track => track.levels.flat());
    const [first, last] = this.view.bounds;
    const jobs = all('job');
    const from = Math.max(first, Math.min(...jobs.map(job => job.start)));
    const to = Math.min(last, Math.max(...jobs.map(job => job.end)));
    if (from < to) return this.view.frame(from, to, 0.01);
    const configured = all('configuration')[0]?.end;
    this.view.show(configured < last ? configured : first, last);
  }

  zoomToSelection() {
    const {selected} = this.view;
    if (selected) this.view.frame(selected.start, selected.end);
  }

  // [label, what it does, its keys, action]. Those with a label have a button.
  actions() {
    const {view} = this;
    return [
      ['+', 'Zoom in', ['+', '='], () => view.zoom(2)],
      ['−', 'Zoom out', ['-'], () => view.zoom(0.5)],
      ['←', 'Earlier', ['ArrowLeft'], () => view.pan(-0.2)],
      ['→', 'Later', ['ArrowRight'], () => view.pan(0.2)],
      ['Jobs', 'Show the jobs', ['1'], () => this.showJobs()],
      ['All', 'Show everything', ['0'], () => view.show(...view.bounds)],
      [null, 'Next on the track', ['n'], () => this.step(1)],
      [null, 'Previous on the track', ['p'], () => this.step(-1)],
      [null, 'The track below', ['j'], () => this.cross(1)],
      [null, 'The track above', ['k'], () => this.cross(-1)],
      [null, 'Zoom to the selection', ['z'], () => this.zoomToSelection()],
      [null, 'Select nothing', ['Escape'], () => this.select(null)],
    ];
  }

  controls() {
    const {view} = this;
    const range = html('span', {id: 'range'});
    const buttons = this.actions().map(([label, title, , action]) => label &&
                                           button(label, action, {title, 'aria-label': title}));
    const ruler = view.ruler(() => {
      range.textContent =
          `${formatInstant(view.from)} to ${formatInstant(view.to)} (${formatTime(view.length)})`;
    });
    return html('div', {class: 'controls'}, html('div', {class: 'toolbar'}, buttons, range), ruler);
  }

  section() {
    const [from, to] = this.data.window_ps;
    const narrowed = (from > 0 || to < this.data.summary.end_ps) &&
        note(`The timeline and the plots cover ${formatInstant(from)} to ${formatInstant(to)}. `,
             'The rest of the page covers the whole run.');
    if (this.tracks.all.length === 0) {
      return section('timeline', 'Timeline', narrowed, note('Nothing was recorded in this time.'));
    }
    const keydown = event => {
      if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches('select')) return;
      const action = this.actions().find(([, , keys]) => keys.includes(event.key))?.at(-1);
      if (!action) return;
      event.preventDefault();
      action();
    };
    const area = ([name, tracks]) =>
        html('details', {open: tracks[0].node === 0 && ''}, html('summary', {}, name),
             tracks.map(track => this.trackStrip(track)));
    const dblclick = event => event.target.matches('canvas') && this.zoomToSelection();
    const strips = html('div', {class: 'strips'}, this.controls(),
                        html('div', {dblclick}, this.tracks.areas().map(area)),
                        plotsBlock(this.data, this.view));
    this.showJobs();
    return section('timeline', 'Timeline', narrowed,
                   html('div', {class: 'explorer', tabindex: 0, keydown}, strips, this.details));
  }
}
