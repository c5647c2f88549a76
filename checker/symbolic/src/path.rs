//! Fixpoints over a graph of states, and concrete paths through it.

use crate::{Bdd, Direction, Field, Relation, Space, Time, fixpoint};

/// A value for each field of a graph.
pub type State = Vec<u64>;

/// How many components a search for a loop tries one after the other, before it skips far ahead.
const PATIENCE: usize = 12;

/// A relation on some variables.
#[derive(Clone)]
pub struct Graph {
    /// Where the variables live.
    pub space: Space,
    /// The variables that make up a state.
    pub fields: Vec<Field>,
    /// The steps.
    pub relation: Relation,
}

/// An infinite path.
pub struct Lasso {
    /// The last of them is the same as the one at `entry`.
    pub states: Vec<State>,
    /// Where the loop starts.
    pub entry: usize,
}

/// Makes the choices that a piece of evidence consists of, and can make them differently next time.
#[derive(Clone, Default)]
pub struct Picker {
    /// How many choices have been made this time.
    made: usize,
    /// The choice that is being varied.
    varied: usize,
    /// What that choice has given before.
    tried: Option<Bdd>,
    /// Whether it gave something new this time.
    fresh: bool,
}

impl Picker {
    /// Gets ready to make the same choices again but for one, unless all have been gone through.
    pub fn vary(&mut self) -> bool {
        if !self.fresh {
            self.varied += 1;
            self.tried = None;
        }
        self.fresh = false;
        self.varied < std::mem::take(&mut self.made)
    }

    /// What the next choice should avoid taken from `options`, unless that leaves none.
    fn narrow(&self, options: &Bdd) -> Bdd {
        match &self.tried {
            Some(tried) if self.made == self.varied && !options.within(tried) => options - tried,
            _ => options.clone(),
        }
    }

    /// A member of a set that is not empty, like `near` if possible.
    pub fn pick(
        &mut self,
        space: &Space,
        set: &Bdd,
        fields: &[Field],
        near: Option<&[u64]>,
    ) -> State {
        let state =
            space.pick(&self.narrow(set), fields, near).expect("there is something to pick");
        if self.made == self.varied {
            let point = space.point(fields, Time::Now, &state);
            let tried = self.tried.get_or_insert_with(|| space.constant(false));
            self.fresh = !point.within(tried);
            *tried |= point;
        }
        self.made += 1;
        state
    }
}

impl Graph {
    /// The set of one state.
    pub fn point(&self, state: &[u64]) -> Bdd {
        self.space.point(&self.fields, Time::Now, state)
    }

    /// The members of `care` that follow a member of `set`.
    pub fn after(&self, set: &Bdd, care: &Bdd) -> Bdd {
        self.relation.image(Direction::Forward, set, care)
    }

    /// The members of `care` with a successor in `set`.
    pub fn before(&self, set: &Bdd, care: &Bdd) -> Bdd {
        self.relation.image(Direction::Backward, set, care)
    }

    /// `start`, and what it leads to without leaving `within`.
    pub fn reachable(&self, start: &Bdd, within: &Bdd) -> Bdd {
        self.relation.closure(Direction::Forward, start, within, &mut |_| {})
    }

    /// The states with a path that stays in `through` until it is in `goal`.
    pub fn until(&self, through: &Bdd, goal: &Bdd) -> Bdd {
        self.relation.closure(Direction::Backward, goal, through, &mut |_| {})
    }

    /// The states with a path that stays in `within` for ever and meets each of `often` for ever.
    pub fn forever(&self, within: &Bdd, often: &[Bdd]) -> Bdd {
        let mut set = within.clone();
        loop {
            let endless = fixpoint(set, |set| self.before(set, set));
            set = often.iter().fold(endless.clone(), |set, goal| self.until(&set, &(&set & goal)));
            if set == endless {
                return set;
            }
        }
    }

