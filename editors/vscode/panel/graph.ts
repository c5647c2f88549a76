// The server's picture of the walk or of all states, in the colours of the theme.

import type { Outcome, Status, Subject, Walk } from '../src/protocol';
import { byId, element, prose, toggle } from './dom';
import { asker, post, run } from './host';

const ZOOM_STEP = 1.25;
/** A walk opens no smaller than this, which is still readable. All states open as an overview. */
const OPENING_ZOOM = 0.8;

export class Graph {
  private readonly frame = byId('graph');
  private readonly ask = asker<string>('draw', (outcome) => this.show(outcome));
  private picture?: SVGSVGElement;
  private status?: Status;
  private walk: Walk | null = null;
  private step: number | null = null;
  private prefersStates = false;
  /** Names what is drawn, so that nothing is asked for twice. */
  private drawn = '';
  private zoom = 1;

  constructor() {
    toggle('all-states', (isOn) => {
      this.prefersStates = isOn;
      this.refresh();
    });
    byId('zoom-in').addEventListener('click', () => this.setZoom(this.zoom * ZOOM_STEP));
    byId('zoom-out').addEventListener('click', () => this.setZoom(this.zoom / ZOOM_STEP));
    byId('zoom-fit').addEventListener('click', () => this.setZoom(Math.min(...this.fits())));
    byId('save').addEventListener('click', () => post({ type: 'save', subject: this.subject }));
    this.frame.addEventListener('click', ({ target }) => {
      const step = (target as Element).closest<SVGElement>('[data-step]')?.dataset.step;
      if (step !== undefined) run('goto', { step: Number(step) });
    });
    this.frame.addEventListener('pointermove', ({ buttons, movementX, movementY }) => {
      if (buttons === 1) this.frame.scrollBy(-movementX, -movementY);
    });
    this.frame.addEventListener('wheel', (event) => {
      if (!event.ctrlKey) return;
      event.preventDefault();
      this.setZoom(this.zoom * ZOOM_STEP ** -Math.sign(event.deltaY));
    });
    // A folded pane asks for no picture until it is opened.
    new ResizeObserver(() => this.refresh()).observe(this.frame);
  }

  setStatus(status: Status): void {
    this.status = status;
    this.refresh();
  }

  setWalk(walk: Walk | null): void {
    this.walk = walk;
    byId('all-states').hidden = !walk;
    this.refresh();
  }

  setStep(step: number | null): void {
    this.step = step;
    this.frame.querySelector('.current')?.classList.remove('current');
    const node = this.frame.querySelector(`[data-step="${String(step)}"]`);
    node?.classList.add('current');
    node?.scrollIntoView({ block: 'center', inline: 'center' });
  }

  private get subject(): Subject {
    return this.walk && !this.prefersStates ? 'walk' : 'states';
  }

  private refresh(): void {
    if (!this.status || this.frame.clientHeight === 0) return;
    const { subject } = this;
    const { uri, version, states } = this.status;
    const key = [
      uri,
      subject,
      ...(subject === 'walk' ? [this.walk?.id] : [version, states]),
    ].join();
    if (key === this.drawn) return;
    this.drawn = key;
    if (subject === 'states' && states === null) {
      this.ask(null);
      this.show({ error: 'The states are drawn once the file is verified.' });
    } else {
      this.ask({ subject });
    }
  }

  private show(outcome: Outcome<string>): void {
    if ('error' in outcome) {
      this.picture = undefined;
      this.frame.replaceChildren(element('p', 'empty', ...prose(outcome.error)));
      return;
    }
    // The picture's own style follows the system, not the theme, and the page's policy forbids it.
    const source = outcome.value.replace(/<style>[^<]*<\/style>/, '');
    const parsed = new DOMParser().parseFromString(source, 'image/svg+xml');
    this.picture = parsed.documentElement as Element as SVGSVGElement;
    this.frame.replaceChildren(this.picture);
    this.dropCaption(this.picture);
    const least = this.subject === 'walk' ? OPENING_ZOOM : 0;
    this.setZoom(Math.min(1, Math.max(least, Math.min(...this.fits()))));
    this.frame.scrollLeft = (this.frame.scrollWidth - this.frame.clientWidth) / 2;
    this.setStep(this.step);
  }

  /** The page's heading already says what the caption says. */
  private dropCaption(picture: SVGSVGElement): void {
    for (const part of picture.querySelectorAll(':scope > :is(title, rect, text)')) part.remove();
    const { x, y, width, height } = picture.getBBox();
    picture.setAttribute('viewBox', [x - 12, y - 12, width + 24, height + 24].join(' '));
  }

  /** The zooms at which the width and the height just fit. */
  private fits(): number[] {
    const { width = 1, height = 1 } = this.picture?.viewBox.baseVal ?? {};
    return [(this.frame.clientWidth - 1) / width, (this.frame.clientHeight - 1) / height];
  }

  private setZoom(zoom: number): void {
    if (!this.picture) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.frame;
    const before = this.zoom;
    this.zoom = Math.min(4, Math.max(0.02, zoom));
    const { width, height } = this.picture.viewBox.baseVal;
    this.picture.setAttribute('width', String(width * this.zoom));
    this.picture.setAttribute('height', String(height * this.zoom));
    const keepMiddle = (start: number, size: number): number =>
      ((start + size / 2) * this.zoom) / before - size / 2;
    this.frame.scrollTo(keepMiddle(scrollLeft, clientWidth), keepMiddle(scrollTop, clientHeight));
  }
}
