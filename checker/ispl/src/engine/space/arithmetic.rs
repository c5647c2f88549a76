//! Exact arithmetic on numbers that depend on the state.

use gainsay_symbolic::{Bdd, Space, Word};

use crate::model::{Arithmetic, Comparison};

/// A fraction whose denominator is not negative. Over 0, the numerator is not 0: it is an infinity.
#[derive(Clone)]
pub(crate) struct Ratio {
    pub(super) numerator: Word,
    /// Absent until there has been a division, which most models never have.
    denominator: Option<Word>,
}

impl From<Word> for Ratio {
    fn from(numerator: Word) -> Self {
        Self { numerator, denominator: None }
    }
}

fn scale(word: &Word, factor: Option<&Word>) -> Word {
    factor.map_or_else(|| word.clone(), |factor| word.times(factor))
}

impl Ratio {
    /// Makes `0 / 0` zero.
    fn new(space: &Space, numerator: Word, denominator: Option<Word>) -> Self {
        let one = Word::constant(space, 1);
        let denominator =
            denominator.map(|denominator| one.inside(&numerator.zero(), &denominator));
        Self { numerator, denominator }
    }

    /// Where it is an infinity.
    fn infinite(&self, space: &Space) -> Bdd {
        self.denominator.as_ref().map_or_else(|| space.constant(false), Word::zero)
    }

    /// Both numerators over a common denominator; for two infinities, their signs.
    fn common(&self, space: &Space, other: &Self) -> (Word, Word) {
        let both_infinite = self.infinite(space) & other.infinite(space);
        let side = |this: &Self, that: &Self| {
            let scaled = scale(&this.numerator, that.denominator.as_ref());
            if both_infinite.is_empty() {
                return scaled;
            }
            let sign = Word::constant(space, -1)
                .inside(this.numerator.negative(), &Word::constant(space, 1));
            sign.inside(&both_infinite, &scaled)
        };
        (side(self, other), side(other, self))
    }

    pub(crate) fn apply(&self, space: &Space, operation: Arithmetic, other: &Self) -> Self {
        let below = || match &self.denominator {
            Some(denominator) => Some(scale(denominator, other.denominator.as_ref())),
            None => other.denominator.clone(),
        };
        match operation {
            Arithmetic::Add | Arithmetic::Subtract => {
                let (a, b) = self.common(space, other);
                let sum = if operation == Arithmetic::Add { a.plus(&b) } else { a.minus(&b) };
                Self::new(space, sum, below())
            }
            Arithmetic::Multiply => {
                Self::new(space, self.numerator.times(&other.numerator), below())
            }
            Arithmetic::Divide => {
                let negative = other.numerator.negative();
                let flip =
                    |word: Word| Word::constant(space, 0).minus(&word).inside(negative, &word);
                let above = flip(scale(&self.numerator, other.denominator.as_ref()));
                Self::new(
                    space,
                    above,
                    Some(flip(scale(&other.numerator, self.denominator.as_ref()))),
                )
            }
        }
    }

    pub(crate) fn compare(&self, space: &Space, comparison: Comparison, other: &Self) -> Bdd {
        let (a, b) = self.common(space, other);
        match comparison {
            Comparison::Equal => a.equal(&b),
            Comparison::Unequal => !a.equal(&b),
            Comparison::Less => a.less(&b),
            Comparison::AtMost => !b.less(&a),
            Comparison::Greater => b.less(&a),
            Comparison::AtLeast => !a.less(&b),
        }
    }
}
