// What the timeline and the plots share: the range of time in view, the selection, and the gestures
// that move them. Each track, plot and ruler is a strip: a label beside a canvas.
/* global forgetStyleValues, html, roundStep, styleValue */
/* exported View */

const kShortestViewPs = 10_000;
const kTickSpacingPx = 100;
const kFewestTicks = 5;
const kDragPx = 4;

class View {
  // `moved` is called after each step of a drag or of the wheel.
  constructor([from, to], moved) {
    this.bounds = [from, Math.max(to, from + kShortestViewPs)];
    [this.from, this.to] = this.bounds;
    this.moved = moved;
    this.selected = null;
    this.instant = null;  // a time that is marked across the strips
    this.painters = [];
    this.pending = false;
    this.resizes = new ResizeObserver(() => this.redraw());
    // Paint immediately: the browser runs no animation frame between the print layout and printing.
    for (const medium of ['print', '(prefers-color-scheme: dark)']) {
      matchMedia(medium).addEventListener('change', () => {
        forgetStyleValues();
        this.paint();
      });
    }
    addEventListener('resize', () => this.redraw());
  }

  get length() {
    return this.to - this.from;
  }

  // Shows as much of from..to as the bounds allow.
  show(from, to) {
    const [first, last] = this.bounds;
    const length = Math.min(Math.max(to - from, kShortestViewPs), last - first);
    this.from = Math.max(first, Math.min((from + to - length) / 2, last - length));
    this.to = this.from + length;
    this.redraw();
  }

  // Like show(), with a margin. A range of zero length gets a microsecond on each side.
  frame(from, to, margin = 0.25) {
    const extra = (to - from) * margin || 1e6;
    this.show(from - extra, to + extra);
  }

  // `anchor` is the horizontal position that stays fixed, from 0 (left) to 1 (right).
  zoom(factor, anchor = 0.5) {
    const length = Math.max(this.length / factor, kShortestViewPs);
    const from = this.from + anchor * (this.length - length);
    this.show(from, from + length);
  }

  pan(share) {
    this.show(this.from + share * this.length, this.to + share * this.length);
  }

  includes({start, end}) {
    return start <= this.to && end >= this.from;
  }

  centreOn(time) {
    this.show(time - this.length / 2, time + this.length / 2);
  }

  redraw() {
    if (!this.pending) requestAnimationFrame(() => this.paint());
    this.pending = true;
  }

  paint() {
    this.pending = false;
    // Measure every canvas before changing any, so that the browser does only one layout.
    const sizes = this.painters.map(({canvas}) => [canvas.clientWidth, canvas.clientHeight]);
    this.painters.forEach(({canvas, draw, marksInstant}, index) => {
      const [width, height] = sizes[index];
      if (width === 0) return;
      const pen = this.penOf(canvas, width, height);
      draw(pen);
      if (this.instant === null || !marksInstant) return;
      for (let y = 0; y < height; y += 6) pen.fill('ink', Math.floor(pen.x(this.instant)), y, 1, 2);
    });
  }

  // Clears the canvas, sizes it to the screen's resolution, and returns a pen: an object for
  // drawing on the canvas in CSS pixels.
  penOf(canvas, width, height) {
    const density = matchMedia('print').matches ? 3 : devicePixelRatio;
    canvas.width = Math.round(width * density);
    canvas.height = Math.round(height * density);
    const context = canvas.getContext('2d');
    context.scale(canvas.width / width, canvas.height / height);
    context.font = `11px ${styleValue('font')}`;
    context.textBaseline = 'middle';
    const step = roundStep(this.length / Math.max(kFewestTicks, width / kTickSpacingPx));
    const ticks = [];
    for (let time = Math.ceil(this.from / step) * step; time <= this.to; time += step) {
      ticks.push(time);
    }
    const x = time => (time - this.from) / this.length * width;
    const fill = (colour, ...box) => {
      context.fillStyle = styleValue(colour);
      context.fillRect(...box);
    };
    if (this.selected) {
      const left = Math.max(-1, x(this.selected.start));
      fill('selection', left, 0, Math.max(1, Math.min(width, x(this.selected.end)) - left), height);
    }
    for (const time of ticks) fill('grid', Math.round(x(time)), 0, 1, height);
    return {context, width, height, step, ticks, x, fill};
  }

  // `draw` gets a pen. `click` and `hover` get a point: {time, y, psPerPixel, canvas}, or null.
  strip({label, height, draw, click, hover, attributes, marksInstant = true}) {
    const canvas = html('canvas', {style: `height: ${height}px`});
    this.painters.push({canvas, draw, marksInstant});
    this.resizes.observe(canvas);
    this.listen(canvas, click, hover);
    return html('div', {class: 'strip', ...attributes}, html('div', {class: 'label'}, label),
                canvas);
  }

  listen(canvas, click, hover) {
    const pointOf = event => {
      const {left, top, width} = canvas.getBoundingClientRect();
      const psPerPixel = this.length / width;
      const time = this.from + (event.clientX - left) * psPerPixel;
      return {time, y: event.clientY - top, psPerPixel, canvas};
    };
    let press = null;
    canvas.addEventListener('pointerdown', event => {
      if (event.button !== 0) return;
      press = {x: event.clientX, dragged: false};
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener('pointermove', event => {
      if (!press) return hover?.(pointOf(event));
      if (!press.dragged && Math.abs(event.clientX - press.x) < kDragPx) return;
      this.pan((press.x - event.clientX) / canvas.clientWidth);
      press = {x: event.clientX, dragged: true};
      this.moved();
    });
    canvas.addEventListener('pointerup', event => {
      if (press && !press.dragged) click?.(pointOf(event));
    });
    canvas.addEventListener('lostpointercapture', () => press = null);
    canvas.addEventListener('pointerleave', () => hover?.(null));
    // The wheel alone is left to scroll the page. A pinch arrives as the wheel with Ctrl.
    canvas.addEventListener('wheel', event => {
      const pixels = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 40;
      if (event.ctrlKey || event.metaKey) {
        const anchor = (pointOf(event).time - this.from) / this.length;
        this.zoom(2 ** (-event.deltaY * pixels / 120), anchor);
      } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
        this.pan((event.deltaX || event.deltaY) * pixels / canvas.clientWidth);
      } else {
        return;
      }
      event.preventDefault();
      this.moved();
    }, {passive: false});
  }

  // The time axis. `drawn` is called after each redraw.
  ruler(drawn) {
    const draw = ({context, width, height, step, ticks, x}) => {
      const [unit, name] = step >= 1e12 ? [1e12, 's'] : step >= 1e8 ? [1e9, 'ms'] : [1e6, 'us'];
      const decimals = Math.max(0, Math.ceil(Math.log10(unit / step) - 1e-9));
      context.fillStyle = styleValue('muted');
      let written = 0;
      for (const time of ticks) {
        const text = `${(time / unit).toFixed(decimals)} ${name}`;
        const left = x(time) + 4;
        const right = left + context.measureText(text).width;
        if (left < written || right > width) continue;
        context.fillText(text, left, height / 2);
        written = right + 6;
      }
      drawn?.();
    };
    const attributes = {class: 'strip ruler'};
    return this.strip({label: 'Simulated time', height: 22, draw, attributes});
  }
}
