//! The warnings and hints that only the state space shows.

use gainsay_base::{Atl, Evidence, Failure, Finding, Severity};
use gainsay_symbolic::{Bdd, Field, State};
use itertools::Itertools;

use super::Explored;
use super::evidence::{At, Claim, Explainer, Interpreter, Presenter};
use super::logic::{Evaluator, Wins};
use super::space::System;
use crate::model::{
    AgentId, Condition, EvolutionLine, Formula, Logic, Number, Place, Printer, Semantics, Value,
    VarId, quote,
};

/// How many findings come with a run. A generated model can repeat one flaw on thousands of lines.
const TRACES: usize = 50;

struct Survey<'a> {
    explored: &'a Explored,
    system: &'a System,
    findings: Vec<Finding>,
    traces: usize,
}

fn finding(severity: Severity, code: &str, place: Place, message: String) -> Finding {
    Finding { severity, code: code.to_owned(), message, anchor: place.into(), evidence: None }
}

pub(super) fn findings(explored: &Explored) -> Result<Vec<Finding>, Failure> {
    let system = &*explored.system;
    let mut survey = Survey { explored, system, findings: Vec::new(), traces: 0 };
    survey.runs()?;
    if !system.initial.is_empty() {
        let scopes = system.model.agent_ids().map(|agent| scope(system, agent)).collect_vec();
        let project = |set| system.space.projections(set, &system.layout.state, &scopes);
        let projections = project(&system.reachable).into_iter().zip(project(system.alive()));
        for (agent, (reachable, alive)) in system.model.agent_ids().zip(projections) {
            survey.protocol(agent, &reachable)?;
            survey.evolution(agent, &alive)?;
            if system.model.semantics == Semantics::MultiAssignment {
                survey.lost_updates(agent, &alive)?;
            }
        }
        for (proposition, index) in system.model.propositions.iter().zip(0..) {
            survey.division(Place::Proposition(index), &proposition.condition)?;
        }
    }
    Ok(survey.findings)
}

/// The fields that decide whether an agent's lines hold. What the states are on these alone is a
/// far smaller set to test each line against.
fn scope(system: &System, agent: AgentId) -> Vec<Field> {
    let actors =
        system.model.agent(agent).evolution.iter().flat_map(|line| line.condition.actors());
    let variables = actors.chain([agent]).unique().flat_map(|agent| system.model.view(agent));
    variables.map(|variable| system.layout.field(variable)).collect()
}

/// Warns of the propositions in a formula that hold nowhere.
pub(super) fn never_true(system: &System, formula: &Formula) -> Vec<Finding> {
    let used = formula.subformulas().into_iter().filter_map(|formula| match formula {
        Formula::Proposition(index) if !system.reachable.is_empty() => Some(*index),
        _ => None,
    });
    let warn = |index: u32| {
        let name = &system.model.propositions[index as usize].name;
        finding(
            Severity::Warning,
            "never-true",
            Place::Proposition(index),
            format!("`{name}` is true in no reachable state"),
        )
    };
    used.unique()
        .filter(|&index| !system.proposition(index).meets(&system.reachable))
        .map(warn)
        .collect()
}

/// Shows a shortest run into `states`. `describe` says what is wrong at its end, and where.
fn run_into(
    explored: &Explored,
    states: &Bdd,
    describe: impl FnOnce(&State) -> (Place, String),
) -> Result<(Place, Evidence), Failure> {
    let system = &explored.system;
    let mut evaluator = Evaluator::new(&explored.plain, Atl::Full, Wins::Literal);
    let mut explainer = Explainer::new(&mut evaluator, Logic::Ctl);
    let last =
        explainer.lead(&At::Start(system.initial.clone()), &system.reachable, states, "").len() - 1;
    let (place, summary) = describe(&explainer.proof.nodes[last].state);
    explainer.proof.nodes[last].culprit = Some(place);
    explainer.proof.remark(last, summary.clone());
    if states == system.deadlocks() {
        explainer.proof.claims.push(Claim::Deadlock(last));
    }
    Ok((place, explainer.finish(None, summary)?))
}

/// Shows a deadlock, of which there must be one.
pub(super) fn deadlock(explored: &Explored) -> Result<(Place, Evidence), Failure> {
    run_into(explored, explored.system.deadlocks(), |state| {
        let (place, cause) = Presenter::new(&explored.system.model, None).deadlock(state);
        (place, format!("the run gets stuck, as {cause}"))
    })
}

