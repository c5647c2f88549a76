//! Strategies without memory in which each member acts on what it sees.
//!
//! There are too many to list. The search keeps a set of moves that are still allowed. The game on
//! them with everything in sight bounds what any such strategy wins, and rules out more moves. It
//! then guesses a whole strategy, and if that loses, branches on a view that the losing play meets.

use gainsay_symbolic::{Bdd, Field, Time, fixpoint};

use super::{Frame, Game, Goal, Wins};
use crate::model::{AgentId, Temporal};

pub(crate) struct Uniform<'a> {
    frame: &'a Frame,
    game: &'a Game,
    goal: &'a Goal,
    wins: Wins,
    members: Vec<Member>,
    /// The states after which a play goes on; for `X`, only the first step matters.
    ongoing: Option<Bdd>,
    /// Whether a play that is won stays in winning states. By the letter, one that is unfair need not.
    closed: bool,
}

struct Member {
    agent: AgentId,
    action: Field,
    seen: Vec<Field>,
    /// Cubes of what it does not see, of its own action, and of the other members' actions.
    hidden: Bdd,
    own: Bdd,
    others: Bdd,
}

impl<'a> Uniform<'a> {
    pub(crate) fn new(frame: &'a Frame, game: &'a Game, goal: &'a Goal, wins: Wins) -> Self {
        let Frame { system, states, .. } = frame;
        let member = |(&agent, &action): (&AgentId, &Field)| Member {
            agent,
            action,
            seen: system.seen_and_hidden(&[agent]).0,
            hidden: system.hidden_from(&[agent]),
            own: system.space.cube([action], Time::Now),
            others: system
                .space
                .cube(game.fields.iter().copied().filter(|&f| f != action), Time::Now),
        };
        let by_letter = wins == Wins::Literal && !frame.fairness.is_empty();
        let closed = !(by_letter && matches!(goal, Temporal::Next(_) | Temporal::Until(..)));
        let ongoing = match goal {
            Temporal::Next(_) if closed => None,
            Temporal::Eventually(q) | Temporal::Until(_, q) if closed => Some(states - q),
            _ => Some(states.clone()),
        };
        let members = game.members.iter().zip(&game.fields).map(member).collect();
        Self { frame, game, goal, wins, members, ongoing, closed }
    }

    /// The states that the members together cannot tell from one in `set`.
    pub(crate) fn class(&self, set: &Bdd) -> Bdd {
        self.frame.system.look_alikes(&self.game.members, set) & &self.frame.states
    }

    /// The states of `care` for which one strategy wins from all that look alike to the group.
    pub(crate) fn solve(&self, care: &Bdd) -> Bdd {
        let Frame { system, graph, states, .. } = self.frame;
        let surely = |set: &Bdd| states - self.class(&(states - set));
        let mut open = care & surely(&self.game.winning(self.goal, self.wins));
        let mut won = system.space.constant(false);
        // One strategy often serves for all, and trying costs no more than a guess for one class.
        let mut strategy = Some(self.guess(self.game, &self.class(&open)));
        loop {
            if let Some(strategy) = strategy {
                won |= surely(&strategy.winning(self.goal, self.wins));
                open -= &won;
            }
            let Some(state) = system.space.pick(&open, &graph.fields, None) else { return won };
            let class = self.class(&graph.point(&state));
            strategy = self.search(&class);
            open -= class;
        }
    }

    /// The game cut down to a strategy that wins from all of `start`.
    pub(crate) fn search(&self, start: &Bdd) -> Option<Game> {
        let mut stack = vec![self.game.clone()];
        while let Some(game) = stack.pop() {
            let Ok(game) = self.narrow(game, start) else { continue };
            let guess = self.guess(&game, start);
            let lost = &self.frame.states - guess.winning(self.goal, self.wins);
            if !start.meets(&lost) {
                return Some(guess);
            }
            let choice = self.culprit(&game, &guess, start, &lost);
            if let Some((view, action)) =
                choice.or_else(|| self.culprit(&game, &guess, start, &self.frame.states))
            {
                stack.push(game.limited_to(&!(&view & &action)));
                stack.push(game.limited_to(&(action | !view)));
            }
        }
        None
    }

    /// A member, and states that look the same to it and have no winning action in common, if the
    /// search from `start` ends for that reason before it has made any choice.
    pub(crate) fn conflict(&self, start: &Bdd) -> Option<(AgentId, Bdd)> {
        self.narrow(self.game.clone(), start).err().flatten()
    }

