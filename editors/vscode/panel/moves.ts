// The moves that a simulation can take from the current step.

import type { StepParams } from '../src/protocol';
import { button, byId, element, inputById, prose } from './dom';
import { run } from './host';

export class Moves {
  private readonly list = byId('moves');
  private readonly filter = inputById('move-filter');
  private at?: StepParams;

  constructor() {
    this.filter.addEventListener('input', () => this.draw());
  }

  setStep(at: StepParams): void {
    this.at = at;
    byId('moves-title').textContent = at.step === null ? 'Initial states' : 'Moves';
    this.draw();
  }

  private draw(): void {
    const { moves = null, moreMoves = false } = this.at ?? {};
    const words = this.filter.value.toLowerCase().split(/\s+/);
    const choices = (moves ?? []).flatMap(({ label, detail }, move) => {
      const text = `${label} ${detail}`.toLowerCase();
      if (!words.every((word) => text.includes(word))) return [];
      const parts = [element('span', 'label', ...prose(label)), element('span', 'detail', detail)];
      return [button('choice', () => run('choose', { move }), ...parts)];
    });
    const remarks = [
      moves?.length === 0 && 'No move is possible here.',
      moreMoves && 'There are more, which are not listed.',
    ];
    const shown = remarks.flatMap((remark) => (remark ? [element('p', 'empty', remark)] : []));
    this.list.replaceChildren(...choices, ...shown);
  }
}
