//! Turns a tree-sitter tree into statements and nodes, without recursion.

use std::sync::LazyLock;

use gainsay_base::{MAX_NESTING, Span};
use tree_sitter::{Language, Tree};

use super::{Node, NodeId, Operator, Set, Shape, Statement, Type};
use crate::model::Logic;

/// The name of each kind of node. The library would measure and validate it at every call.
static KINDS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let language = Language::from(gainsay_grammar::ISPL);
    let name = |id| language.node_kind_for_id(id).unwrap_or_default().to_owned();
    (0..language.node_kind_count() as u16).map(name).collect()
});

/// The statements and nodes of a tree of so many `tokens`, or else where it is nested too deeply.
///
/// `place` maps a span of the parsed text to the piece.
pub(super) fn build(
    tree: &Tree,
    tokens: usize,
    place: impl Fn(Span) -> Span,
) -> Result<(Vec<Statement>, Vec<Node>), Span> {
    let kinds = &*KINDS;
    // Sized for the usual statement, as growing would cost as much as the rest of the work.
    let mut builder = Builder {
        stack: Vec::with_capacity(32),
        statements: Vec::with_capacity(1),
        nodes: Vec::with_capacity(tokens * 3 / 4),
        depths: Vec::with_capacity(tokens),
    };
    let mut cursor = tree.walk();
    let mut marks = Vec::with_capacity(16);
    loop {
        let node = cursor.node();
        let kind = kinds[usize::from(node.kind_id())].as_str();
        if cursor.goto_first_child() {
            marks.push((kind, builder.stack.len()));
            continue;
        }
        builder.stack.push(Item { kind, span: place(node.byte_range().into()), part: Part::Token });
        while !cursor.goto_next_sibling() {
            let Some((kind, mark)) = marks.pop() else {
                return Ok((builder.statements, builder.nodes));
            };
            cursor.goto_parent();
            builder.reduce(kind, mark)?;
        }
    }
}

struct Builder {
    stack: Vec<Item>,
    statements: Vec<Statement>,
    nodes: Vec<Node>,
    /// For each node, how deeply it is nested inside.
    depths: Vec<usize>,
}

/// A finished child of a node that is not yet finished.
struct Item {
    kind: &'static str,
    span: Span,
    part: Part,
}

enum Part {
    Token,
    Node(NodeId),
    Set(Vec<Span>),
    Range(Span, Span),
}

impl Builder {
    /// Replaces the items from `mark` on by their parent.
    fn reduce(&mut self, kind: &'static str, mark: usize) -> Result<(), Span> {
        let items = &self.stack[mark..];
        let span = items[0].span.to(items[items.len() - 1].span);
        let part = match kind {
            "name_set" => {
                let names = items.iter().filter(|item| item.kind == "identifier");
                Part::Set(names.map(|item| item.span).collect())
            }
            "range" => {
                let dots = if items[0].kind == "-" { 2 } else { 1 };
                Part::Range(span.to(items[dots - 1].span), items[dots + 1].span.to(span))
            }
            "conjunction" | "disjunction" => {
                let operator = if kind == "conjunction" { Operator::And } else { Operator::Or };
                let mut left = self.operand(mark);
                for index in (mark + 2..self.stack.len()).step_by(2) {
                    let (at, right) = (self.stack[index - 1].span, self.operand(index));
                    let shape = Shape::Binary { operator, at, left, right };
                    left = self.push(span.to(self.stack[index].span), shape, self.depth(shape));
                }
                Part::Node(left)
            }
            _ => {
                if let Some(shape) = self.shape(kind, mark) {
                    let depth = self.depth(shape);
                    if depth > MAX_NESTING {
                        return Err(self.stack[mark].span);
                    }
                    Part::Node(self.push(span, shape, depth))
                } else {
                    let statement = self.statement(kind, mark);
                    self.statements.extend(statement);
                    Part::Token
                }
            }
        };
        self.stack.truncate(mark);
        self.stack.push(Item { kind, span, part });
        Ok(())
    }

