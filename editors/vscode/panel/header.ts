// What is being shown, and the controls for stepping.

import type { Status, Walk } from '../src/protocol';
import { byId, inputById, prose } from './dom';
import { run } from './host';

const KEYS: Record<string, string> = {
  ArrowRight: 'next',
  ArrowDown: 'next',
  ArrowLeft: 'previous',
  ArrowUp: 'previous',
  Home: 'first',
  End: 'last',
};

export class Header {
  private readonly slider = inputById('slider');
  private file?: { status: Status; name: string };
  private walk: Walk | null = null;
  private step: number | null = null;

  constructor() {
    for (const control of document.querySelectorAll<HTMLElement>('[data-command]')) {
      control.addEventListener('click', () => run(control.dataset.command ?? ''));
    }
    byId('branch').addEventListener('click', () =>
      run('simulate', { step: this.step ?? undefined }),
    );
    this.slider.addEventListener('input', () => run('goto', { step: this.slider.valueAsNumber }));
    addEventListener('keydown', (event) => {
      const command = KEYS[event.key];
      const isPlain = !(event.altKey || event.ctrlKey || event.metaKey || event.shiftKey);
      if (!command || !isPlain || !this.walk || event.target instanceof HTMLInputElement) return;
      event.preventDefault();
      run(command);
    });
  }

  setStatus(status: Status, name: string): void {
    this.file = { status, name };
    if (!this.walk) this.draw();
  }

  setWalk(walk: Walk | null): void {
    this.walk = walk;
    this.draw();
  }

  setStep(step: number | null): void {
    this.step = step;
    const last = (this.walk?.steps.length ?? 0) - 1;
    const isSimulation = this.walk?.kind === 'simulation';
    byId('position').textContent = step === null ? 'no step' : `step ${step} of ${last}`;
    this.slider.max = String(Math.max(0, last));
    this.slider.value = String(step ?? 0);
    this.slider.disabled = last < 1;
    enable('first', last >= 0 && step !== 0);
    enable('previous', step !== null && (step > 0 || isSimulation));
    enable('next', isSimulation || (step ?? last) < last);
    enable('last', (step ?? -1) < last);
    enable('branch', step !== null && !this.walk?.stale);
  }

  private draw(): void {
    const { walk, file } = this;
    const notice = walk?.stale
      ? 'Stale: the file has changed in meaning since these steps were found.'
      : walk?.partial
        ? 'Some branches are left out.'
        : '';
    const summary = walk?.summary ?? file?.status.detail ?? '';
    document.body.dataset.kind = walk?.kind ?? file?.status.state;
    byId('kind').textContent = walk?.kind ?? file?.status.text ?? '';
    byId('title').textContent =
      (walk && walk.kind !== 'simulation' ? walk.title : file?.name) ?? '';
    byId('summary').replaceChildren(...prose(summary));
    byId('summary').hidden = !summary;
    byId('notice').textContent = notice;
    byId('notice').hidden = !notice;
    byId('start').hidden = walk !== null;
    byId('open').hidden = file?.status.state !== 'failed';
    byId('controls').hidden = walk === null;
    byId('another').hidden = !walk?.another;
    byId('branch').hidden = walk?.kind === 'simulation';
    enable('another', !walk?.stale);
  }
}

/** Not `disabled`, which would drop the focus and with it the arrow keys. */
function enable(id: string, isEnabled: boolean): void {
  byId(id).ariaDisabled = String(!isEnabled);
}