    /// The states by their distance from `start`, going on only from `through`, as far as `goal`.
    fn rings(&self, start: &Bdd, through: &Bdd, goal: &Bdd) -> Vec<Bdd> {
        let (mut rings, mut unseen) = (vec![start.clone()], through | goal);
        while let Some(ring) = rings.last().filter(|ring| !ring.meets(goal)) {
            unseen -= ring;
            let next = self.after(&(ring & through), &self.space.constant(true)) & &unseen;
            if next.is_empty() {
                break;
            }
            rings.push(next);
        }
        rings
    }

    /// A shortest path from `start` that stays in `through` until it is in `goal`.
    pub fn path(
        &self,
        picker: &mut Picker,
        start: &Bdd,
        through: &Bdd,
        goal: &Bdd,
    ) -> Option<Vec<State>> {
        let other_goal = picker.narrow(goal);
        let mut rings = self.rings(start, through, &other_goal);
        let mut end = rings.pop()? & &other_goal;
        if end.is_empty() && other_goal != *goal {
            rings = self.rings(start, through, goal);
            end = rings.pop()? & goal;
        }
        if end.is_empty() {
            return None;
        }
        let mut path = vec![picker.pick(&self.space, &end, &self.fields, None)];
        for ring in rings.iter().rev() {
            let later = &path[path.len() - 1];
            let options = self.before(&self.point(later), ring) & through;
            path.push(picker.pick(&self.space, &options, &self.fields, Some(later)));
        }
        path.reverse();
        Some(path)
    }

    /// A path from `start` of the kind that [`Self::forever`] gave `within` for.
    pub fn lasso(&self, picker: &mut Picker, start: &Bdd, within: &Bdd, often: &[Bdd]) -> Lasso {
        let start = start & within;
        let mut cycle = self.cycle(picker, &start, within, often);
        let on_cycle = self.space.any(cycle.iter().map(|state| self.point(state)));
        let mut states =
            self.path(picker, &start, within, &on_cycle).expect("it was reached before");
        let entry = states.len() - 1;
        let offset = cycle.iter().position(|state| *state == states[entry]);
        cycle.rotate_left(offset.expect("the path ends on the cycle") + 1);
        states.extend(cycle);
        Lasso { states, entry }
    }

    /// A state that `start` leads to, and its strongly connected component, in which a path can stay
    /// for ever and meet each of `often`. Near ones are tried first.
    fn component(
        &self,
        picker: &mut Picker,
        start: &Bdd,
        within: &Bdd,
        often: &[Bdd],
    ) -> (State, Bdd) {
        let (mut candidates, mut rounds) = (start.clone(), 0);
        loop {
            let state = picker.pick(&self.space, &candidates, &self.fields, None);
            let origin = self.point(&state);
            let ahead = self.reachable(&self.after(&origin, within), within);
            let component = self.until(&ahead, &(&origin & &ahead));
            if !component.is_empty() && often.iter().all(|constraint| constraint.meets(&component))
            {
                return (state, component);
            }
            rounds += 1;
            let beyond = ahead - &component;
            let goal = if rounds < PATIENCE { beyond.clone() } else { beyond.constant(false) };
            let mut rings = self.rings(&origin, within, &goal);
            rings.retain(|ring| ring.meets(&beyond));
            candidates = rings.pop().expect("every state has a fair path") & beyond;
        }
    }

    /// A cycle that `start` leads to and that meets each of `often`.
    fn cycle(&self, picker: &mut Picker, start: &Bdd, within: &Bdd, often: &[Bdd]) -> Vec<State> {
        let (first, component) = self.component(picker, start, within, often);
        let origin = self.point(&first);
        let (mut here, mut unmet) = (origin.clone(), often.to_vec());
        let mut walk = vec![first];
        loop {
            unmet.retain(|constraint| !constraint.meets(&here));
            let goal = unmet.first().map_or(origin.clone(), |constraint| constraint & &component);
            let leg = self.path(picker, &self.after(&here, &component), &component, &goal);
            let closes = unmet.is_empty();
            for state in leg.expect("the component is connected") {
                here = self.point(&state);
                unmet.retain(|constraint| !constraint.meets(&here));
                walk.push(state);
            }
            if closes || unmet.is_empty() && here == origin {
                walk.pop();
                return walk;
            }
        }
    }
}