    /// The states in which a member still has a choice.
    fn undecided(&self, game: &Game, member: &Member) -> Bdd {
        let space = &self.frame.system.space;
        let bits = space.bits(member.action, Time::Now);
        space.any(
            bits.map(|bit| {
                game.sources(&(&game.moves & &bit)) & game.sources(&(&game.moves - bit))
            }),
        )
    }

    /// The states in which the play from `start` needs a move, going on only by `moves`.
    pub(crate) fn visited(&self, start: &Bdd, moves: &Bdd) -> Bdd {
        let Some(ongoing) = &self.ongoing else { return start.clone() };
        fixpoint(start & ongoing, |set| set | (self.game.outcomes(&(moves & set)) & ongoing))
    }

    /// What the play visits within `region` whichever choices are made from now on.
    fn surely_visited(&self, game: &Game, start: &Bdd, region: &Bdd) -> Bdd {
        let decided = self
            .members
            .iter()
            .fold(region.clone(), |set, member| set - self.undecided(game, member));
        self.visited(&(start & region), &(&game.moves & decided)) & region
    }

    /// Rules out each action that loses in a state that is surely visited.
    fn narrow(&self, mut game: Game, start: &Bdd) -> Result<Game, Option<(AgentId, Bdd)>> {
        loop {
            let winning = game.winning(self.goal, self.wins);
            if !start.within(&winning) {
                return Err(None);
            } else if !self.closed {
                return Ok(game);
            }
            let visited =
                self.surely_visited(&game, start, &self.frame.states) & game.sources(&game.moves);
            let safe = self.safe(&game, &winning);
            let before = game.moves.clone();
            for member in &self.members {
                let ruled_out = (&visited - safe.exists(&member.others)).exists(&member.hidden);
                let stranded = &visited
                    - (&game.moves - &ruled_out).exists(&member.others).exists(&member.own);
                if !stranded.is_empty() {
                    return Err(Some((member.agent, stranded)));
                }
                game = game.limited_to(&!ruled_out);
            }
            if game.moves == before {
                return Ok(game);
            }
        }
    }

    /// The moves after which the play is not yet lost.
    pub(crate) fn safe(&self, game: &Game, winning: &Bdd) -> Bdd {
        let moves = if self.wins == Wins::Honest {
            &game.moves - &game.blocked
        } else {
            game.moves.clone()
        };
        moves & game.safe(if let Temporal::Next(p) = self.goal { p } else { winning })
    }

    /// Follows the play from `start`, and gives each view that it meets the action that suits best.
    /// All other views get the first action that they allow.
    fn guess(&self, game: &Game, start: &Bdd) -> Game {
        let states = &self.frame.states;
        let preferences =
            [game.strategy(self.goal), self.safe(game, &game.winning(self.goal, self.wins))];
        let mut game = game.clone();
        let mut unseen = self.ongoing.clone().unwrap_or_else(|| start.clone());
        let mut frontier = start & &unseen;
        while !frontier.is_empty() {
            unseen -= &frontier;
            game = self.decide(game, &frontier, &preferences);
            frontier = game.outcomes(&(&game.moves & frontier)) & &unseen;
        }
        self.decide(game, states, &[])
    }

    /// Leaves each member one action in each view of `states`, within the preferences if possible.
    fn decide(&self, mut game: Game, states: &Bdd, preferences: &[Bdd]) -> Game {
        let space = &self.frame.system.space;
        for member in &self.members {
            let here = &game.moves & states;
            let mut options = here.exists(&member.others).exists(&member.hidden);
            let views = options.exists(&member.own);
            let suits = preferences.iter().map(|preferred| {
                let suitable = (preferred & &here).exists(&member.others);
                !(suitable.exists(&member.own) - suitable).exists(&member.hidden)
            });
            for wish in suits.chain(space.bits(member.action, Time::Now).map(|bit| !bit)) {
                options &= &wish | !options.product(&wish, &member.own);
            }
            game = game.limited_to(&(options | !views));
        }
        game
    }

    /// The first view with a choice on a play within `region`, and the action guessed for it.
    fn culprit(&self, game: &Game, guess: &Game, start: &Bdd, region: &Bdd) -> Option<(Bdd, Bdd)> {
        let space = &self.frame.system.space;
        let visited = self.surely_visited(game, start, region);
        self.members.iter().find_map(|member| {
            let view =
                space.pick(&(self.undecided(game, member) & &visited), &member.seen, None)?;
            let view = space.point(&member.seen, Time::Now, &view);
            let action = space.pick(&(&guess.moves & &view), &[member.action], None)?;
            Some((view, space.is(member.action, Time::Now, action[0])))
        })
    }
}