/// Shows that there is no initial state or no fair path.
pub(super) fn emptiness(explored: &Explored) -> Result<(Place, Evidence), Failure> {
    let system = &explored.system;
    if system.initial.is_empty() {
        let summary = "no state satisfies `InitStates`".to_owned();
        return Ok((Place::InitStates, Evidence { summary, ..Evidence::default() }));
    }
    run_into(explored, &system.initial, |_| {
        let (place, cause) = unmet_constraint(explored, &system.initial);
        (place, format!("no run is fair, as {cause}"))
    })
}

/// The first fairness constraint that no run from `start` meets together with those before it.
fn unmet_constraint(explored: &Explored, start: &Bdd) -> (Place, String) {
    let (system, fairness) = (&explored.system, &explored.frame().fairness);
    let ahead = system.graph.reachable(start, &system.reachable);
    let unmet = |constraints: &[Bdd]| system.graph.forever(&ahead, constraints).is_empty();
    let index = (0..fairness.len()).find(|&index| unmet(&fairness[..=index])).unwrap_or(0);
    let line = quote(&Printer::new(&system.model).formula(&system.model.fairness[index]));
    let together = if unmet(&fairness[index..=index]) {
        ""
    } else {
        " together with the constraints before it"
    };
    (Place::Fairness(index as u32), format!("{line} cannot hold again and again{together}"))
}

