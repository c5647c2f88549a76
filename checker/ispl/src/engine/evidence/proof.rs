//! Evidence in terms of the model, before it is checked and put into words.

use gainsay_base::Table;
use gainsay_symbolic::State;

use crate::model::{AgentId, Formula, Place};

/// A forest of states, and what is claimed about them.
#[derive(Clone, Default)]
pub(crate) struct Proof<'a> {
    /// A parent comes before its children.
    pub(crate) nodes: Vec<Node>,
    pub(crate) claims: Vec<Claim<'a>>,
    pub(crate) table: Option<Table>,
    pub(crate) partial: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Node {
    pub(crate) state: State,
    pub(crate) parent: Option<usize>,
    pub(crate) link: Link,
    /// An earlier node with the same state, from which things go on.
    pub(crate) repeats: Option<usize>,
    pub(crate) explains: String,
    pub(crate) remarks: Vec<String>,
    /// A line to point at before those that fired.
    pub(crate) culprit: Option<Place>,
}

/// How a node follows from its parent.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Link {
    /// It is an initial state and has no parent.
    Start,
    /// By this joint action.
    Move(Vec<u64>),
    /// The parent has no successor, and is taken to loop.
    Stuck,
    /// These agents together cannot tell it from the parent.
    Alike {
        agents: Vec<AgentId>,
        /// A run that reaches it, which is replayed but not shown.
        access: Vec<(Link, State)>,
    },
}

/// Something for the replay to confirm.
#[derive(Clone)]
pub(crate) enum Claim<'a> {
    /// A formula has this truth value at a node. Only propositional ones can be replayed.
    Truth(usize, &'a Formula, bool),
    /// A node has no successor.
    Deadlock(usize),
    /// These nodes between them meet every fairness constraint.
    Fair(Vec<usize>),
    /// A path formula has this truth value on a run.
    Run(Run<'a>, &'a Formula, bool),
}

/// An infinite path through nodes.
#[derive(Clone)]
pub(crate) struct Run<'a> {
    pub(crate) nodes: Vec<usize>,
    /// The position that follows the last.
    pub(crate) entry: usize,
    /// State formulas that the interpreter cannot decide, with their truth at each position.
    pub(crate) given: Vec<(&'a Formula, Vec<bool>)>,
}

impl Proof<'_> {
    pub(crate) fn add(
        &mut self,
        parent: Option<usize>,
        link: Link,
        state: State,
        explains: &str,
    ) -> usize {
        let explains = explains.to_owned();
        self.nodes.push(Node {
            state,
            parent,
            link,
            repeats: None,
            explains,
            remarks: Vec::new(),
            culprit: None,
        });
        self.nodes.len() - 1
    }

    pub(crate) fn remark(&mut self, node: usize, remark: String) {
        if !self.nodes[node].remarks.contains(&remark) {
            self.nodes[node].remarks.push(remark);
        }
    }
}
