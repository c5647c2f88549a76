//! Lists states and moves one by one, for simulating and drawing.

use gainsay_base::{Edge, EdgeKind, Failure, Moves, StateGraph};
use gainsay_symbolic::State;
use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::evidence::{Link, Presenter};
use super::space::System;

/// The joint actions that lead from one state to another.
fn actions<'a>(
    system: &'a System,
    from: &State,
    to: &State,
) -> impl Iterator<Item = Vec<u64>> + use<'a> {
    system.space.members(&system.actions_between(from, to), &system.layout.actions, None)
}

fn successors<'a>(system: &'a System, state: &'a State) -> impl Iterator<Item = State> {
    let graph = &system.graph;
    system.space.members(
        &graph.after(&graph.point(state), &system.reachable),
        &graph.fields,
        Some(state),
    )
}

pub(super) fn moves(system: &System, from: Option<&State>, limit: usize) -> Result<Moves, Failure> {
    let wanted = limit.saturating_add(1);
    let choices: Vec<(Link, State)> = match from {
        None => {
            let starts = system.space.members(&system.initial, &system.graph.fields, None);
            starts.take(wanted).map(|state| (Link::Start, state)).collect()
        }
        Some(from) => {
            // Each successor comes once before any comes again by another joint action.
            let targets = successors(system, from).take(wanted).collect_vec();
            let ways = |skip, take| {
                targets.iter().flat_map(move |to| {
                    actions(system, from, to)
                        .skip(skip)
                        .take(take)
                        .map(|actions| (Link::Move(actions), to.clone()))
                })
            };
            ways(0, 1).chain(ways(1, wanted)).take(wanted).collect()
        }
    };
    let presenter = Presenter::new(&system.model, None);
    let steps = choices.iter().take(limit).map(|(link, state)| presenter.step(from, link, state));
    Ok(Moves {
        variables: presenter.variables(),
        steps: steps.try_collect()?,
        more: choices.len() > limit,
    })
}

pub(super) fn graph(system: &System, limit: usize) -> Option<StateGraph> {
    if system.count(&system.reachable) > limit.into() {
        return None;
    }
    let (model, presenter) = (&system.model, Presenter::new(&system.model, None));
    let mut states =
        system.space.members(&system.initial, &system.graph.fields, None).collect_vec();
    let initial = states.len();
    let mut numbers: FxHashMap<State, usize> = states.iter().cloned().zip(0..).collect();
    let mut edges = Vec::new();
    let mut from = 0;
    while let Some(state) = states.get(from).cloned() {
        for next in successors(system, &state) {
            let mut ways = actions(system, &state, &next);
            let mut label = presenter.joint_action(model.agent_ids().zip(ways.next()?));
            if ways.next().is_some() {
                label += " (one of several)";
            }
            let to = *numbers.entry(next.clone()).or_insert_with(|| {
                states.push(next);
                states.len() - 1
            });
            edges.push(Edge { from, to, kind: EdgeKind::Move, label });
        }
        from += 1;
    }

    let mut alike = Vec::new();
    for agent in model.agent_ids().skip(1) {
        let seen = system.seen_and_hidden(&[agent]).0;
        let classes = (0..states.len())
            .into_group_map_by(|&s| seen.iter().map(|&f| states[s][f]).collect_vec());
        let pairs =
            classes.into_values().flat_map(|class| class.into_iter().tuple_windows::<(_, _)>());
        alike.extend(pairs.map(|pair| (pair, &model.agent(agent).name)));
    }
    for ((from, to), agents) in alike.into_iter().into_group_map().into_iter().sorted() {
        edges.push(Edge {
            from,
            to,
            kind: EdgeKind::LookAlike,
            label: agents.into_iter().join(", "),
        });
    }

    let labels = |state: &State| {
        model
            .variables()
            .zip(state)
            .map(|(v, &value)| model.variable(v).domain.label(value))
            .collect()
    };
    Some(StateGraph {
        variables: presenter.variables(),
        states: states.iter().map(labels).collect(),
        initial,
        edges,
    })
}
