//! Looks names up, and says who may see what.

use gainsay_base::{Diagnostic, Edit, Span};

use super::{Advice, Checker, Entity, Home, Wanted, extension};
use crate::front::scope::{self, Directory, Space, may_hide};
use crate::front::syntax::Section;
use crate::model::{AgentId, ENVIRONMENT, VarId};

impl<'a> Checker<'a> {
    pub(super) fn directory(&mut self) -> &'a Directory {
        self.directory.get_or_insert_with(|| scope::directory(self.db))
    }

    pub(super) fn tables(&mut self, id: AgentId) -> Home<'a> {
        if let Some(known) = [self.home, self.recent].into_iter().flatten().find(|it| it.id == id) {
            return known;
        }
        let agent = match id {
            ENVIRONMENT => scope::environment(self.db),
            _ => self.directory().agents[id as usize],
        };
        *self.recent.insert(Home::of(self.db, agent))
    }

    /// Reports a name that is not declared, unless a repair made it up.
    pub(super) fn unknown(&mut self, span: Span, wanted: Wanted, message: String) {
        if span.start < span.end {
            self.advise(Diagnostic::error("unknown-name", span, message), Advice::Unknown(wanted));
        }
    }

    pub(super) fn agent(&mut self, span: Span) -> Option<AgentId> {
        let name = self.text(span);
        let id = match name {
            "Environment" => Some(ENVIRONMENT),
            _ => self.directory().ids.get(name).copied(),
        };
        match id {
            Some(id) => self.mention(span, Entity::Agent(id)),
            None if self.directory().open => {}
            None if self.home.is_none() && scope::groups(self.db).get(name).is_some() => {
                self.type_error(span, format!("`{name}` is a group, but an agent is needed here"));
            }
            None => self.unknown(span, Wanted::Agent, format!("there is no agent `{name}`")),
        }
        id
    }

    pub(super) fn group_named(&mut self, span: Span) -> u32 {
        let (name, groups) = (self.text(span), scope::groups(self.db));
        let index = groups.get(name);
        match index {
            Some(index) => self.mention(span, Entity::Group(index)),
            None if may_hide(self.db, Space::Groups, name) => {}
            None if self.directory().ids.contains_key(name) => {
                let message = format!("`{name}` is an agent, but a group is needed here");
                self.type_error(span, message + "; declare one in `Groups`");
            }
            None => self.unknown(span, Wanted::Group, format!("there is no group `{name}`")),
        }
        index.unwrap_or_default()
    }

    pub(super) fn action(&mut self, id: AgentId, span: Span) -> Option<u32> {
        let agent = match self.home {
            Some(home) if home.id == id => home.agent,
            _ => self.directory().agents[id as usize],
        };
        let (name, actions) = (self.text(span), scope::actions(self.db, agent));
        let index = actions.get(name);
        match index {
            Some(index) => self.mention(span, Entity::Action(id, index)),
            None if may_hide(self.db, Space::Actions(agent), name) => {}
            None => {
                let message = format!("`{}` has no action `{name}`", agent.name(self.db));
                self.unknown(span, Wanted::Action(id), message);
            }
        }
        index
    }

    /// A variable of the agent that the statement stands in.
    pub(super) fn own_variable(&mut self, span: Span) -> Option<VarId> {
        let home = self.home?;
        let variable = VarId(home.id, home.variables.names.get(self.text(span))?);
        self.mention(span, Entity::Variable(variable));
        Some(variable)
    }

    /// Reports a bare name that is no variable here.
    pub(super) fn unknown_variable(&mut self, span: Span) {
        let name = self.text(span);
        let message = match self.home {
            Some(home) if may_hide(self.db, Space::Variables(home.agent), name) => return,
            Some(home) => format!("`{}` has no variable `{name}`", home.agent.name(self.db)),
            None if scope::propositions(self.db).get(name).is_some() => {
                let message =
                    format!("`{name}` is a proposition, and only a formula can use those");
                return self.type_error(span, message);
            }
            None => format!("outside the agents, a variable is written like `Agent.{name}`"),
        };
        self.unknown(span, Wanted::Bare(self.home.map(|home| home.id)), message);
    }

    /// A variable of an agent, whoever may see it.
    pub(super) fn variable_of(&mut self, id: AgentId, span: Span) -> Option<VarId> {
        let (name, owner) = (self.text(span), self.tables(id));
        let variable = owner.variables.names.get(name).map(|index| VarId(id, index));
        match variable {
            Some(variable) => self.mention(span, Entity::Variable(variable)),
            None if may_hide(self.db, Space::Variables(owner.agent), name) => {}
            None => {
                let message = format!("`{}` has no variable `{name}`", owner.agent.name(self.db));
                self.unknown(span, Wanted::Member(id), message);
            }
        }
        variable
    }

    /// Resolves `owner.name`, and reports it if the statement's agent cannot see it.
    pub(super) fn member(&mut self, owner: Span, name: Span) -> Option<VarId> {
        let id = self.agent(owner)?;
        let variable = self.variable_of(id, name)?;
        let Some(home) = self.home else { return Some(variable) };
        let (span, db, obsvars) = (owner.to(name), self.db, self.tables(id).variables.obsvars);
        let written = || format!("{}.{}", self.syntax.slice(owner), self.syntax.slice(name));
        let hidden = |reason: &str| {
            let message = format!("`{}` cannot see `{}`; {reason}", home.agent.name(db), written());
            Diagnostic::error("not-visible", span, message)
        };
        if id == home.id {
            self.needless_owner(owner, name);
        } else if id != ENVIRONMENT {
            let error = hidden("of another agent, only the action can be seen");
            self.report(error);
        } else if variable.1 >= obsvars {
            let lobsvars = scope::lobsvars(db, home.agent);
            if lobsvars.get(self.text(name)).is_some() {
                if self.assigning {
                    self.report(extension(span, "a Lobsvar on the right of an assignment"));
                }
            } else if !may_hide(db, Space::Lobsvars(home.agent), self.text(name))
                && !home.agent.name(db).is_empty()
            {
                let error = hidden("add it to `Lobsvars`");
                self.advise(error, Advice::Observe(home.id, variable));
            }
        }
        Some(variable)
    }

    pub(super) fn needless_owner(&mut self, owner: Span, name: Span) {
        let (agent, bare) = (self.text(owner), self.text(name));
        let message = format!("inside `{agent}`, write `{bare}` without `{agent}.`");
        let fix = Edit::replace(Span { end: name.start, ..owner }, "");
        let error = Diagnostic::error("not-visible", owner.to(name), message);
        self.report(error.with_fix(format!("Remove `{agent}.`"), [fix]));
    }

    /// Whether actions can be tested at this point of the statement.
    pub(super) fn sees_actions(&self) -> bool {
        self.syntax.section == Section::Evolution && !self.assigning
    }
}