    fn shape(&mut self, kind: &str, at: usize) -> Option<Shape> {
        let first = self.stack[at].span;
        Some(match kind {
            "binary" => Shape::Binary {
                operator: Operator::of(self.stack[at + 1].kind)?,
                at: self.stack[at + 1].span,
                left: self.operand(at),
                right: self.operand(at + 2),
            },
            "member" => Shape::Member { owner: first, name: self.stack[at + 2].span },
            "parenthesized" => Shape::Brackets(self.operand(at + 1)),
            "unary" => Shape::Unary { operator: first, operand: self.operand(at + 1) },
            "modal" => {
                let subject = self.stack[at + 2].span;
                Shape::Modal { operator: first, subject, operand: self.operand(at + 4) }
            }
            "coalition" => {
                Shape::Coalition { group: self.stack[at + 1].span, operand: self.operand(at + 3) }
            }
            _ => return None,
        })
    }

    fn statement(&mut self, kind: &str, at: usize) -> Option<Statement> {
        let Item { span: name, kind: first, .. } = self.stack[at];
        Some(match kind {
            "semantics" => Statement::Semantics(self.stack[at + 2].span),
            "lobsvars" => Statement::Lobsvars(self.set(at + 2)),
            "actions" => Statement::Actions(self.set(at + 2)),
            "declaration" => {
                let domain = match self.stack[at + 2].part {
                    Part::Range(low, high) => Type::Range(low, high),
                    Part::Set(_) => Type::Enumeration(self.set(at + 2)),
                    _ => Type::Boolean(self.stack[at + 2].span),
                };
                Statement::Declaration { name, domain }
            }
            "protocol_line" => Statement::Protocol {
                condition: (first != "Other").then(|| self.operand(at)),
                actions: self.set(at + 2),
            },
            "evolution_line" => Statement::Evolution {
                assignments: self.operand(at),
                condition: self.operand(at + 2),
            },
            "condition_line" => Statement::Condition(self.operand(at)),
            "proposition" => Statement::Proposition { name, condition: self.operand(at + 2) },
            "group" => Statement::Group { name, members: self.set(at + 2) },
            "formula_line" => {
                let (logic, body) = match first {
                    "LTL" => (Logic::Ltl, at + 1),
                    "CTL*" => (Logic::CtlStar, at + 1),
                    _ => (Logic::Ctl, at),
                };
                Statement::Formula { logic, body: self.operand(body) }
            }
            _ => return None,
        })
    }

    fn set(&mut self, at: usize) -> Set {
        let Item { span, part, .. } = &mut self.stack[at];
        let names = if let Part::Set(names) = part { std::mem::take(names) } else { Vec::new() };
        Set { span: *span, names }
    }

    fn operand(&mut self, at: usize) -> NodeId {
        let item = &self.stack[at];
        let shape = match (&item.part, item.kind) {
            (Part::Node(node), _) => return *node,
            (_, "number") => Shape::Number,
            (_, "true") => Shape::Truth(true),
            (_, "false") => Shape::Truth(false),
            (_, "Action") => Shape::Action,
            _ => Shape::Name,
        };
        self.push(item.span, shape, 0)
    }

    fn push(&mut self, span: Span, shape: Shape, depth: usize) -> NodeId {
        self.nodes.push(Node { span, shape });
        self.depths.push(depth);
        NodeId(self.nodes.len() as u32 - 1)
    }

    /// A level is a pair of brackets, a prefix operator without one, or a link of a chain that
    /// cannot be kept flat.
    fn depth(&self, shape: Shape) -> usize {
        let depth = |node: NodeId| self.depths[node.0 as usize];
        let shape_of = |node: NodeId| self.nodes[node.0 as usize].shape;
        match shape {
            Shape::Brackets(operand) | Shape::Modal { operand, .. } => depth(operand) + 1,
            Shape::Unary { operand, .. } | Shape::Coalition { operand, .. } => {
                depth(operand) + usize::from(!matches!(shape_of(operand), Shape::Brackets(_)))
            }
            Shape::Binary { operator, left, right, .. } => {
                let nests = match shape_of(left) {
                    Shape::Binary { operator: inner, .. } => matches!(
                        (inner, operator),
                        (Operator::Until, Operator::Until)
                            | (Operator::Compare(_), Operator::Compare(_))
                            | (Operator::BitOr, Operator::BitXor)
                            | (Operator::BitXor, Operator::BitOr)
                    ),
                    _ => false,
                };
                depth(right).max(depth(left) + usize::from(nests))
            }
            _ => 0,
        }
    }
}
