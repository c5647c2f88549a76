import type { Step, Walk } from '../src/protocol';

/** A variable at one step. */
export interface Value {
  name: string;
  now: string;
  /** Absent at the start. */
  before?: string;
  isChanged: boolean;
}

/** The values at each step of a walk, which the server sends as changes only. */
export class Values {
  /** The indices of each owner's variables. */
  readonly owners = new Map<string, number[]>();
  private readonly known = new Map<Step, string[]>();

  constructor(private readonly walk: Walk) {
    walk.variables.forEach(({ owner }, variable) => {
      const variables = this.owners.get(owner) ?? [];
      variables.push(variable);
      this.owners.set(owner, variables);
    });
  }

  of(owner: string, step: Step): Value[] {
    const parent = this.parentOf(step);
    const before = parent && this.at(parent);
    const now = this.at(step);
    return (this.owners.get(owner) ?? []).map((variable) => ({
      name: this.walk.variables[variable]?.name ?? '',
      now: now[variable] ?? '',
      before: before?.[variable],
      isChanged: now[variable] !== before?.[variable],
    }));
  }

  private at(step: Step): string[] {
    const known = this.known.get(step);
    if (known) return known;
    const path: Step[] = [];
    let from: Step | undefined = step;
    for (; from && !this.known.has(from); from = this.parentOf(from)) path.push(from);
    const values = [...((from && this.known.get(from)) ?? [])];
    for (const { changes } of path.reverse()) {
      for (const { variable, value } of changes) values[variable] = value;
    }
    this.known.set(step, values);
    return values;
  }

  private parentOf({ parent }: Step): Step | undefined {
    return parent === null ? undefined : this.walk.steps[parent];
  }
}