impl Survey<'_> {
    fn report(&mut self, code: &str, (place, evidence): (Place, Evidence)) {
        let message = match evidence.steps.len() {
            0 | 1 => evidence.summary.clone(),
            2 => format!("after 1 step, {}", evidence.summary),
            steps => format!("after {} steps, {}", steps - 1, evidence.summary),
        };
        let evidence = Some(evidence).filter(|evidence| !evidence.steps.is_empty());
        self.findings
            .push(Finding { evidence, ..finding(Severity::Warning, code, place, message) });
    }

    /// Warns if one of `states` is reachable.
    fn warn(
        &mut self,
        code: &str,
        states: &Bdd,
        describe: impl FnOnce(&State) -> (Place, String),
    ) -> Result<(), Failure> {
        let System { reachable, graph, .. } = self.system;
        let Some(state) = graph.space.pick(&(states & reachable), &graph.fields, None) else {
            return Ok(());
        };
        self.traces += 1;
        if self.traces <= TRACES {
            self.report(code, run_into(self.explored, states, describe)?);
        } else {
            let (place, message) = describe(&state);
            self.findings.push(finding(Severity::Warning, code, place, message));
        }
        Ok(())
    }

    fn hint(&mut self, code: &str, place: Place, message: String) {
        self.findings.push(finding(Severity::Hint, code, place, message));
    }

    fn runs(&mut self) -> Result<(), Failure> {
        let Self { explored, system, .. } = *self;
        if !system.deadlocks().is_empty() {
            self.report("deadlock", deadlock(explored)?);
        }
        if explored.frame().initial.is_empty() {
            let code = if system.initial.is_empty() { "no-initial-state" } else { "no-fair-path" };
            self.report(code, emptiness(explored)?);
            return Ok(());
        }
        let unfair = &system.reachable - &explored.frame().states;
        self.warn("unfair-states", &unfair, |state| {
            let (place, cause) = unmet_constraint(explored, &system.graph.point(state));
            let (some, all) = (system.count(&unfair), system.count(&system.reachable));
            (place, format!("{cause}, so all formulas ignore this state; fairness removes {some} of the {all} states"))
        })
    }

    fn protocol(&mut self, id: AgentId, reachable: &Bdd) -> Result<(), Failure> {
        let system = self.system;
        let agent = system.model.agent(id);
        let mut offered = vec![agent.protocol.is_empty(); agent.actions.len()];
        for ((line, applies), index) in
            agent.protocol.iter().zip(&system.rules[id as usize].applies).zip(0..)
        {
            let place = Place::ProtocolLine(id, index);
            if applies.meets(reachable) {
                line.actions.iter().for_each(|&action| offered[action as usize] = true);
            } else if line.condition.is_some() {
                self.hint(
                    "never-fires",
                    place,
                    "this line applies in no reachable state".to_owned(),
                );
            }
            line.condition.iter().try_for_each(|condition| self.division(place, condition))?;
        }
        for action in offered.into_iter().positions(|offered| !offered) {
            let message = format!("`{}` is enabled in no reachable state", agent.actions[action]);
            self.hint("never-enabled", Place::Action(id, action as u32), message);
        }
        agent.red.iter().try_for_each(|condition| self.division(Place::RedStates(id), condition))
    }

    fn division(&mut self, place: Place, condition: &Condition) -> Result<(), Failure> {
        if !condition.divides() {
            return Ok(());
        }
        let states = self
            .system
            .possible(self.system.decisive_zero_division(condition), &condition.actors());
        self.warn("division-by-zero", &states, |_| {
            (place, "this condition divides by zero".to_owned())
        })
    }

    fn evolution(&mut self, agent: AgentId, alive: &Bdd) -> Result<(), Failure> {
        let system = self.system;
        let lines =
            system.model.agent(agent).evolution.iter().zip(&system.rules[agent as usize].guards);
        for ((line, guard), index) in lines.zip(0..) {
            let place = Place::EvolutionLine(agent, index);
            self.division(place, &line.condition)?;
            let holds = system.possible(guard.clone(), &line.condition.actors());
            if !holds.meets(alive) {
                self.hint("never-fires", place, "this line never fires".to_owned());
                continue;
            }
            for (target, value) in &line.assignments {
                match value {
                    Value::Number(number) => {
                        self.assignment(place, VarId(agent, *target), number, &(&holds & alive))?;
                    }
                    Value::Truth(condition) if condition.divides() => {
                        let states =
                            system.decisive_zero_division(condition) & &holds & system.alive();
                        self.warn("division-by-zero", &states, |_| {
                            (place, "this line divides by zero".to_owned())
                        })?;
                    }
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// Warns of the values that a line cannot assign in the states where it `holds`.
    fn assignment(
        &mut self,
        place: Place,
        target: VarId,
        number: &Number,
        holds: &Bdd,
    ) -> Result<(), Failure> {
        let system = self.system;
        let (low, high) = system.bounds(target);
        if matches!(number, Number::Constant(value) if (low..=high).contains(value)) {
            return Ok(());
        }
        let printer = Printer { inside: Some(target.0), ..Printer::new(&system.model) };
        let (name, source) = (printer.variable(target), quote(&printer.number(number)));
        let by_zero = system.zero_division(number) & holds;
        let (outside, misfits) = system.misfits(target, number);
        let holds = holds - &by_zero;
        let mut warn = |code, states: Bdd, why: &str| {
            self.warn(code, &(states & system.alive()), |state| {
                let amount = Interpreter::new(&system.model).amount(number, state);
                (place, format!("`{name}` would become {amount}, {why}"))
            })
        };
        warn("division-by-zero", by_zero, &format!("as {source} divides by zero"))?;
        warn(
            "fraction",
            (misfits - &outside) & &holds,
            "which is no integer, so the step does not exist",
        )?;
        warn(
            "overflow",
            outside & holds,
            &format!("outside {low}..{high}, so the step does not exist"),
        )
    }

    /// Warns of lines that hold together and assign different variables, since only one fires.
    fn lost_updates(&mut self, agent: AgentId, alive: &Bdd) -> Result<(), Failure> {
        let system = self.system;
        let (lines, guards) =
            (&system.model.agent(agent).evolution, &system.rules[agent as usize].guards);
        let targets =
            |line: &EvolutionLine| line.assignments.iter().map(|a| a.0).sorted().collect_vec();
        let groups = (0..lines.len()).into_group_map_by(|&line| targets(&lines[line]));
        if groups.len() < 2 {
            return Ok(());
        }
        let actors = lines.iter().flat_map(|line| line.condition.actors()).unique().collect_vec();
        let clash = |a: &Bdd, b: &Bdd| system.possible(a & b, &actors);
        let (mut earlier, mut earlier_guards) = (Vec::<usize>::new(), system.space.constant(false));
        for group in groups.into_values().sorted() {
            let guard = system.space.any(group.iter().map(|&line| guards[line].clone()));
            if clash(&guard, &earlier_guards).meets(alive) {
                let meets = |line: usize, other: &Bdd| clash(&guards[line], other).meets(alive);
                let one = *group
                    .iter()
                    .find(|&&line| meets(line, &earlier_guards))
                    .expect("some line clashes");
                let other = *earlier
                    .iter()
                    .find(|&&line| meets(line, &guards[one]))
                    .expect("some line clashes");
                let [ours, theirs] = [one, other].map(|line| {
                    let names = targets(&lines[line])
                        .into_iter()
                        .map(|v| &system.model.variable(VarId(agent, v)).name);
                    quote(&names.format(", ").to_string())
                });
                let message = format!(
                    "this line, which sets {ours}, holds together with one that sets {theirs}, and only one of them fires"
                );
                let states = clash(&guards[one], &guards[other]) & system.alive();
                self.warn("lost-update", &states, |_| {
                    (Place::EvolutionLine(agent, one as u32), message)
                })?;
            }
            earlier.extend(group);
            earlier_guards |= guard;
        }
        Ok(())
    }
}
