// A formula that is evaluated again at each step.

import type { Outcome } from '../src/protocol';
import { byId, inputById, prose } from './dom';
import { asker } from './host';

export class Watch {
  private readonly input = inputById('formula');
  private readonly output = byId('value');
  private readonly ask = asker<{ value: boolean }>('evaluate', (outcome) => this.show(outcome));

  constructor() {
    this.input.addEventListener('change', () => this.refresh());
    this.input.addEventListener('input', () => this.clear());
  }

  refresh(): void {
    this.clear();
    const formula = this.input.value.trim();
    if (formula) this.ask({ formula });
  }

  private clear(): void {
    this.ask(null);
    this.output.replaceChildren();
  }

  private show(outcome: Outcome<{ value: boolean }>): void {
    const text = 'error' in outcome ? outcome.error : String(outcome.value.value);
    this.output.className = 'error' in outcome ? 'error' : text;
    this.output.replaceChildren(...prose(text));
  }
}
