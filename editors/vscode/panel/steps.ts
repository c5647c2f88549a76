// The step table: a row for each step, and a lane for each agent.

import type { Step, Walk } from '../src/protocol';
import { button, byId, element, prose, toggle } from './dom';
import { post, run } from './host';
import { type Value, Values } from './values';

/** Only this many steps are drawn at once, so a long walk opens as fast as a short one. */
const PAGE = 100;

export class StepTable {
  private readonly table = byId('steps');
  private readonly rows = new Map<number, HTMLElement>();
  /** The owners that the user picked; none means all. */
  private readonly picked = new Set<string>();
  private shown?: { walk: Walk; values: Values };
  private showsUnchanged = false;
  private current: number | null = null;
  private first = 0;

  constructor() {
    toggle('unchanged', (isOn) => {
      this.showsUnchanged = isOn;
      this.draw();
    });
    byId('copy').addEventListener('click', () => post({ type: 'copy', text: this.asText() }));
  }

  setWalk(walk: Walk): void {
    const values = new Values(walk);
    if (walk.id !== this.shown?.walk.id) this.first = 0;
    this.shown = { walk, values };
    for (const owner of this.picked) if (!values.owners.has(owner)) this.picked.delete(owner);
    byId('owners').replaceChildren(...[...values.owners.keys()].map((owner) => this.chip(owner)));
    this.draw();
  }

  setStep(step: number | null): void {
    this.current = step;
    if (step !== null && !this.rows.has(step)) {
      this.first = Math.max(0, step - PAGE / 2);
      this.draw();
    }
    this.markCurrent()?.scrollIntoView({ block: 'nearest' });
  }

  private get lanes(): string[] {
    const owners = [...(this.shown?.values.owners.keys() ?? [])];
    return owners.filter((owner) => this.picked.size === 0 || this.picked.has(owner));
  }

  private valuesOf(owner: string, step: Step): Value[] {
    const values = this.shown?.values.of(owner, step) ?? [];
    return values.filter(({ isChanged }) => isChanged || this.showsUnchanged);
  }

  private chip(owner: string): HTMLElement {
    const chip = button(
      'chip',
      () => {
        if (!this.picked.delete(owner)) this.picked.add(owner);
        chip.ariaPressed = String(this.picked.has(owner));
        this.draw();
      },
      owner,
    );
    chip.ariaPressed = String(this.picked.has(owner));
    chip.title = `Filter by ${owner}`;
    return chip;
  }

  private draw(): void {
    const steps = this.shown?.walk.steps ?? [];
    const lanes = this.lanes;
    this.rows.clear();
    steps.slice(this.first, this.first + PAGE).forEach((step, offset) => {
      this.rows.set(this.first + offset, this.row(this.first + offset, step, lanes));
    });
    const end = this.first + this.rows.size;
    const headings = ['', ...lanes].map((owner) => element('th', '', owner));
    this.table.replaceChildren(
      element('thead', '', element('tr', '', ...headings)),
      ...this.gap(this.first, 'earlier', this.first - 1),
      ...this.rows.values(),
      ...this.gap(steps.length - end, 'later', end),
    );
    this.markCurrent();
  }

  private row(number: number, step: Step, lanes: string[]): HTMLElement {
    const label = element('span', 'label', ...prose(step.label));
    const links: HTMLElement[] = [];
    if (step.edge === 'move' && step.parent !== null && step.parent !== number - 1) {
      links.push(link(`↳ from step ${step.parent}`, step.parent));
    }
    if (step.repeats !== null) links.push(link(`↺ step ${step.repeats}`, step.repeats));
    if (step.range) links.push(element('span', 'line', `line ${step.range.start.line + 1}`));

    const badge = element('th', 'number', element('span', '', String(number)));
    badge.rowSpan = 3;
    const cells = lanes.map((owner) => element('td', '', ...this.valuesOf(owner, step).map(value)));
    const notes = step.notes.map((note) => element('div', 'note', ...prose(note)));
    const row = element(
      'tbody',
      `step ${step.edge}`,
      element('tr', '', badge, wide(lanes.length, element('div', 'heading', label, ...links))),
      element('tr', 'values', ...cells),
      element('tr', 'notes', wide(lanes.length, ...notes)),
    );
    row.dataset.step = String(number);
    row.addEventListener('click', () => {
      // A click that ends a selection is for copying.
      if (getSelection()?.isCollapsed !== false) run('goto', { step: number });
    });
    return row;
  }

  private gap(count: number, side: string, nearest: number): HTMLElement[] {
    if (count <= 0) return [];
    const more = link(
      `${count.toLocaleString('en')} ${side} ${count === 1 ? 'step' : 'steps'}`,
      nearest,
    );
    return [element('tbody', 'gap', element('tr', '', wide(this.lanes.length + 1, more)))];
  }

  private markCurrent(): HTMLElement | undefined {
    this.table.querySelector('[aria-current]')?.removeAttribute('aria-current');
    const row = this.current === null ? undefined : this.rows.get(this.current);
    row?.setAttribute('aria-current', 'step');
    return row;
  }

  /** Every step, filtered as on the page, with tabs between the columns. */
  private asText(): string {
    const lanes = this.lanes;
    const rows = (this.shown?.walk.steps ?? []).map((step, number) => [
      String(number),
      String(step.parent ?? ''),
      step.label,
      ...lanes.map((owner) =>
        this.valuesOf(owner, step)
          .map(({ name, now }) => `${name} = ${now}`)
          .join(', '),
      ),
      step.notes.join('; '),
    ]);
    const line = (cells: string[]): string =>
      cells.map((cell) => cell.replace(/\s+/g, ' ')).join('\t');
    return [['step', 'from', 'move', ...lanes, 'notes'], ...rows].map(line).join('\n') + '\n';
  }
}

function value({ name, now, before, isChanged }: Value): HTMLElement {
  const isNews = isChanged && before !== undefined;
  const kind = isNews ? 'changed' : isChanged ? 'initial' : 'unchanged';
  const made = element(
    'div',
    `value ${kind}`,
    element('span', 'name', name),
    ' = ',
    element('b', '', now),
  );
  if (isNews) made.title = `was ${before}`;
  return made;
}

function link(text: string, step: number): HTMLElement {
  return button('link', () => run('goto', { step }), text);
}

function wide(columns: number, ...children: Node[]): HTMLElement {
  const cell = element('td', '', ...children);
  cell.colSpan = Math.max(1, columns);
  return cell;
}
