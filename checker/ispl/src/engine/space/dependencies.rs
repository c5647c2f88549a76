//! Tells the ordering heuristics which variables and actions of a model have to do with each other.

use gainsay_symbolic::{Dependencies, Field};
use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Layout;
use crate::model::{AgentId, Condition, ENVIRONMENT, Input, Model, Value, VarId};

/// A test of more variables than this says little about which of them belong together.
const CLIQUE: usize = 6;

struct Builder<'a> {
    layout: &'a Layout,
    dependencies: Dependencies,
}

pub(super) fn dependencies(model: &Model, layout: &Layout) -> Dependencies {
    let by_agent = model.agent_ids().flat_map(|agent| {
        std::iter::once(layout.action(agent))
            .chain(model.variables_of(agent).map(|v| layout.field(v)))
    });
    let dependencies = Dependencies::new(&layout.sizes, by_agent.collect(), &layout.actions);
    let mut builder = Builder { layout, dependencies };
    builder.protocols(model);
    for agent in model.agent_ids() {
        builder.evolution(model, agent);
    }
    builder.condition(&model.initial, 1.0);
    for proposition in &model.propositions {
        builder.condition(&proposition.condition, 0.05);
    }
    builder.dependencies
}

impl Builder<'_> {
    fn fields(&self, inputs: Vec<Input>) -> Vec<Field> {
        inputs.into_iter().map(|input| self.layout.input(input)).collect()
    }

    /// Shares one unit of weight among the links from `target`.
    fn spread(&mut self, target: Field, sources: &[Field], weight: f32) {
        for &source in sources {
            self.dependencies.link(target, source, weight / sources.len() as f32);
        }
    }

    /// Links each action to what its protocol reads. A variable that all agents read but one, as in
    /// the puzzle of the muddy children, is linked to that one instead: it is what sets it apart.
    fn protocols(&mut self, model: &Model) {
        let reads: Vec<FxHashSet<Input>> = (model.agents.iter())
            .map(|agent| {
                let conditions = agent.protocol.iter().filter_map(|line| line.condition.as_ref());
                conditions.inspect(|c| self.condition(c, 0.0)).flat_map(Condition::inputs).collect()
            })
            .collect();
        let others = || model.agent_ids().filter(|&agent| agent != ENVIRONMENT);
        let mut inverted = FxHashSet::default();
        for (&input, readers) in reads[1..].iter().flatten().counts() {
            if readers > 2 && readers + 1 == reads.len() - 1 {
                let blind = others().find(|&agent| !reads[agent as usize].contains(&input));
                let blind = self.layout.action(blind.expect("one does not read it"));
                self.dependencies.link(blind, self.layout.input(input), 1.0);
                inverted.insert(input);
            }
        }
        for (agent, reads) in model.agent_ids().zip(&reads) {
            let sources = self.fields(reads.difference(&inverted).copied().sorted().collect());
            self.spread(self.layout.action(agent), &sources, (sources.len() as f32).sqrt());
        }
    }

    fn evolution(&mut self, model: &Model, agent: AgentId) {
        let lines = &model.agent(agent).evolution;
        let writers = lines.iter().flat_map(|line| &line.assignments).map(|a| a.0).counts();
        for line in lines {
            self.condition(&line.condition, 0.0);
            let guard = self.fields(line.condition.inputs());
            let targets = line.assignments.iter().map(|a| self.layout.field(VarId(agent, a.0)));
            let targets = targets.collect_vec();
            for (&target, (index, value)) in targets.iter().zip(&line.assignments) {
                let weight = 1.0 / (writers[index] as f32).sqrt();
                let sources = self.fields(value.inputs());
                self.spread(target, &guard, weight * (guard.len() as f32).sqrt());
                self.spread(target, &sources, 2.0);
                if matches!(value, Value::Number(_) | Value::Copy(_)) {
                    for source in sources {
                        self.dependencies.align(target, source);
                    }
                } else if let Value::Truth(condition) = value {
                    self.condition(condition, 0.0);
                }
            }
            for (&a, &b) in targets.iter().tuple_windows() {
                self.dependencies.link(a, b, 1.0 / (lines.len() as f32).sqrt());
            }
        }
    }

    /// Links the variables of each comparison, and with `weight`, those of each small alternative.
    fn condition(&mut self, condition: &Condition, weight: f32) {
        match condition {
            Condition::Same(..) | Condition::Compare(..) => {
                let fields = self.fields(condition.inputs());
                fields.iter().tuple_windows().for_each(|(&a, &b)| self.dependencies.align(a, b));
                self.clique(&fields, weight.max(0.3));
            }
            Condition::Not(inner) => self.condition(inner, weight),
            Condition::And(parts) => parts.iter().for_each(|part| self.condition(part, weight)),
            Condition::Or(parts) | Condition::Xor(parts) => {
                for part in parts {
                    self.condition(part, weight);
                    if weight > 0.0 {
                        self.clique(&self.fields(part.inputs()), weight);
                    }
                }
                if weight > 0.0 {
                    self.clique(&self.fields(condition.inputs()), weight);
                }
            }
            Condition::Constant(_) | Condition::Is(..) | Condition::Does(..) => {}
        }
    }

    fn clique(&mut self, fields: &[Field], weight: f32) {
        if fields.len() <= CLIQUE {
            for (&a, &b) in fields.iter().tuple_combinations() {
                self.dependencies.link(a, b, weight / (fields.len() - 1) as f32);
            }
        }
    }
}
